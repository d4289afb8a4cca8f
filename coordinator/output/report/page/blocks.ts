// Turns each kind of block into elements.

import { type Figure, choiceOf, figureOf } from "./chart";
import type { Block, Chapter, Finding, Link, Tiles } from "./document";
import { anchor, button, element, prose, splitPackage } from "./dom";
import { listingOf } from "./listing";

const FIRST_LINKS = 4;

function linksOf(links: Link[]): HTMLElement {
  const nodes: HTMLElement[] = links.map((link) => anchor(link));
  if (nodes.length > FIRST_LINKS + 1) {
    const rest = nodes.splice(FIRST_LINKS);
    const more = button(`${rest.length} more`, () => {
      more.replaceWith(...rest);
    });
    nodes.push(more);
  }
  return element("div", { className: "links" }, ...nodes);
}

function findingOf({ tone, text, advice, links }: Finding): HTMLElement {
  const lead = element(advice || links.length ? "strong" : "span", {}, ...prose(text));
  const sentences = element("p", {}, lead, " ", ...prose(advice));
  return element(
    "div",
    { className: `finding ${tone}` },
    sentences,
    links.length > 0 && linksOf(links),
  );
}

function tilesOf({ tiles }: Tiles): HTMLElement {
  const nodes = tiles.map(({ link, tone, state, detail, method, share }) => {
    const tile = anchor(link, `tile ${tone}`);
    tile.append(element("strong", {}, state), element("small", {}, detail));
    if (method)
      tile.append(element("span", { title: method }, `${share} ${splitPackage(method)[1]}`));
    return tile;
  });
  return element("section", { className: "tiles" }, ...nodes);
}

export function nodeOf(chapter: Chapter, block: Block, place: number): HTMLElement | Figure {
  switch (block.type) {
    case "heading":
      return block.chapter
        ? element("h3", {}, anchor(block))
        : element(
            "hgroup",
            {},
            element("h2", {}, block.text),
            element("p", { className: "note" }, block.note),
          );
    case "headlines":
      return element(
        "dl",
        { className: "headlines" },
        ...block.items.map(({ value, label }) =>
          element("div", {}, element("dt", {}, label), element("dd", {}, value)),
        ),
      );
    case "finding":
      return findingOf(block);
    case "tiles":
      return tilesOf(block);
    case "listing":
      return listingOf(chapter, block, place);
    case "chart":
      return figureOf(chapter, block);
    case "choice":
      return choiceOf(chapter, block.charts);
  }
}
