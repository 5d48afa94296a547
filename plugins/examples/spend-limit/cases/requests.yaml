- name: a small payment goes through
  call: review
  settings: {limit: 100}
  input: {request: {url: "https://bank.test/pay", fields: {amount: "99.50"}}}
  expect: allow

- name: the lines of one request add up
  call: review
  settings: {limit: 100}
  input: {request: {url: "https://bank.test/pay", fields: {lines.0.amount: 60, lines.1.amount: 60}}}
  expect: {reply: needs-approval, why: "it spends 120, and the limit is 100"}

- name: a hidden amount is not taken for none
  call: review
  settings: {limit: 100}
  input: {request: {url: "https://bank.test/pay", fields: {amount: "[hidden]"}}}
  expect: needs-approval

- name: nor is a body that cannot be read
  call: review
  settings: {limit: 100}
  input: {request: {url: "https://bank.test/transfer", parsed: false}}
  expect: needs-approval

- name: other requests are none of its business
  call: review
  input: {request: {url: "https://bank.test/notes", fields: {amount: 5000}}}
  expect: allow
