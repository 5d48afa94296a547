#!/usr/bin/env node
// The `jevhost` command of the npm package. It starts the program, and ends as that does.
import { spawn } from "node:child_process";

import { findBinary } from "./binary";

const BROKEN = 5;

function fail(error: unknown): never {
  console.error(`error: ${error instanceof Error ? error.message : error}`);
  process.exit(BROKEN);
}

try {
  const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });
  // A terminal sends Ctrl-C to the program too, and a second one would cut its teardown short.
  const isAtTerminal = process.stdin.isTTY || process.stderr.isTTY;
  process.on("SIGINT", () => isAtTerminal || child.kill("SIGINT"));
  for (const signal of ["SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  child.on("error", fail).on("exit", (code, signal) => {
    if (!signal) process.exit(code ?? BROKEN);
    process.removeAllListeners(signal).kill(process.pid, signal);
  });
} catch (error) {
  fail(error);
}
