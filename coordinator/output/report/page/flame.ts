// A flame graph with zoom and search. charts/flame.vl.json and differential.vl.json draw the same
// for paper.

import flamegraph, { type FlameNode } from "d3-flame-graph";
import { select } from "d3-selection";

import { type Chapter, type Chart, recordsOf } from "./document";
import { button, element, searchBox, splitPackage } from "./dom";
import { listenToKeys } from "./flame_keys";
import { type Frame, matches, search, treeOf } from "./frames";
import { remember, setting } from "./route";
import { percent, weightInWords } from "./units";

/** As in analysis/flame.h, but of the frame that is zoomed to. */
const LEAST_DRAWN_SHARE = 0.005;

const MATCHED = "#d17fca";
const NEUTRAL = "#e4e4e4";
/** Both sets of colours differ in lightness, so they read in grey too. */
const FINDINGS = new Map([
  ["rose", "#e8772e"],
  ["fell", "#8fc3ea"],
  ["within noise", "#efefef"],
]);
const CODES = new Map([
  ["the project", "#f2a33a"],
  ["other Java code", "#b3d7f2"],
  ["native code", "#4c9f82"],
]);

function colourOf({ change, code }: Frame): string {
  return (change ? FINDINGS.get(change.finding) : CODES.get(code)) ?? NEUTRAL;
}

/** Says in signs what the colour says, for those who do not see it. */
function trendOf({ first, second, finding }: NonNullable<Frame["change"]>): string {
  const part = Math.max(-99, Math.round((100 * (second - first)) / first));
  const size = first === 0 ? "new" : second === 0 ? "gone" : `${Math.abs(part)}%`;
  if (finding === "within noise") return "≈";
  return `${finding === "rose" ? "▲" : "▼"} ${size}`;
}

function legendOf(colours: Iterable<[string, string]>): HTMLElement {
  const entries = [...colours].map(([name, colour]) => {
    const entry = element("span", {}, name);
    entry.style.setProperty("--swatch", colour);
    return entry;
  });
  return element("div", { className: "legend" }, ...entries);
}

export function drawFlame(chapter: Chapter, chart: Chart, canvas: HTMLElement): void {
  const rows = recordsOf(chapter, chart.columns);
  const root = treeOf(rows);
  const share = (weight: number): string => percent(weight / root.value);
  const weight = (amount: number): string => weightInWords(amount, chart.xTitle);
  const describe = ({ fullName, label, value, self, change }: Frame): string => {
    const name = splitPackage(fullName)[0] + label;
    const size = `${weight(value)} with all below it, which is ${share(value)} of this graph`;
    if (!change) return `${name}: ${size}; ${share(self)} ends here`;
    const show = chart.yTitle === "share" ? percent : weight;
    return `${name}: ${size}; its ${chart.yTitle} went from ${show(change.first)} to ${show(change.second)} (${change.finding})`;
  };
  const nameOf = ({ change, value, label }: Frame): string =>
    `${change ? trendOf(change) : share(value)} ${label}`;

  let term = setting("search");
  const graph = element("div", {});
  const found = element("output", {});
  const pointed = element(
    "p",
    { className: "pointed", ariaLive: "polite" },
    "Click a frame to zoom in, and one above it to zoom out. Or use the arrow keys and Enter.",
  );
  const width = canvas.clientWidth;
  const flame = flamegraph<Frame>()
    .width(width)
    .cellHeight(20)
    .inverted(true)
    .resetHeightOnZoom(true)
    .transitionDuration(0)
    .minFrameSize(width * (LEAST_DRAWN_SHARE - 1e-12))
    .getName(({ data }) => nameOf(data))
    .setLabelHandler(({ data }) => describe(data))
    .setColorMapper(({ data }) =>
      !term ? colourOf(data) : matches(data, term) ? MATCHED : NEUTRAL,
    )
    // The library would take the term for a regular expression.
    .setSearchMatch(() => false)
    .onHover(({ data }) => (pointed.textContent = describe(data)))
    .onClick(({ data }) => {
      pointed.textContent = describe(data);
      remember({ zoom: data.index ? String(data.index) : "" });
    });
  const find = (): void => {
    const { matched, unsearched } = search(root, term);
    const exact = share(matched) === share(matched + unsearched);
    found.textContent = term && `Matched: ${exact ? "" : "at least "}${share(matched)}`;
    found.title = exact
      ? ""
      : `A further ${share(unsearched)} is in branches too small for this file to keep.`;
    flame.search(term);
  };

  const colours: Iterable<[string, string]> = root.change
    ? FINDINGS
    : [...CODES].filter(([code]) => rows.some((row) => row.code === code));
  const box = searchBox("Search frames", term, (typed) => {
    term = typed;
    remember({ search: term });
    find();
  });
  const reset = button("Reset zoom", () => {
    flame.resetZoom();
  });
  canvas.append(
    element("div", { className: "tools" }, box, found, legendOf(colours), reset),
    pointed,
    graph,
  );
  flame(select(graph).datum(root));
  listenToKeys(
    canvas,
    (frame) => (pointed.textContent = describe(frame)),
    (node) => {
      flame.zoomTo(node);
    },
  );
  // A printed page is narrower, so the drawing must be able to shrink.
  const svg = graph.querySelector("svg");
  const fitToPaper = (): void => {
    svg?.setAttribute("viewBox", `0 0 ${width} ${svg.getAttribute("height") ?? 0}`);
  };
  if (svg) new MutationObserver(fitToPaper).observe(svg, { attributeFilter: ["height"] });
  fitToPaper();

  const zoom = Number(setting("zoom"));
  const tree = select<HTMLElement, FlameNode<Frame>>(graph).datum();
  const target = zoom > 0 && tree.descendants().find(({ data }) => data.index === zoom);
  if (target) flame.zoomTo(target);
  if (term) find();
}
