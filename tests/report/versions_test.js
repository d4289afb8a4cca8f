import assert from "node:assert/strict";
import fs from "node:fs";

import { readerOf, test } from "./reader.js";
import { SOURCE, Workspace } from "./workspace.js";

const workspace = new Workspace();
fs.cpSync(`${SOURCE}/configs/visits`, workspace.path("visits"), { recursive: true });
const matrix = fs.readFileSync(`${SOURCE}/configs/slow-and-fixed.yaml`, "utf8");
workspace.write("fix.yaml", matrix.replace(/repeats: \d+/, "repeats: 5"));
workspace.hotgrid(["run", "fix.yaml"]);

test("the example's differential graphs show each fault go", async (t) => {
  const reader = await readerOf(t, workspace.path("results/fix.html"));
  for (const [metric, method] of [
    ["cpu", "Visitors.distinct"],
    ["lock", "Tally.add"],
  ]) {
    await reader.open();
    const link = reader.page
      .locator(".finding", { hasText: "From visits to visits@fixed" })
      .getByRole("link", { name: metric });
    await reader.follow(() => link.click());
    const frame = reader.page.locator(`g.frame[name*=" ${method}("]`).first();
    assert.match(await frame.getAttribute("name"), /^▼ /);
  }
  assert(
    (await reader.tour(/^#(pair|cell\/visits.+fixed.*lock)/)).includes(
      "differential-flame-of-second",
    ),
  );
});
