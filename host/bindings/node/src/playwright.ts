// Playwright Test, with a `jev` fixture.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Location, type TestInfo, test as base } from "@playwright/test";

import { JevhostError } from "./error";
import type { Options } from "./generated/types";
import { type Around, Jev } from "./jev";

export { expect } from "@playwright/test";

export interface JevFixtures {
  jev: Jev;
  /** What `attach` takes. Set it under `use`, or with `test.use`. */
  jevOptions: Options;
}

export const test = base.extend<JevFixtures>({
  jevOptions: [{}, { option: true }],
  jev: async ({ page, baseURL, jevOptions }, use, info) => {
    const jev = await Jev.attach(page, { url: baseURL, lockfile: lockfileOf(info), ...jevOptions }, asStep(info));
    await use(jev);
    await jev.close({ passed: info.status === "passed" && info.errors.length === 0 });
  },
});

/** Each test has a file of its own, so that workers never write the same one. */
function lockfileOf({ file, titlePath, project }: TestInfo): string {
  const title = [...titlePath.slice(1), project.name].filter(Boolean).join(" ");
  const words = [...title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-")].slice(0, 50).join("");
  return join(`${file}-locks`, `${words}-${createHash("sha256").update(title).digest("hex").slice(0, 6)}.lock.yaml`);
}

function asStep(info: TestInfo): Around {
  return (name, given, call) => {
    const attachingEvidence = async () => {
      try {
        return await call();
      } catch (error) {
        if (error instanceof JevhostError) await attachEvidence(info, error);
        throw error;
      }
    };
    return base.step(`jev.${name} ${subjectOf(name, given)}`.trim(), attachingEvidence, { location: caller() });
  };
}

/** What a step says, without the values that it types. */
function subjectOf(name: string, given: Record<string, unknown>): string {
  const first: unknown = Object.values(given)[0];
  if (typeof first === "string") return first;
  if (Array.isArray(first)) return first.filter((one) => typeof one === "string" && name === "expect").join("; ");
  if (!(first instanceof Object)) return "";
  return name === "goal" && "task" in first ? String(first.task) : Object.keys(first).join(", ");
}

/** The line of the test that made the call. */
function caller(): Location | undefined {
  for (const frame of new Error().stack?.split("\n") ?? []) {
    const [, place, line, column] = /(?:\(|at )((?:file:)?\/.*):(\d+):(\d+)\)?$/.exec(frame) ?? [];
    const file = place?.startsWith("file:") ? fileURLToPath(place) : place;
    if (file && !file.startsWith(join(__dirname, "/"))) return { file, line: Number(line), column: Number(column) };
  }
  return undefined;
}

async function attachEvidence(info: TestInfo, { explanation, snapshot, screenshot }: JevhostError): Promise<void> {
  if (explanation) await info.attach("jevhost explanation", { body: explanation, contentType: "text/plain" });
  if (snapshot) await info.attach("jevhost snapshot", { body: snapshot, contentType: "text/yaml" });
  if (screenshot) await info.attach("jevhost screenshot", { body: screenshot, contentType: "image/png" });
}
