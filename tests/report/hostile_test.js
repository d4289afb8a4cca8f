import assert from "node:assert/strict";

import { readerOf, test } from "./reader.js";
import { Workspace } from "./workspace.js";

const MARKUP = "</script><img src=x onerror=alert(1)>";
const FORMULA = "=cmd|' /C calc'!A0";
// A cell's name has slashes between its parts, so a part has none.
const PROJECT = "=<img src=x onerror=alert(1)> #?%";
const PROFILER = `"'><svg onload=alert(2)>\\`;

const workspace = new Workspace();
const list = (a, b) => [
  [MARKUP, a, `${MARKUP},${FORMULA}`],
  [FORMULA, b, MARKUP],
  ["constructor", 2, "a.T.t"],
  ["__proto__", 1, "a.T.t"],
];
workspace.writeGin("one", [list(30, 10), list(31, 12), list(29, 11)]);
workspace.writeGin("two", [list(300, 290), list(310, 280), list(305, 270)]);
workspace.hotgrid(["import", "one", "--cell", `${PROJECT}/${PROFILER}/../cpu`]);
workspace.hotgrid(["import", "two", "--cell", `${PROJECT}/jfr/../cpu`]);
workspace.hotgrid(["report", "--output", "report.html", "--figures", "deep/paper"]);

const written = (ending) => workspace.filesIn("deep").filter((file) => file.endsWith(ending));

test("names stay text in every view and tooltip", async (t) => {
  const reader = await readerOf(t, workspace.path("report.html"));
  const noImage = async () =>
    assert.equal(await reader.page.locator("img, [onerror], [onload]").count(), 0);
  assert((await reader.tour(/./, noImage)).includes("differential-flame-of-first"));

  await reader.open();
  assert.equal(await reader.page.textContent("h1"), `Profiles of ${PROJECT}`);
  await reader.click(`${PROFILER}/../cpu`);
  assert.deepEqual(
    (await reader.table("Hot methods")).map((row) => row.method),
    [MARKUP, FORMULA, "constructor", "__proto__"],
  );
  assert.equal((await reader.marks("shares", "bar")).length, 4);
  await reader.page.locator("td button").first().click();
  assert.deepEqual((await reader.texts(".details li")).sort(), [
    `3 of 3${MARKUP}`,
    `3 of 3${FORMULA}`,
  ]);
  await reader.page
    .locator("#shares .mark-rect path")
    .first()
    .hover({ position: { x: 2, y: 2 } });
  assert((await reader.page.textContent("#vg-tooltip-element")).includes(MARKUP));
  await noImage();

  assert((await reader.textsOfSvg(await reader.save("shares", "SVG"))).includes(MARKUP));
  assert((await reader.save("shares", "CSV")).includes(`\n'${FORMULA},`));
  await reader.settle();
});

test("names stay text in SVG", async (t) => {
  const reader = await readerOf(t, workspace.path("report.html"));
  const texts = [];
  for (const file of written(".svg"))
    texts.push(...(await reader.textsOfSvg(workspace.read(file))));
  assert.equal(written(".svg").length, written(".vl.json").length);
  assert(texts.includes(MARKUP) && texts.includes(`${PROFILER}/../cpu`));
});

test("names stay text in LaTeX and in spreadsheets", () => {
  const latex = written(".tex")
    .map((file) => workspace.read(file))
    .join("");
  assert(latex.includes("\\textless{}/script\\textgreater{}"));
  assert.doesNotMatch(latex, /<img|[^\\]#/);
  const csv = written(".csv")
    .map((file) => workspace.read(file))
    .join("");
  assert(csv.includes(`'${FORMULA}`) && csv.includes(`'${PROJECT}`));
  assert.doesNotMatch(csv, /(^|,)"?=/m);
});

test("a name cannot lead out of its folder", () => {
  assert.deepEqual(
    written("").filter((file) => !/^deep\/paper\/[\w+./-]+$/.test(file)),
    [],
  );
  assert.equal(written("/+2E./cpu/shares.csv").length, 2);
});

test("a project with a slash in its name is refused", () => {
  workspace.write("m.yaml", `projects: {${JSON.stringify(MARKUP)}: {source: one}}`);
  assert.match(workspace.refusal("plan", "m.yaml"), /m.yaml:1:\d+: a name has .* no "\/"/);
});

test("long names get folders, and methods with one short name keep their packages", () => {
  const long = "長".repeat(90);
  workspace.writeGin("twins", [
    [
      ["v1.Parser.parse()", 3],
      ["v2.Parser.parse()", 2],
      ["v2.Lexer.next()", 1],
    ],
  ]);
  for (const end of ["a", "b"])
    workspace.hotgrid(["import", "twins", "--cell", `${long}${end}/p/8/cpu`, "--store", "long.db"]);
  workspace.hotgrid(["report", "--store", "long.db", "--figures", "long"], { env: { PATH: "" } });
  const specs = workspace.filesIn("long").filter((file) => file.endsWith("shares.vl.json"));
  assert.equal(specs.length, 2);
  const labels = JSON.parse(workspace.read(specs[0])).data.values.map((row) => row.label);
  assert.deepEqual(labels, ["v1.Parser.parse()", "v2.Parser.parse()", "Lexer.next()"]);
});
