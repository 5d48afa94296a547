// Makes a component of a module for WASI 0.1, with the world in the working folder.
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { componentEmbed, componentNew } from "@bytecodealliance/jco-transpile/wasm-tools";

const [module, adapter, component] = process.argv.slice(1);
try {
  const embedded = await componentEmbed({ binary: readFileSync(module), witPath: resolve("wit"), world: "component" });
  writeFileSync(component, await componentNew(embedded, [["wasi_snapshot_preview1", readFileSync(adapter)]]));
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
