import assert from "node:assert/strict";
import fs from "node:fs";

import { assertShown } from "./numbers.js";
import { DARK_PHONE, readerOf, test } from "./reader.js";
import { Workspace } from "./workspace.js";

test("failed, skipped and unprofiled cells are there, with their causes and scores", async (t) => {
  const workspace = new Workspace();
  // The store and its report lie in the source, and must not make it look changed.
  workspace.write(
    "grid.yaml",
    `
projects:
  broken: {source: ., build: exit 3, command: java -version}
  scored:
    source: .
    env: {TOKEN: not-for-sharing}
    command: java -version && printf 'load\\t%s\\tms\\n' $$ >>"$HOTGRID_SCORES"
profilers: [none, hprof]
repeats: 2
retries: 0
`,
  );
  const run = ["run", "grid.yaml", "--store", "grid.db"];
  workspace.hotgrid([...run, "--no-report"], { status: 1 });
  assert(!fs.existsSync(workspace.path("grid.html")));
  workspace.hotgrid(run, { status: 1 });
  const plan = workspace.rows("plan", "grid.yaml", "--store", "grid.db");
  assert.equal(plan.find((row) => row.cell === "scored/none/default/cpu").state, "done");

  const reader = await readerOf(t, workspace.path("grid.html"), DARK_PHONE);
  const keepsSecret = async () =>
    assert.doesNotMatch(await reader.page.textContent("main"), /not-for-sharing/);
  assert.deepEqual(await reader.tour(/./, keepsSecret), ["score-1-load"]);
  await reader.open();
  assert.equal((await reader.texts(".finding strong"))[0], "1 of 2 cells failed.");
  assert.deepEqual(await reader.texts(".tile strong"), ["failed", "skipped", "done", "skipped"]);
  const [failed, skipped] = await reader.texts(".tile small");
  assert.match(failed, /the build failed/);
  assert.match(skipped, /HPROF/i);

  await reader.click("Scores");
  const [shown] = await reader.table("Scores");
  const [score] = workspace.rows("scores", "--store", "grid.db");
  for (const column of ["score", "low", "high"]) assertShown(shown[column], score[column], column);
});

test("a single repeat, and repeats without samples, get no verdict", async (t) => {
  const workspace = new Workspace();
  workspace.writeGin("pJFR8CPU", [[["a.B.f()", 3]]]);
  workspace.writeGin("pJFR9CPU", [[], []]);
  workspace.hotgrid(["import", "pJFR8CPU", "pJFR9CPU"]);
  workspace.hotgrid(["report"]);
  const reader = await readerOf(t, workspace.path("results/imported.html"));
  await reader.tour();
  await reader.open();
  assert.deepEqual(await reader.texts(".tile strong"), ["no verdict", "no samples"]);
  await reader.open("#cell/p/jfr/10/cpu");
  assert.equal(await reader.page.textContent("h1"), "There is no such page");
  assert.match(
    workspace.hotgrid(["flame", "p/jfr/9/cpu", "--output", "f.html"], { status: 1 }).stderr,
    /nothing to draw/,
  );
});

const calibrated = new Workspace();
const [mark] = calibrated.rows(
  "calibrate",
  "--workload",
  "compression",
  "--profiler",
  "jfr",
  "--repeats",
  "1",
);

test("a calibration's report has its scoreboard", async (t) => {
  const reader = await readerOf(t, calibrated.path("results/calibration.html"));
  await reader.open("#overview?view=calibration");
  const [row] = await reader.table("Scoreboard");
  assertShown(`${row.error}%`, mark.error, "the error");
  assert.equal(row.biased, "1");
  assertShown((await reader.texts("#calibration .role-mark text"))[0], mark.error, "the figure");
});

test("what could not be tested is not called noise", async (t) => {
  const workspace = new Workspace();
  const list = (a, b) =>
    [
      ["a.B.f()", a],
      ["a.B.g()", b],
      ["a.B.mid()", 500],
    ].sort((x, y) => y[1] - x[1]);
  workspace.writeGin("oldJFR8CPU", [list(900, 100)]);
  workspace.writeGin("oldJFR9CPU", [list(100, 900)]);
  workspace.writeGin("youngJFR8CPU", [list(10, 990)]);
  workspace.writeGin("zooJFR8CPU", [
    [
      ["a.B.f()", 1],
      ["a.B.h()", 1],
    ],
  ]);
  workspace.hotgrid(["import", "oldJFR8CPU", "oldJFR9CPU", "youngJFR8CPU", "zooJFR8CPU"]);
  workspace.hotgrid(["report"]);
  const reader = await readerOf(t, workspace.path("results/imported.html"));
  await reader.open();
  assert.deepEqual((await reader.texts(".finding strong")).slice(3), [
    "All 4 cells have a single repeat.",
    "The JDKs 8 and 9 could not be tested.",
  ]);
});
