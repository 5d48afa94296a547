// Appends to a bundle the author's file and line for each of its own lines, which the SDK puts in an error's message.
import { appendFileSync, readFileSync, realpathSync } from "node:fs";
import { SourceMap } from "node:module";
import { dirname, relative, resolve } from "node:path";

const bundle = realpathSync(process.argv[1]);
const map = new SourceMap(JSON.parse(readFileSync(`${bundle}.map`, "utf8")));
const lines = readFileSync(bundle, "utf8").split("\n");
const places = lines.map((text, line) => {
  const { generatedLine, originalSource, originalLine } = map.findEntry(line, text.length);
  const file = generatedLine === line ? relative(".", resolve(dirname(bundle), originalSource)) : "";
  return file && !/^(\.\.|<|jevhost\/|node_modules\/)/.test(file) ? `${file}:${originalLine + 1}` : null;
});
appendFileSync(bundle, `\nglobalThis.jevhostLines = ${JSON.stringify(places)};\n`);
