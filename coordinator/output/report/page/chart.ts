// A figure: its title, its drawing, its caption, and the buttons that save it.

import { Handler } from "vega-tooltip";

import theme from "../charts/theme.vl.json";
import { type Chapter, type Chart, type Row, type Spec, hasChapter, recordsOf } from "./document";
import { button, element, prose } from "./dom";
import { drawFlame } from "./flame";
import { addressOf, remember, setting } from "./route";
import { save, saveCsv } from "./saving";
import { svgOf, viewOf } from "./vega";

/** Of a small multiple in charts/, with the gap after it. */
const FACET_WIDTH = 205;
/** If the labels leave a plot less room, the figure scrolls. */
const NARROWEST_PLOT = 160;

/** Its drawing waits until it is in the page, and knows its width. */
export interface Figure {
  node: HTMLElement;
  draw: () => Promise<void>;
}

/** As ChartFiles::AddChart makes it. */
function specOf(chapter: Chapter, chart: Chart, values: Row[]): Spec {
  const spec = structuredClone(chapter.specs[chart.kind] ?? {});
  if (chart.xTitle && spec.encoding?.x) spec.encoding.x.title = chart.xTitle;
  if (chart.yTitle && spec.encoding?.y) spec.encoding.y.title = chart.yTitle;
  return Object.assign(spec, { config: theme, data: { values } });
}

async function drawVega(chapter: Chapter, chart: Chart, canvas: HTMLElement): Promise<void> {
  const values = recordsOf(chapter, chart.columns).map((row, i) => ({
    ...row,
    link: chart.links[i] ?? "",
  }));
  if (values.length === 0) {
    canvas.append(element("p", { className: "note" }, "There is nothing to plot."));
    return;
  }
  const spec = specOf(chapter, chart, values);
  const room = canvas.clientWidth;
  const size = spec.columns && { columns: Math.max(1, Math.floor((room - 40) / FACET_WIDTH)) };
  const view = viewOf({ ...spec, ...size, background: null }, canvas);
  view.tooltip(new Handler({ theme: "dark" }).call);
  view.addEventListener("click", (_, item) => {
    const link = (item?.datum as Row | undefined)?.link;
    if (link && hasChapter(String(link))) location.hash = addressOf(String(link));
  });
  canvas.addEventListener("dispose", () => view.finalize(), { once: true });
  await view.runAsync();
  if (typeof spec.width !== "number") return;
  // The labels take the room that they need, and the plot gets the rest.
  const spare = room - (canvas.querySelector("svg")?.width.baseVal.value ?? room);
  await view.width(Math.max(NARROWEST_PLOT, Math.floor(spec.width + spare))).runAsync();
}

export function figureOf(chapter: Chapter, chart: Chart): Figure {
  const className = chart.links.length ? "canvas linked" : "canvas";
  const canvas = element("div", { className, tabIndex: 0, role: "group", ariaLabel: chart.title });
  const name = chart.title.toLowerCase().includes(chart.label.toLowerCase())
    ? chart.title
    : `${chart.title} ${chart.label}`;
  const saveSvg = async (): Promise<void> => {
    const spec = specOf(chapter, chart, recordsOf(chapter, chart.columns));
    const svg = await svgOf({ ...spec, title: chart.title, description: chart.caption });
    save(chapter, `${name}.svg`, "image/svg+xml", svg);
  };
  const node = element(
    "figure",
    { id: chart.id, className: `card span-${chapter.specs[chart.kind]?.usermeta?.span ?? 6}` },
    element(
      "div",
      { className: "bar" },
      element("h3", {}, chart.title),
      button("SVG", () => void saveSvg()),
      button("CSV", () => {
        saveCsv(chapter, name, chart.columns);
      }),
    ),
    canvas,
    element("figcaption", {}, ...prose(chart.caption)),
  );
  const draw = async (): Promise<void> => {
    if (chart.kind === "flame" || chart.kind === "differential") drawFlame(chapter, chart, canvas);
    else await drawVega(chapter, chart, canvas);
  };
  return { node, draw };
}

/** Lets go of what the figures in `node` hold outside it. */
export function dispose(node: Element): void {
  for (const canvas of node.querySelectorAll(".canvas")) canvas.dispatchEvent(new Event("dispose"));
  document.querySelector("#vg-tooltip-element")?.classList.remove("visible");
}

export function choiceOf(chapter: Chapter, charts: [Chart, ...Chart[]]): Figure {
  const show = (chart: Chart): Figure => {
    const figure = figureOf(chapter, chart);
    const options = charts.map((option) => {
      const choose = button(option.label, () => {
        remember({ figure: option.id, zoom: "" });
        const next = show(option);
        dispose(figure.node);
        figure.node.replaceWith(next.node);
        next.node.querySelector<HTMLElement>("[aria-pressed=true]")?.focus();
        void next.draw();
      });
      choose.ariaPressed = String(option === chart);
      return choose;
    });
    if (charts.length > 1)
      figure.node.firstElementChild?.after(element("div", { className: "choice" }, ...options));
    return figure;
  };
  return show(charts.find((chart) => chart.id === setting("figure")) ?? charts[0]);
}
