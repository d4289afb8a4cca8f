import assert from "node:assert/strict";
import fs from "node:fs";

import { readerOf, test } from "./reader.js";
import { Workspace } from "./workspace.js";

const workspace = new Workspace();
const collapsed = (stacks) => stacks.map((stack) => `java/lang/Thread.run;${stack}\n`).join("");
// 1,000 samples.
workspace.write(
  "before.txt",
  collapsed([
    "shop/Cart.total;java/util/HashMap.get 400",
    "shop/Cart.total;java/util/concurrent/ConcurrentHashMap.get 100",
    "shop/Cart.total 200",
    "shop/Cart.add;java/util/HashMap.get;java/util/HashMap.hash 191",
    "shop/Cart.add;shop/Cart.drawn 5",
    "shop/Cart.add;shop/Cart.folded;java/util/HashMap.get 4",
    "java/lang/ref/Finalizer.run 100",
  ]),
);
workspace.write(
  "after.txt",
  collapsed(["shop/Cart.total 100", "shop/Cart.add 400", "shop/Cart.fresh 10"]),
);

async function flameOf(t, ...args) {
  workspace.hotgrid(["flame", ...args, "--output", "flame.html"]);
  const reader = await readerOf(t, workspace.path("flame.html"));
  await reader.open();
  return reader;
}

/** The drawn frames' labels, a row at a time from the top, and from the left. */
async function framesOf(reader) {
  // The library moves its frames after a tick.
  await reader.page.waitForFunction(() =>
    [...document.querySelectorAll("g.frame, g.frame *")].every((node) => !node.__transition),
  );
  return reader.page.locator("g.frame").evaluateAll((frames) =>
    frames
      .map((frame) => [
        frame.querySelector("rect").getBoundingClientRect(),
        frame.querySelector("div").textContent,
      ])
      .sort(([a], [b]) => a.y - b.y || a.x - b.x)
      .map(([, label]) => label.replace("(?)", "")),
  );
}

test("stacks start at the project's code, and small branches are folded", async (t) => {
  const reader = await flameOf(t, "before.txt", "--package", "shop");
  assert.deepEqual(await framesOf(reader), [
    "100.0% all",
    ...["77.8% Cart.total", "22.2% Cart.add"],
    ...["44.4% HashMap.get", "11.1% ConcurrentHashMap.get", "21.2% HashMap.get", "0.6% Cart.drawn"],
    "21.2% HashMap.hash",
  ]);
  await reader.choose("Whole stacks");
  assert.deepEqual((await framesOf(reader)).slice(0, 3), [
    "100.0% all",
    "100.0% Thread.run",
    "70.0% Cart.total",
  ]);
});

test("reversed, and by package, a sample belongs to its leaf", async (t) => {
  const reader = await flameOf(t, "before.txt");
  await reader.choose("Reversed");
  assert.deepEqual((await framesOf(reader)).slice(1, 4), [
    "40.4% HashMap.get",
    "20.0% Cart.total",
    "19.1% HashMap.hash",
  ]);
  await reader.choose("By package");
  assert.deepEqual((await framesOf(reader)).slice(1, 6).sort(), [
    "10.0% java.lang.ref",
    "10.0% java.util.concurrent",
    "20.5% shop",
    "59.5% HashMap",
    "59.5% java.util",
  ]);
});

test("a search counts each stack once, folded ones too, and is plain text", async (t) => {
  const reader = await flameOf(t, "before.txt");
  for (const [term, share] of [
    ["util.hashmap", "59.5%"],
    ["folded", "0.4%"],
    ["(.*", "0.0%"],
    ["all", "0.0%"],
  ]) {
    await reader.page.getByRole("searchbox").fill(term);
    assert.equal(await reader.page.textContent("output"), `Matched: ${share}`);
  }
  await reader.settle();
});

test("a search says when the file lacks branches that might match", async (t) => {
  const leaves = Array.from({ length: 60_000 }, (_, i) => `a/B.leaf${i} 1`);
  workspace.write("wide.txt", collapsed(leaves));
  const reader = await flameOf(t, "wide.txt");
  await reader.page.getByRole("searchbox").fill("leaf");
  assert.equal(await reader.page.textContent("output"), "Matched: at least 83.3%");
});

test("zooming unfolds, and the address keeps the graph, the zoom and the search", async (t) => {
  const reader = await flameOf(t, "before.txt", "--package", "shop");
  await reader.choose("Whole stacks");
  await framesOf(reader);
  await reader.page.locator('g[name^="20.0% Cart.add"] rect').click();
  await reader.page.getByRole("searchbox").fill("drawn");
  const zoomed = await framesOf(reader);
  assert(zoomed.includes("0.4% Cart.folded") && !zoomed.includes("70.0% Cart.total"));

  await reader.open(reader.page.url().replace(reader.url, ""));
  assert.deepEqual(await framesOf(reader), zoomed);
  assert.equal(await reader.page.textContent("output"), "Matched: 0.5%");
  await reader.page.getByRole("button", { name: "Reset zoom" }).click();
  assert((await framesOf(reader)).includes("70.0% Cart.total"));
});

test("the keyboard reaches every frame, and zooms", async (t) => {
  const reader = await flameOf(t, "before.txt", "--package", "shop");
  await framesOf(reader);
  await reader.page.getByRole("button", { name: "By package" }).focus();
  for (const key of ["Tab", "ArrowDown", "ArrowRight"]) await reader.page.keyboard.press(key);
  assert.match(
    await reader.page.textContent(".pointed"),
    /^shop.Cart.add.*: 200 samples .* 22.2% of this graph/,
  );
  await reader.page.keyboard.press("Enter");
  assert((await framesOf(reader)).includes("0.4% Cart.folded"));
});

test("a differential graph has the frames of either side", async (t) => {
  const reader = await flameOf(t, "before.txt", "--against", "after.txt", "--package", "shop");
  assert.deepEqual((await framesOf(reader)).slice(0, 4), [
    "▼ 43% all",
    "▼ 86% Cart.total",
    "▲ 100% Cart.add",
    "▼ gone HashMap.get",
  ]);
  await reader.choose("Widths of after.txt");
  assert.deepEqual(await framesOf(reader), [
    "▼ 43% all",
    "▲ 100% Cart.add",
    "▼ 86% Cart.total",
    "▲ new Cart.fresh",
  ]);
});

test("Gin's lists are drawn by package, and other profilers are compared by share", async (t) => {
  const list = (get, put) => [
    ["a.b.Map.get(List<?extendsa.T>)", get],
    ["a.Main.put(int)", put],
  ];
  workspace.writeGin("pJFR8CPU", [list(30, 10), list(45, 15)]);
  workspace.writeGin("pHPROF8CPU", [list(500, 500)]);
  workspace.hotgrid(["import", "pJFR8CPU", "pHPROF8CPU"]);
  assert.deepEqual((await framesOf(await flameOf(t, "p/jfr/8/cpu"))).slice(1, 5), [
    "75.0% a.b",
    "25.0% a",
    "75.0% Map",
    "25.0% Main",
  ]);
  const reader = await flameOf(t, "p/jfr/8/cpu", "--against", "p/hprof/8/cpu");
  assert.deepEqual((await framesOf(reader)).slice(0, 3), ["≈ all", "▼ 33% a.b", "▲ 100% a"]);
  assert.match(
    workspace.refusal("flame", "p/jfr/8/cpu", "--against", "before.txt", "--output", "x.html"),
    /only one of .* has stacks/,
  );
});

test("only HTML is replaced", () => {
  const before = workspace.read("before.txt");
  assert.match(
    workspace.refusal("flame", "before.txt", "--output", "before.txt"),
    /before.txt holds something else/,
  );
  assert.equal(workspace.read("before.txt"), before);
  workspace.hotgrid(["import", "before.txt", "--cell", "a/b/c/cpu", "--store", "store.html"]);
  const store = fs.readFileSync(workspace.path("store.html"));
  assert.match(
    workspace.refusal("report", "--store", "store.html"),
    /store.html holds something else/,
  );
  assert.deepEqual(fs.readFileSync(workspace.path("store.html")), store);
  assert.match(workspace.refusal("flame", "before.txt", "--output", "."), /is not a regular file/);
});

test("a native library is no Java package", async (t) => {
  const library = (frame) => `${frame}_[j] 1`;
  workspace.write(
    "native.txt",
    collapsed(["libc.so.6.read", "libjvm.so.run", "a.B.so"].map(library)),
  );
  const reader = await flameOf(t, "native.txt");
  await reader.choose("By package");
  assert.deepEqual((await framesOf(reader)).slice(1, 3), ["66.7% (native code)", "33.3% a"]);
});
