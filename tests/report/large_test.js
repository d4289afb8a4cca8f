import assert from "node:assert/strict";

import { readerOf, test } from "./reader.js";
import { Workspace } from "./workspace.js";

// 500 cells: 94 projects have 5, and one has 30.
const workspace = new Workspace();
const folders = [];
for (let cell = 0; cell < 500; cell++) {
  const [project, jdk] = cell < 30 ? ["wide", cell] : [`p${Math.floor(cell / 5)}x`, cell % 5];
  const list = (repeat) =>
    [3, 2, 1].map((n) => [`${project}.A.m${(n + cell) % 3}()`, 100 * n + repeat]);
  folders.push(`${project}JFR${jdk + 8}CPU`);
  workspace.writeGin(folders.at(-1), [list(1), list(2)]);
}
workspace.hotgrid(["import", ...folders]);
workspace.hotgrid(["report", "--output", "report.html"]);

test("of 500 cells, only what is looked at is unpacked and drawn", async (t) => {
  const reader = await readerOf(t, workspace.path("report.html"));
  await reader.page.addInitScript(() => {
    globalThis.unpacked = 0;
    globalThis.DecompressionStream = class extends globalThis.DecompressionStream {
      count = globalThis.unpacked++;
    };
  });
  await reader.open();
  assert.equal(await reader.page.locator(".tile").count(), 500);
  assert.equal(await reader.page.locator("svg").count(), 0);
  // The list of chapters, and the first.
  assert.equal(await reader.page.evaluate(() => globalThis.unpacked), 2);

  await reader.click("Tables");
  assert((await reader.page.locator("tr").count()) < 300);
  assert.equal((await reader.table("Verdicts")).length, 500);
});

test("a project with too many pairs says which it leaves out", async (t) => {
  const reader = await readerOf(t, workspace.path("report.html"));
  await reader.open("#project/wide");
  assert.match(
    (await reader.texts(".finding")).join(),
    /Of the 435 pairs of cells, 300 are in the matrix and the tables, and 90 have a page/,
  );
  assert.equal((await reader.table("Profilers and JDKs")).length, 90);
});
