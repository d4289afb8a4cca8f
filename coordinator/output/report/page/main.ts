// Shows the view that the address names.

import { nodeOf } from "./blocks";
import { dispose } from "./chart";
import { type Chapter, readChapter } from "./document";
import { anchor, element, withLinks } from "./dom";
import { addressOf, currentChapter, setting } from "./route";
import { warningsAfter } from "./warnings";
import "./page.css";

const header = document.querySelector("header") ?? document.body;
const main = document.querySelector("main") ?? document.body;

/** Counts the calls of `show`, so that one which is overtaken stops. */
let turn = 0;

function missing(id: string): Chapter {
  return {
    title: "There is no such page",
    subtitle: `This report has nothing called ${id}.`,
    trail: [{ text: "Overview", chapter: "overview" }],
    views: [],
    texts: [],
    specs: {},
  };
}

function showHeader(id: string, chapter: Chapter, chosen: string | undefined): void {
  document.title = `${chapter.title} · hotgrid`;
  const tabs = chapter.views.map((view, i) =>
    element(
      "a",
      {
        href: addressOf(id, { view: i ? view.id : "" }),
        ariaCurrent: view.id === chosen ? "page" : null,
      },
      view.title,
    ),
  );
  header.replaceChildren(
    element(
      "nav",
      { className: "trail", ariaLabel: "Trail" },
      element("b", {}, "hotgrid"),
      ...chapter.trail.map((link) => anchor(link)),
    ),
    element("h1", {}, chapter.title),
    element("p", {}, ...withLinks(chapter.subtitle)),
    element("nav", { className: "tabs", ariaLabel: "Views" }, ...(tabs.length > 1 ? tabs : [])),
  );
}

async function show(): Promise<void> {
  const own = ++turn;
  main.ariaBusy = "true";
  const id = currentChapter();
  const chapter = (await readChapter(id)) ?? missing(id);
  if (own !== turn) return;

  const view = chapter.views.find((one) => one.id === setting("view")) ?? chapter.views[0];
  showHeader(id, chapter, view?.id);
  const blocks = view?.blocks ?? [];
  const warnings = warningsAfter(blocks);
  const parts = blocks.flatMap((block, i) => [nodeOf(chapter, block, i), ...(warnings[i] ?? [])]);
  dispose(main);
  main.replaceChildren(...parts.map((part) => ("node" in part ? part.node : part)));
  for (const part of parts) {
    if (!("draw" in part)) continue;
    // The browser paints and answers between figures.
    await new Promise((resume) => setTimeout(resume));
    if (own !== turn) return;
    await part.draw();
  }
  if (own === turn) main.ariaBusy = "false";
}

function showOrSayWhy(): void {
  show().catch((error: unknown) => {
    main.prepend(
      element(
        "p",
        { className: "finding bad" },
        `This view cannot be shown. The file may be damaged, or the browser too old. ${String(error)}`,
      ),
    );
    throw error;
  });
}

addEventListener("beforeprint", () => {
  for (const folded of main.querySelectorAll("details")) folded.open = true;
});

let width = main.clientWidth;
let resizing: ReturnType<typeof setTimeout> | undefined;
addEventListener("resize", () => {
  clearTimeout(resizing);
  resizing = setTimeout(() => {
    if (width === main.clientWidth) return;
    width = main.clientWidth;
    if (main.querySelector("figure")) showOrSayWhy();
  }, 200);
});
addEventListener("hashchange", () => {
  scrollTo(0, 0);
  showOrSayWhy();
});
showOrSayWhy();
