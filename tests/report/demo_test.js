import assert from "node:assert/strict";
import fs from "node:fs";

import { assertShown, checkCell, checkPair, checkTables } from "./numbers.js";
import { DARK_PHONE, readerOf, test } from "./reader.js";
import { SOURCE, Workspace } from "./workspace.js";

const CELL = "shop/async/default/cpu";

// The demo's own matrix, with fewer runs.
const workspace = new Workspace();
fs.cpSync(`${SOURCE}/configs/shop`, workspace.path("shop"), { recursive: true });
const matrix = fs.readFileSync(`${SOURCE}/configs/demo.yaml`, "utf8");
workspace.write(
  "demo.yaml",
  matrix.replace(/repeats: \d+/, "repeats: 3").replace(/forks: \d+/, "forks: 1"),
);
const run = workspace.hotgrid(["run", "demo.yaml"]);
const report = workspace.path("results/demo.html");

test("a run ends by naming its report, which depends on the store alone", () => {
  assert.match(run.stderr, /the report is results\/demo.html\n$/);
  fs.copyFileSync(workspace.path("results/demo.db"), workspace.path("moved.db"));
  workspace.hotgrid(["report", "--store", "moved.db", "--output", "new/again.html"]);
  assert(workspace.read("new/again.html") === workspace.read("results/demo.html"));
});

test("its numbers are those of stats", async (t) => {
  const reader = await readerOf(t, report);
  await checkTables(reader, workspace);
  await checkCell(reader, workspace, CELL);
  await checkPair(reader, workspace, "shop", "async/default/cpu", "async/default/memory");
});

test("every view is drawn, on a desk and on a dark phone", async (t) => {
  for (const options of [{}, DARK_PHONE]) {
    const figures = await (await readerOf(t, report, options)).tour();
    assert.deepEqual(
      figures.filter((id) => id.startsWith("flame")),
      ["flame-packages", "flame-project", "flame-reversed", "flame-stacks"],
    );
    assert(figures.includes("tests-by-method"));
  }
});

test("a table's search, sorting and opened rows outlive a reload and Back", async (t) => {
  const reader = await readerOf(t, report);
  await reader.open(`#cell/${CELL}`);
  const table = reader.page.getByRole("table", { name: "Hot methods" });
  const search = reader.page.locator("section", { has: table }).getByRole("searchbox");
  await search.fill("catalogue");
  await table.getByRole("button", { name: "method", exact: true }).click();
  await table.locator("button[aria-expanded]").first().click();
  const shown = await table.textContent();
  const isAsBefore = async () => {
    await reader.settle();
    assert.equal(await table.textContent(), shown);
    assert.equal(await search.inputValue(), "catalogue");
    assert.equal(await table.locator("th[aria-sort=ascending]").textContent(), "method");
  };
  await reader.page.reload();
  await isAsBefore();
  await reader.click("Overview");
  await reader.follow(() => reader.page.goBack());
  await isAsBefore();

  await search.fill("EditDistance.between");
  await table.locator("button[aria-expanded=false]").first().click();
  await table
    .getByRole("button", { name: /findsProductsDespiteAMistake$/ })
    .first()
    .click();
  const methods = (await reader.table("Hot methods")).map(({ method }) => method).join();
  assert.match(methods, /Catalogue.search/);
  assert.doesNotMatch(methods, /PickRoute/);
});

test("provenance has the JDK, each repeat, and the collections", async (t) => {
  const reader = await readerOf(t, report);
  await reader.open("#cell/shop/async/default/memory?view=provenance");
  const setup = new Map(
    (await reader.table("How it was measured")).map((row) => [row.what, row.value]),
  );
  assert.match(setup.get("JDK"), /\d/);
  assert.match(setup.get("command of the first repeat"), /DebugNonSafepoints/);
  assert.equal((await reader.table("Repeats and their noise")).length, 3);
  const collections = (await reader.table("Garbage collections")).reduce(
    (sum, row) => sum + Number(row.collections),
    0,
  );
  const mean = workspace
    .rows("stats")
    .find((row) => row.statistic === "collections_per_repeat" && row.cell.endsWith("memory"));
  assert.equal(collections, Math.round(3 * mean.value));
});

test("a saved figure is the one that --figures writes", async (t) => {
  workspace.hotgrid(["report", "--figures", "paper"]);
  const reader = await readerOf(t, report);
  const fields = (csv) =>
    csv.split(/[,\n]/).map((field) => (/^\d/.test(field) ? Number(field) : field));
  for (const [view, figure] of [
    ["summary", "shares"],
    ["flame", "flame-project"],
  ]) {
    await reader.open(`#cell/${CELL}?view=${view}`);
    const stem = `paper/cell/${CELL}/${figure}`;
    assert.deepEqual(
      fields(await reader.save(figure, "CSV")),
      fields(workspace.read(`${stem}.csv`)),
    );
    // Long texts are cut where each program thinks that they no longer fit.
    const starts = async (svg) => (await reader.textsOfSvg(svg)).map((text) => text[0]);
    const saved = await starts(await reader.save(figure, "SVG"));
    assert(saved.length > 10);
    assert.deepEqual(saved, await starts(workspace.read(`${stem}.svg`)));
  }
});

test("without Node.js there are data and specs, and no stale SVG", () => {
  const stem = `bare/cell/${CELL}/shares`;
  workspace.write(`${stem}.svg`, "old");
  const { stderr } = workspace.hotgrid(["report", "--figures", "bare"], { env: { PATH: "" } });
  assert.match(stderr, /SVG needs `node` on PATH/);
  assert(!fs.existsSync(workspace.path(`${stem}.svg`)));
  const [hottest] = workspace.rows("top", CELL);
  const { method, share } = JSON.parse(workspace.read(`${stem}.vl.json`)).data.values[0];
  assert.deepEqual([method, share], [hottest.method, hottest.share]);
});

test("--persistence and --precision reach the figures", async (t) => {
  const flags = ["--persistence", "0.5", "--precision", "0.002"];
  workspace.hotgrid(["report", "--output", "other.html", ...flags]);
  const reader = await readerOf(t, workspace.path("other.html"));
  await reader.open(`#cell/${CELL}?view=consistency`);
  const stats = workspace.rows("stats", ...flags).filter((row) => row.cell === CELL);
  const value = (statistic) => stats.find((row) => row.statistic === statistic).value;
  const [{ union }] = await reader.table("Consistency within a cell: overlap of rankings");
  assertShown(union, value("wrbo_within_median"), "WRBO");
  const [precision] = await reader.table("Precision and noise");
  assertShown(precision["more repeats"], value("more_repeats_needed"), "more repeats");
});
