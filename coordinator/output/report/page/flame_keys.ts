// Moves through a flame graph by keyboard.

import type { FlameNode } from "d3-flame-graph";
import { select } from "d3-selection";

import type { Frame } from "./frames";

type Node = FlameNode<Frame>;

/** `canvas` has the graph and takes the focus. `point` is told of each frame that a key reaches. */
export function listenToKeys(
  canvas: HTMLElement,
  point: (frame: Frame) => void,
  zoom: (node: Node) => void,
): void {
  let current = 0;
  canvas.addEventListener("keydown", (event) => {
    if (event.target !== canvas) return;
    const frames = select(canvas).selectAll<SVGGElement, Node>("g.frame");
    const drawn = frames.data().sort((a, b) => a.depth - b.depth || a.x0 - b.x0);
    const from = drawn.find(({ data }) => data.index === current) ?? drawn[0];
    if (!from) return;
    const row = drawn.filter(({ depth }) => depth === from.depth);
    const moves = new Map([
      ["ArrowUp", from.parent],
      ["ArrowDown", drawn.find(({ parent }) => parent === from)],
      ["ArrowLeft", row[row.indexOf(from) - 1]],
      ["ArrowRight", row[row.indexOf(from) + 1]],
      ["Enter", from],
    ]);
    if (!moves.has(event.key)) return;
    event.preventDefault();
    const to = moves.get(event.key) ?? from;
    current = to.data.index;
    if (event.key === "Enter") zoom(to);
    select(canvas)
      .selectAll<SVGGElement, Node>("g.frame")
      .classed("current", ({ data }) => data.index === current)
      .filter(".current")
      .node()
      ?.scrollIntoView({ block: "nearest" });
    point(to.data);
  });
}
