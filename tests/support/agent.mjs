// An official MCP client, worked by one line of JSON at a time: agent.mjs sdk|newest asks|mute PROGRAM ARGUMENT...
import { createInterface } from "node:readline";

const [kind, manner, command, ...args] = process.argv.slice(2);
const tell = (message) => console.log(JSON.stringify(message));
const [info, capabilities] = [{ name: "test", version: "1" }, manner === "asks" ? { elicitation: {} } : {}];
const server = { command, args, env: process.env };

let answer;
function elicit({ params }, signal) {
  signal.addEventListener("abort", () => tell({ withdrawn: true }));
  tell({ asked: params });
  return new Promise((resolve) => (answer = resolve));
}

async function withSdk() {
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js");
  const { ElicitRequestSchema } = await import("@modelcontextprotocol/sdk/types.js");
  const client = new Client(info, { capabilities });
  if (manner === "asks") client.setRequestHandler(ElicitRequestSchema, (request, { signal }) => elicit(request, signal));
  const call = (params, options) => client.callTool(params, undefined, options);
  return { client, call, transport: new StdioClientTransport(server) };
}

// The revision that has no handshake, and no requests to the client.
async function withNewest() {
  const { Client } = await import("@modelcontextprotocol/client");
  const { StdioClientTransport } = await import("@modelcontextprotocol/client/stdio");
  const client = new Client(info, { capabilities, versionNegotiation: { mode: { pin: "2026-07-28" } } });
  if (manner === "asks") client.setRequestHandler("elicitation/create", (request, { mcpReq }) => elicit(request, mcpReq.signal));
  return { client, call: (params, options) => client.callTool(params, options), transport: new StdioClientTransport(server) };
}

const { client, call, transport } = await (kind === "sdk" ? withSdk() : withNewest());
const timeout = 300_000;
await client.connect(transport, { timeout });
tell({ pid: transport.pid, tools: (await client.listTools(undefined, { timeout })).tools });

let running;
for await (const line of createInterface({ input: process.stdin })) {
  const order = JSON.parse(line);
  if (order.answer) answer(order.answer);
  if (order.cancel) running.abort();
  if (order.call) {
    running = new AbortController();
    call(order.call, { signal: running.signal, timeout }).then(
      (result) => tell({ result }),
      ({ code, message }) => tell({ error: { code, message } }),
    );
  }
}
await client.close();
