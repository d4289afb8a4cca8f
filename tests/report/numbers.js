// Compares what a report shows with what `stats` and `top` print.

import assert from "node:assert/strict";

/** In the units of CSV and JSON. */
const SIZES = new Map(
  Object.entries({ "%": 0.01, µs: 1e3, ms: 1e6, s: 1e9, KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30 }),
);

/** Files have Gin's spelling of a method. */
const withoutSpaces = (method) => method.replaceAll(" ", "");

/** `text` must be `value`, rounded to as many digits as it has. */
export function assertShown(text, value, what) {
  if (value === null) return assert.match(text, /^n\/a/, what);
  const [, number, decimals = "", unit] = /(-?\d+(?:\.(\d+))?)(%| \S+$|)/.exec(text) ?? [];
  const error = Math.abs(Number(number) - value / (SIZES.get(unit.trim()) ?? 1));
  assert(error <= 0.5001 * 10 ** -decimals.length, `${what} is shown as ${text}, but is ${value}`);
}

/** Gives the value of one row of `stats`. */
function statisticsOf(workspace) {
  const rows = workspace.rows("stats");
  const find = (statistic, set, cell, other = "") => {
    const found = rows.filter(
      (row) =>
        row.statistic === statistic &&
        row.set === set &&
        [row.cell, row.other].sort().join() === [cell, other].sort().join(),
    );
    assert.equal(found.length, 1, `${statistic} of ${set} ${cell} ${other}`);
    return found[0].value;
  };
  return {
    find,
    count: (statistic) =>
      rows.filter((row) => row.statistic === statistic && row.set === "union").length,
  };
}

export async function checkTables(reader, workspace) {
  const { find, count } = statisticsOf(workspace);
  await reader.open();
  const tiles = await reader.page
    .locator(".tile")
    .evaluateAll((all) =>
      all.map((tile) => [
        tile.hash.replace("#cell/", ""),
        ...[...tile.children].map((part) => part.textContent),
      ]),
    );
  assert.equal(tiles.length, count("methods"));
  for (const [cell, state, detail] of tiles) {
    assert.equal(find(`verdict_${state.replaceAll(" ", "_")}`, "union", cell), 1);
    assertShown(detail.split("WRBO")[1], find("wrbo_within_median", "union", cell), cell);
  }

  await reader.click("Tables");
  const within = await reader.table("Consistency within a cell: overlap of rankings");
  assert.equal(within.length, count("methods"));
  const titles = await reader.texts("h3");
  const between = [];
  const correlations = [];
  for (const title of titles.filter((one) => !one.startsWith("Consistency"))) {
    if (title.endsWith("overlap of rankings")) between.push(...(await reader.table(title)));
    if (title.endsWith("correlation of mean ranks"))
      correlations.push(...(await reader.table(title)));
  }
  assert.equal(between.length, count("spearman"));
  assert.equal(correlations.length, count("spearman"));
  const pairOf = (row) => [`${row.project}/${row.cell}`, `${row.project}/${row.other}`];
  for (const set of ["union", "median", "intersection"]) {
    for (const row of within)
      assertShown(row[set], find("wrbo_within_median", set, row.cell), row.cell);
    for (const row of between)
      assertShown(row[set], find("wrbo_between_median", set, ...pairOf(row)), pairOf(row));
  }
  for (const row of correlations)
    assertShown(row.rho, find("spearman", "union", ...pairOf(row)), pairOf(row));
}

export async function checkCell(reader, workspace, cell) {
  const { find } = statisticsOf(workspace);
  await reader.open(`#cell/${cell}`);
  const [repeats, samples, methods, overlap] = await reader.texts(".headlines dd");
  assertShown(repeats, find("repeats", "", cell), "repeats");
  assertShown(samples, find("samples_per_repeat", "", cell), "samples");
  assertShown(methods, find("methods", "union", cell), "methods");
  assertShown(overlap, find("wrbo_within_median", "union", cell), "WRBO");

  const shown = await reader.table("Hot methods");
  const top = workspace.rows("top", cell);
  assert.deepEqual(
    shown.map((row) => withoutSpaces(row.method)),
    top.map((row) => withoutSpaces(row.method)),
  );
  for (const [i, row] of shown.entries()) {
    for (const column of ["share", "samples", "repeats"])
      assertShown(row[column], top[i][column], row.method);
    if ("calls" in row) {
      assertShown(row.calls, top[i].calls, row.method);
      assertShown(row["weight per call"], top[i].weight_per_call, row.method);
    } else {
      assert.equal(top[i].calls, null, row.method);
    }
    const [low, high] = row["95% interval"].split(" to ");
    assertShown(low, top[i].low, row.method);
    assertShown(high, top[i].high, row.method);
  }

  await reader.click("Consistency");
  const bars = await reader.marks("appearances", "bar");
  assert.equal(bars.length, Number(repeats));
  for (const [i, bar] of bars.entries()) {
    assertShown(bar.split("methods:")[1], find(`appearances_${i + 1}`, "union", cell), bar);
  }
  const [median, baseline] = await reader.marks("overlaps", "rule mark");
  assertShown(median, find("wrbo_within_median", "union", cell), "the median");
  assertShown(baseline, find("wrbo_sampling_baseline", "union", cell), "the baseline");
  const pairs = (await reader.marks("overlaps", "bar")).map((bar) =>
    Number(/pairs: (\d+)/.exec(bar)[1]),
  );
  assert.equal(
    pairs.reduce((a, b) => a + b),
    (repeats * (repeats - 1)) / 2,
  );
}

export async function checkPair(reader, workspace, project, first, second) {
  const { find } = statisticsOf(workspace);
  const cells = [`${project}/${first}`, `${project}/${second}`];
  await reader.open(`#project/${project}`);
  const square = reader.page.locator(
    `#agreement .mark-text [aria-label*="cell: ${first};"][aria-label*="other: ${second};"]`,
  );
  assertShown(
    await square.textContent(),
    find("wrbo_between_median", "union", ...cells),
    "the matrix",
  );

  await reader.follow(() => square.click());
  for (const set of ["union", "median", "intersection"]) {
    const points = await reader.marks(`mean-ranks-${set}`, "circle");
    assert.equal(points.length, find("common_methods", set, ...cells));
  }
  await reader.click("What moved");
  const changes = workspace
    .rows("compare", ...cells)
    .filter((row) => row.statistic === "share_change");
  const moved = await reader.table("Methods whose shares differ");
  assert(moved.length > 0);
  for (const row of moved) {
    assertShown(
      `${row.change}%`,
      changes.find(({ method }) => withoutSpaces(method) === withoutSpaces(row.method)).value,
      row.method,
    );
  }
}
