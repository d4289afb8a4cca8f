import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";

import { checkCell, checkPair, checkTables } from "./numbers.js";
import { DARK_PHONE, readerOf, test } from "./reader.js";
import { SOURCE, Workspace, findProgram, skip } from "./workspace.js";

const RUNS = `${SOURCE}/../shared/study/runs`;
if (!fs.existsSync(RUNS)) skip("the published data is not beside the checkout, in ../shared");
const PDFTOTEXT = findProgram("pdftotext");

const workspace = new Workspace();
workspace.hotgrid(["import", RUNS]);
workspace.hotgrid(["report", "--output", "report.html"]);
const report = workspace.path("report.html");

test("the report is under 5 MB", () => {
  assert(fs.statSync(report).size < 5e6);
});

test("it starts with what is hot, what is stable and what disagrees", async (t) => {
  const reader = await readerOf(t, report);
  await reader.open();
  const findings = await reader.texts(".finding strong");
  assert.match(findings[0], /^In \w+\/hprof\/8\/cpu, .* is the hottest method, with /);
  assert.deepEqual(findings.slice(3, 6), [
    "6 of 26 cells are stable, but not known to be true.",
    "17 of 26 cells are short of samples.",
    "3 of 26 cells vary between runs.",
  ]);
  assert(findings.includes("The profilers hprof and jfr disagree in 6 of 6 comparisons."));
  assert(findings.includes("The JDKs 8 and 17 disagree in 4 of 4 comparisons."));
});

test("its numbers are those of stats", async (t) => {
  const reader = await readerOf(t, report);
  await checkTables(reader, workspace);
  await checkCell(reader, workspace, "gson/jfr/8/cpu");
  await checkPair(reader, workspace, "jcodec", "hprof/8/cpu", "jfr/8/cpu");
});

test("each kind of view is drawn on a dark phone", async (t) => {
  const reader = await readerOf(t, report, DARK_PHONE);
  const figures = await reader.tour(
    /^#(project\/|cell\/gson\/hprof|pair\/spark\/hprof\/8\/cpu\/against\/spark\/.*\/8)/,
  );
  assert.equal(
    figures.join(" "),
    "agreement all-ranks appearances differential-flame-of-first differential-flame-of-second flame-packages mean-ranks-intersection " +
      "mean-ranks-median mean-ranks-union methods-that-moved overlaps ranks shares spread-intersection spread-median spread-union subsampling tests tests-by-method",
  );
});

test(
  "a printed table has its header on each page",
  async (t) => {
    const reader = await readerOf(t, report);
    await reader.open("#cell/gson/jfr/8/cpu");
    const input = await reader.page.pdf({ format: "A6", landscape: true, scale: 0.5 });
    const text = execFileSync(PDFTOTEXT, ["-layout", "-", "-"], { input, encoding: "utf8" });
    const pages = text.split("\f").filter((page) => /^ *\d+ +com\.google/m.test(page));
    assert(pages.length > 1, text);
    for (const page of pages) assert.match(page, /rank +method/);
  },
  ["Chromium"],
);

test("methods can be sorted, and found by their name or by a test", async (t) => {
  const reader = await readerOf(t, report);
  await reader.open("#cell/gson/jfr/8/cpu");
  const all = await reader.table("Hot methods");
  await reader.page.getByRole("button", { name: "tests", exact: true }).click();
  const tests = (rows) => rows.map((row) => Number(row.tests));
  assert.deepEqual(
    tests(await reader.table("Hot methods")),
    tests(all).sort((a, b) => b - a),
  );

  await reader.page.getByRole("searchbox").fill("excluder.isanon");
  const [found, ...others] = await reader.table("Hot methods");
  assert.deepEqual(
    [found.method, others],
    ["com.google.gson.internal.Excluder.isAnonymousOrLocal(Class<?>)", []],
  );
  await reader.page.locator("td button").click();
  const callers = await reader.texts(".details li");
  assert.equal(callers.length, Number(found.tests));

  await reader.page.getByRole("searchbox").fill(callers[0].replace(/^\d+ of 20/, ""));
  assert((await reader.table("Hot methods")).some((row) => row.method === found.method));
});
