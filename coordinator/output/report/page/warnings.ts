// A cell's warnings stand beside its figures, on every page that has one.

import { type Block, warningsOn } from "./document";
import { anchor, element, prose } from "./dom";
import { currentChapter } from "./route";

/** More are folded until the reader asks for them. */
const MOST_SHOWN = 6;

function chaptersShownIn(block: Block): string[] {
  switch (block.type) {
    case "chart":
    case "listing":
      return block.warningsFrom;
    case "choice":
      return block.charts.flatMap(chaptersShownIn);
    case "tiles":
      return block.tiles.map(({ link }) => link.chapter);
    default:
      return [];
  }
}

/** Those that the view has shown above are folded. */
function nodesOf(chapters: string[], shown: Set<string>): HTMLElement[] {
  const warnings = warningsOn(chapters);
  const nodes = warnings.map(({ cell, text }) => {
    const chapter = `cell/${cell}`;
    const about = chapter === currentChapter() ? [] : [" on ", anchor({ text: cell, chapter })];
    const label = element("b", {}, "Warning", ...about, ": ");
    return element("p", { className: "finding doubtful warning" }, label, ...prose(`${text}.`));
  });
  const areNew = warnings.some(({ cell }) => !shown.has(cell));
  if (nodes.length === 0 || (areNew && nodes.length <= MOST_SHOWN)) {
    for (const { cell } of warnings) shown.add(cell);
    return nodes;
  }
  const count = nodes.length === 1 ? "1 warning" : `${nodes.length} warnings`;
  const summary = element("summary", {}, `${count} on these figures`);
  return [element("details", { className: "warnings" }, summary, ...nodes)];
}

/**
 * What follows each of a view's blocks. The warnings of a cell's or a pair's own page follow its
 * answer, which is its first block.
 */
export function warningsAfter(blocks: Block[]): HTMLElement[][] {
  const shown = new Set<string>();
  return blocks.map((block, place) =>
    nodesOf([...(place === 0 ? [currentChapter()] : []), ...chaptersShownIn(block)], shown),
  );
}
