// Three tasks through jevhost's MCP server and through @playwright/mcp, counting calls and the bytes that come back.
//
// Scripts stand in for the agent. Each knows the task and not the page: it uses a control only once a reply has named
// it, and stops only once a reply has shown the outcome.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

import { against, CHROMIUM, folder, JEVHOST } from "./measure.mjs";
import { FIELDS, record } from "./pages.mjs";

/**
 * @typedef {(tool: string, given?: Record<string, unknown>) => Promise<string>} Call
 * @typedef {{ label: string, kind: "text" | "select" | "checkbox", value: string }} Entry
 * @typedef {object} Agent
 * @property {(url: string) => Promise<unknown>} open
 * @property {(entries: Entry[], role: string, name: string) => Promise<unknown>} enterAndClick
 * @property {(text: string) => Promise<unknown>} see
 */

/** @param {string} path */
const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
const PATIENT = { timeout: 300_000 };

/**
 * @param {Call} call
 * @returns {Agent}
 */
function jevhostAgent(call) {
  let heard = "";
  /** @param {string} text */
  const see = async (text) => {
    if (!heard.includes(text)) heard += await call("snapshot", { find: text });
    assert(heard.includes(text), `no ${text} in\n${heard}`);
  };
  return {
    see,
    open: async (url) => (heard = await call("open", { url })),
    async enterAndClick(entries, _, name) {
      for (const text of [...entries.map(({ label }) => label), name]) await see(text);
      const form = Object.fromEntries(entries.map(({ label, kind, value }) => [label, kind === "checkbox" || value]));
      heard = await call("steps", { steps: [...(entries.length ? [{ form }] : []), { click: name }] });
    },
  };
}

/**
 * Its actions link to a snapshot and do not return it, so it reads the page only when it must.
 * @param {boolean} searches whether it takes `browser_find` for a single control or text, in place of a snapshot
 * @returns {(call: Call) => Agent}
 */
const playwrightAgent = (searches) => (call) => {
  let heard = "";
  /** @param {string} text */
  const see = async (text, isAlone = true) => {
    if (!heard.includes(text)) heard += await (searches && isAlone ? call("browser_find", { text }) : call("browser_snapshot"));
    assert(heard.replace(/^(Found|No) .*match.*$/gm, "").includes(text), `no ${text} in\n${heard}`);
  };
  /** @type {(role: string, name: string) => string | undefined} */
  const ref = (role, name) => new RegExp(`${role} "${name}".*?\\[ref=(\\w+)`).exec(heard)?.[1];
  return {
    see,
    open: (url) => call("browser_navigate", { url }),
    async enterAndClick(entries, role, name) {
      await see(name, entries.length === 0);
      const fields = entries.map(({ label, kind, value }) => {
        const type = { text: "textbox", select: "combobox", checkbox: "checkbox" }[kind];
        return { name: label, type, target: ref(type, label), value: kind === "checkbox" ? "true" : value };
      });
      if (fields.length) await call("browser_fill_form", { fields });
      await call("browser_click", { target: ref(role, name) });
      heard = "";
    },
  };
};

/** @type {(label: string, value: string) => Entry} */
const text = (label, value) => ({ label, kind: "text", value });

/** @type {Record<string, (agent: Agent, site: import("./site.mjs").Site) => Promise<void>>} */
const tasks = {
  async "sign in and add a supplier"(agent) {
    const demo = spawn("python3", ["-B", beside("../fixtures/demo/app.py"), "--port", "0"]);
    try {
      await agent.open(String(await once(demo.stdout, "data")).trim());
      await agent.enterAndClick([text("Username", "ada"), text("Password", "demo-password")], "button", "Sign in");
      await agent.enterAndClick([], "link", "New supplier");
      const country = /** @type {Entry} */ ({ label: "Country", kind: "select", value: "Norway" });
      await agent.enterAndClick([text("Name", "Nordlys"), text("Email", "post@nordlys.example"), country], "button", "Save");
      await agent.see("post@nordlys.example");
    } finally {
      demo.kill();
    }
  },
  async "fill in 20 fields and save"(agent, site) {
    const values = record(FIELDS.length, 0);
    await agent.open(`${site.origin}/form/${FIELDS.length}`);
    await agent.enterAndClick(FIELDS.map((field) => ({ ...field, value: values[field.label] })), "button", "Save");
    await agent.see(`Saved ${values.Name}.`);
    assert.deepEqual(site.takeSaved(), [values]);
  },
  async "ship one order of 2,000"(agent, site) {
    await agent.open(`${site.origin}/table/2000`);
    await agent.enterAndClick([], "button", "Ship 1234");
    await agent.see("Shipped");
    assert.deepEqual(site.takeSaved(), [{ order: "1234" }]);
  },
};

/**
 * @param {string} who
 * @param {string[]} server its command line
 * @param {(call: Call) => Agent} agent
 * @param {import("./site.mjs").Site} site
 * @returns {Promise<number>} the bytes of all results, as JSON
 */
async function count(who, [command, ...args], agent, site) {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, cwd: folder, stderr: "ignore" }), PATIENT);
  /** @param {unknown} result */
  const size = (result) => Buffer.byteLength(JSON.stringify(result));
  console.log(`  ${who} (its list of tools: ${size(await client.listTools())} bytes)`);
  let all = 0;
  for (const [task, work] of Object.entries(tasks)) {
    let [calls, bytes] = [0, 0];
    /** @type {Call} */
    const call = async (name, given = {}) => {
      const result = await client.callTool({ name, arguments: given }, undefined, PATIENT);
      const said = /** @type {{ text: string }[]} */ (result.content).map((block) => block.text).join("\n");
      assert(!result.isError, said);
      [calls, bytes] = [calls + 1, bytes + size(result)];
      return said;
    };
    await work(agent(call), site);
    console.log(`    ${task}: ${calls} calls, ${bytes} bytes`);
    all += bytes;
  }
  await client.close();
  return all;
}

/** @param {import("./site.mjs").Site} site */
export async function mcp(site) {
  console.log("Three tasks over MCP");
  const cli = beside("../node_modules/@playwright/mcp/cli.js");
  const peer = [process.execPath, cli, "--headless", "--isolated", "--no-sandbox", "--executable-path", CHROMIUM];
  peer.push("--timeout-action", "120000");
  const ours = await count("jevhost", [JEVHOST, "mcp", "--judge", "none", "--browser", CHROMIUM], jevhostAgent, site);
  const reading = await count("@playwright/mcp, reading snapshots", peer, playwrightAgent(false), site);
  const searching = await count("@playwright/mcp, with browser_find", peer, playwrightAgent(true), site);
  against("jevhost's share of the bytes, against snapshots", ours / reading, 0.2);
  against("the same against browser_find", ours / searching, 0.2);
}
