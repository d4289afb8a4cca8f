// For Node.js. Its first argument is a file that lists Vega-Lite specs, with NUL between them. Draws
// each NAME.vl.json as NAME.svg, which it writes under its second argument and then renames.

import { readFileSync, renameSync, writeFileSync } from "node:fs";
import process from "node:process";

import * as vega from "vega";

import { svgOf } from "./vega";

// Vega cannot measure text here, and its own guess of 0.8 em a letter would leave too much room for labels.
// These are about Helvetica's widths.
const { textMetrics } = vega as unknown as { textMetrics: { width: unknown } };
textMetrics.width = ({ fontSize = 11 }: { fontSize?: number }, text: unknown): number => {
  const ems = Array.from(String(text), (c) =>
    /[fijlrtI.,()/ [\]]/.test(c) ? 0.3 : /[a-ln-vx-z\d]/.test(c) ? 0.56 : 0.75,
  );
  return fontSize * ems.reduce((sum, em) => sum + em, 0);
};

const files = readFileSync(process.argv[2] ?? "", "utf8").split("\0");
const unfinished = process.argv[3] ?? "";
for (const file of files.filter(Boolean)) {
  const spec = JSON.parse(readFileSync(file, "utf8")) as object;
  writeFileSync(unfinished, await svgOf(spec));
  renameSync(unfinished, file.replace(/\.vl\.json$/, ".svg"));
}
