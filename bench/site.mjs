// A site on loopback that remembers what it was sent, and a judge that takes its time.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";

import { formPage, tablePage } from "./pages.mjs";

/**
 * @param {(url: URL, body: string | null) => Promise<string> | string} answer `body` is null unless it is a POST
 * @param {string} type
 * @returns {Promise<string>} its origin
 */
async function serve(answer, type) {
  const server = createServer(async (request, response) => {
    const body = request.method === "POST" ? await text(request) : null;
    const content = await answer(new URL(request.url ?? "/", "http://localhost"), body);
    response.writeHead(200, { "Content-Type": type }).end(content);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
}

/** `/table/ROWS` and `/form/FIELDS`. */
export async function startSite() {
  /** @type {Record<string, string>[]} */
  const saved = [];
  const origin = await serve((url, body) => {
    const [, page, size] = url.pathname.split("/");
    const sent = Object.fromEntries(new URLSearchParams(body ?? ""));
    if (body !== null) saved.push(sent);
    if (page === "table") return tablePage(Number(size));
    return page === "form" ? formPage(Number(size), body === null ? "" : `Saved ${sent.Name}.`) : "";
  }, "text/html; charset=utf-8");
  return { origin, takeSaved: () => saved.splice(0) };
}

/** @typedef {Awaited<ReturnType<typeof startSite>>} Site */

/**
 * It answers by a table, so it measures requests and time, and nothing of accuracy.
 * @param {Record<string, string>} meanings for words of a question, the label of the field that they mean
 * @param {number} milliseconds
 */
export async function startJudge(meanings, milliseconds) {
  let requests = 0;
  /** @param {{ instructions: string, criteria: Record<string, string> }} question */
  const answer = ({ instructions, criteria }) => {
    const label = Object.entries(meanings).find(([words]) => instructions.includes(words))?.[1];
    const keys = Object.keys(criteria ?? {});
    if (!keys.length) return { type: "noul", noul: 1 };
    const choice = keys.find((key) => criteria[key].includes(`"${label}"`));
    return { type: "choice", choice, probabilities: Object.fromEntries(keys.map((key) => [key, Number(key === choice)])) };
  };
  const origin = await serve(async (_, body) => {
    requests += 1;
    await setTimeout(milliseconds);
    const questions = Object.entries(JSON.parse(body ?? "").questions);
    return JSON.stringify({ model: "table", answers: Object.fromEntries(questions.map(([id, one]) => [id, answer(one)])) });
  }, "application/json");
  return { origin, takeRequests: () => [requests, (requests = 0)][0] };
}
