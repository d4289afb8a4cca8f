// What a reader learns from a page without looking for it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";

import { readerOf, test } from "./reader.js";
import { Workspace, findProgram } from "./workspace.js";

const PDFLATEX = findProgram("pdflatex");
const LONG = `shop.Cart.addAll(Iterable<?extendsProduct>,${"AnotherLongParameterType,".repeat(3)}int)`;
const [OLD, NEW] = ["shop/jfr/8/cpu", "shop/jfr/17/cpu"];
const PAIR = `#pair/${OLD}/against/${NEW}`;

// Only Cart.total changes by more than noise. The new cell has two identical repeats.
const workspace = new Workspace();
const repeats = (total, shifts) =>
  shifts.map((shift) =>
    [
      ["shop.Cart.total()", total + shift, "shop.CartTest.sums"],
      [LONG, 3000 - 9 * shift, "shop.CartTest.adds"],
      ["shop.Tax.of(long)", 1200 + 7 * shift, "shop.CartTest.sums"],
      ["shop.Tax.round(long)", 25 - Math.sign(shift), "shop.CartTest.sums"],
    ].sort((a, b) => b[1] - a[1]),
  );
workspace.writeGin("shopJFR8CPU", repeats(9000, [0, 11, -12, 20, -21, 5]));
workspace.writeGin("shopJFR17CPU", repeats(2000, [3, 3, 25, -14, 31, -2]));
workspace.hotgrid(["import", "shopJFR8CPU", "shopJFR17CPU"]);
workspace.hotgrid(["report", "--output", "report.html", "--figures", "paper"]);
const report = workspace.path("report.html");

test("each page starts with its answer", async (t) => {
  const reader = await readerOf(t, report);
  await reader.tour(/./, async () => {
    const first = await reader.page.locator("main > *").first().getAttribute("class");
    assert.match(first, /^finding \w+$/, reader.page.url());
  });
  for (const [address, answer] of [
    ["", /^In shop\/jfr\/8\/cpu, Cart.total\(\) is the hottest method, with 68.1% of the CPU time/],
    [`#cell/${NEW}`, /^Cart.addAll\(Iterable<\? extends Product>, .* The repeats agree, but/],
    [PAIR, /^The cells rank their methods differently/],
  ]) {
    await reader.open(address);
    assert.match(await reader.page.textContent(".finding"), answer);
  }
});

test("a warning stands beside each figure of its cell, and a name links to its page", async (t) => {
  const reader = await readerOf(t, report);
  for (const address of [
    "",
    "#overview?view=tables",
    "#project/shop",
    `#cell/${NEW}?view=flame`,
    `${PAIR}?view=changes`,
  ]) {
    await reader.open(address);
    assert.match(
      await reader.page.locator("main > .warning").first().textContent(),
      /identical/,
      address,
    );
  }
  await reader.follow(() => reader.page.locator("header > p a", { hasText: OLD }).click());
  assert.equal(await reader.page.textContent("h1"), OLD);
  assert.equal(await reader.page.locator(".warning").count(), 0);

  await reader.open("#overview?view=tables");
  const pairs = reader.page.getByRole("table", { name: /between profilers.*overlap/ });
  await reader.follow(() => pairs.getByRole("link").click());
  assert.match(await reader.page.textContent("h1"), / against /);
});

test("noise looks different from a change, in the table and in the graph", async (t) => {
  const reader = await readerOf(t, report);
  await reader.open(`${PAIR}?view=changes`);
  const styles = await reader.page
    .locator("tbody tr")
    .evaluateAll((rows) => rows.map((row) => globalThis.getComputedStyle(row).fontStyle));
  assert.deepEqual(styles, ["normal", "italic", "italic", "italic"]);

  await reader.click("Differential flame graph");
  const fillOf = (label) =>
    reader.page.locator(`g.frame[name="${label}"] rect`).getAttribute("fill");
  const grey = (hex) =>
    hex.match(/\w\w/g).reduce((sum, byte, i) => sum + parseInt(byte, 16) * [0.3, 0.59, 0.11][i], 0);
  assert(grey(await fillOf("≈ Tax.of(long)")) - grey(await fillOf("▼ 78% Cart.total()")) > 40);
  assert.match(
    await reader.save("differential-flame-of-first", "CSV"),
    /shop.Tax.of\(long\),.*,within noise,/,
  );
});

test("ranges sort by their numbers", async (t) => {
  const reader = await readerOf(t, report);
  await reader.open(`${PAIR}?view=changes`);
  await reader.page.getByRole("button", { name: "95% interval" }).click();
  const lows = (await reader.table("Methods that rose or fell")).map((row) =>
    parseFloat(row["95% interval"]),
  );
  assert.deepEqual(
    lows,
    lows.toSorted((a, b) => b - a),
  );
  assert(lows.at(-1) < -1000 && lows[0] > -100);
});

test("a saved file says what it shows, and has whole labels and Gin's spelling", async (t) => {
  const reader = await readerOf(t, report);
  await reader.open(`#cell/${OLD}`);
  const texts = await reader.textsOfSvg(await reader.save("shares", "SVG"));
  assert(texts.some((text) => /^Cart.addAll\(Iterable<\? extends .*, int\)$/.test(text)));
  assert.doesNotMatch(workspace.read(`paper/cell/${OLD}/shares.svg`), /…/);
  const { name, text } = await reader.download(
    reader.page.locator("section").getByRole("button", { name: "CSV" }),
  );
  assert(text.includes(LONG));
  // Playwright gives Chromium's files names of its own.
  if (t.browser === "Firefox") assert.equal(name, "shop-jfr-8-cpu-hot-methods.csv");
});

// Firefox cannot be told to lay a page out for print.
test(
  "on paper nothing is cut off, and the tables keep their headers",
  async (t) => {
    const reader = await readerOf(t, report, { colorScheme: "dark" });
    for (const address of [`#cell/${OLD}`, `#cell/${OLD}?view=flame`, `${PAIR}?view=changes`]) {
      await reader.page.emulateMedia({ media: "screen" });
      await reader.page.setViewportSize({ width: 1280, height: 800 });
      await reader.open(address);
      await reader.page.emulateMedia({ media: "print" });
      await reader.page.setViewportSize({ width: 700, height: 1000 });
      const { overflow, ink, headers } = await reader.page.evaluate(() => ({
        overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
        ink: globalThis.getComputedStyle(document.body).color,
        headers: [...document.querySelectorAll("th")].map((header) => header.innerText),
      }));
      assert(overflow <= 0, address);
      assert.equal(ink, "rgb(27, 33, 41)");
      assert(!headers.includes(""));
    }
  },
  ["Chromium"],
);

test("LaTeX compiles every table, with graphicx and without", () => {
  workspace.writeGin(
    "odd",
    repeats(9000, [1, 2]).map((list) => [...list, ["a$B_c.<init>(#%&~^\\{}|[]*)", 1]]),
  );
  workspace.hotgrid(["import", "odd", "--cell", "a_b#%/jfr/8/memory", "--store", "odd.db"]);
  const commands = [
    ["stats"],
    ["top", OLD],
    ["top", "--store", "odd.db"],
    ["compare", OLD, NEW],
    ["status"],
  ];
  const tables = [
    ...commands.map((args) => workspace.hotgrid([...args, "--format", "latex"]).stdout),
    ...workspace
      .filesIn("paper")
      .filter((file) => file.endsWith(".tex"))
      .map((file) => workspace.read(file)),
    "± µs °C",
  ];
  assert(tables.length > 20);
  for (const preamble of ["", "\\usepackage{graphicx}"]) {
    workspace.write(
      "paper.tex",
      `\\documentclass{article}${preamble}\\begin{document}\n${tables.join("\\clearpage\n")}\\end{document}\n`,
    );
    const log = execFileSync(
      PDFLATEX,
      ["-halt-on-error", "-interaction=nonstopmode", "paper.tex"],
      {
        cwd: workspace.folder,
        encoding: "utf8",
      },
    );
    assert.match(log, /Output written on paper.pdf/);
    if (preamble) assert.doesNotMatch(log, /Overfull \\hbox \(\d{3}/);
  }
});
