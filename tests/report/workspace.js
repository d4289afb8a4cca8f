// Runs the real `hotgrid` in a folder that is removed at the end.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import process from "node:process";
import { URL, fileURLToPath } from "node:url";

export const SOURCE = fileURLToPath(new URL("../..", import.meta.url));
const PROGRAM = path.join(process.env.HOTGRID_BUILD ?? `${SOURCE}/build`, "bin/hotgrid");

/** Ends the program as skipped, or in CI as failed. */
export function skip(reason) {
  process.stdout.write(`cannot run: ${reason}\n`);
  process.exit(process.env.CI ? 1 : 77);
}

/** The first of these that is on PATH. Skips if none is. */
export function findProgram(...names) {
  const folders = process.env.PATH.split(":");
  const files = names.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  return files.find((file) => fs.existsSync(file)) ?? skip(`${names[0]} is not on PATH`);
}

export class Workspace {
  folder = fs.mkdtempSync(path.join(os.tmpdir(), "hotgrid-report-"));

  constructor() {
    process.on("exit", () => fs.rmSync(this.folder, { recursive: true, force: true }));
  }

  path(name) {
    return path.join(this.folder, name);
  }

  read(name) {
    return fs.readFileSync(this.path(name), "utf8");
  }

  write(name, text) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), text);
  }

  /** The names of all files in a folder, at any depth. */
  filesIn(folder) {
    return fs
      .readdirSync(this.path(folder), { withFileTypes: true })
      .flatMap((entry) =>
        entry.isDirectory() ? this.filesIn(`${folder}/${entry.name}`) : [`${folder}/${entry.name}`],
      );
  }

  /** Each repeat is a list of [method, samples, tests]. */
  writeGin(folder, repeats) {
    const line = (fields) =>
      fields.map((field) => `"${String(field).replaceAll('"', '""')}"`).join(",") + "\n";
    for (const [i, methods] of repeats.entries()) {
      const rows = methods.map(([method, samples, tests = ""], rank) => [
        "p",
        rank + 1,
        method,
        samples,
        tests,
      ]);
      const header = ["Project", "MethodIndex", "Method", "Count", "Tests"];
      this.write(`${folder}/p.Profiler_output_${i + 1}.csv`, [header, ...rows].map(line).join(""));
    }
  }

  /** Fails the test unless it ends with `status`. */
  hotgrid(args, { status = 0, env = {} } = {}) {
    const result = spawnSync(PROGRAM, args, {
      cwd: this.folder,
      encoding: "utf8",
      env: { ...process.env, ...env },
      maxBuffer: Infinity,
    });
    assert.equal(result.status, status, `hotgrid ${args.join(" ")}\n${result.stderr}`);
    return result;
  }

  rows(...args) {
    return JSON.parse(this.hotgrid([...args, "--format", "json"]).stdout);
  }

  refusal(...args) {
    return this.hotgrid(args, { status: 2 }).stderr;
  }
}
