judge: answers:answers.yaml
model: jev-1
browser: bin/chromium
browser_args: [--lang=de]
cdp: http://127.0.0.1:9222
cdp_headers: {X-Team: qa, Authorization: {env: PATH}}
judge_keys: {TYPESAFE_API_KEY: {keyring: jev}}
headed: true
base_url: https://staging.shop.test
workers: 4
retries: 1
bail: 5
max_requests: 100
lock: replay
output: out
report: [html, "junit:junit.xml"]
pairs: pairs.jsonl
decisions: decisions.jsonl
judge_limits: {options: 26, levels: 5, questions: 8, state_tokens: 900, request_tokens: 2000, timeout: 1m, retries: 0}
policy_limits:
  memory: 64MiB
  time: 1s
  reply_size: 10kB
  import_calls: 10
  import_bytes: 1MiB
  questions: 4
  component_size: 2MiB
  compile_time: 30s
  compile_memory: 1GiB
defaults: {timeout: 3s}
allow: ["https://*.shop.test"]
secrets: {path: {env: PATH}, word: {command: [echo, word]}, code: {totp: {file: seed.txt}}}
redact: ["sk-[a-z]+"]
trusted: {abababababababababababababababababababababababababababababababab: [all]}
policies:
  - use: consent
  - {use: "oci://registry.test/shop:1", sha256: abababababababababababababababababababababababababababababababab, signed_by: shop.pub}
extends: []
mcp: {folder: files}
root: true
