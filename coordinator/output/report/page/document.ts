// What ../html.cc makes of ../document.h, which says what each part means.

export type Tone = "plain" | "good" | "doubtful" | "bad";

export interface Link {
  text: string;
  chapter: string;
}

/** It has either `numbers` or `texts`, as files have them. */
export interface Column {
  name: string;
  numbers?: (number | null)[];
  /** Into the chapter's texts. */
  texts?: (number | null)[];
  /** Of a listing: what people see, in the chapter's texts too. */
  shown?: number[];
  /** What to sort by, if the texts are of numbers. */
  order?: (number | null)[];
}

export interface Finding {
  type: "finding";
  tone: Tone;
  text: string;
  advice: string;
  links: Link[];
}

export interface Tiles {
  type: "tiles";
  tiles: { link: Link; tone: Tone; state: string; detail: string; method: string; share: string }[];
}

export interface Listing {
  type: "listing";
  title: string;
  notes: string[];
  columns: Column[];
  links: string[];
  warningsFrom: string[];
  details: { texts: number[]; notes: number[] }[];
}

export interface Chart {
  type: "chart";
  id: string;
  kind: string;
  title: string;
  label: string;
  caption: string;
  xTitle: string;
  yTitle: string;
  links: string[];
  warningsFrom: string[];
  columns: Column[];
}

export type Block =
  | { type: "heading"; text: string; chapter: string; note: string }
  | { type: "headlines"; items: { value: string; label: string }[] }
  | { type: "choice"; charts: [Chart, ...Chart[]] }
  | Finding
  | Tiles
  | Listing
  | Chart;

/** What the page reads or changes of a Vega-Lite spec. */
export interface Spec {
  width?: number | object;
  columns?: number;
  encoding?: Partial<Record<"x" | "y", { title?: string }>>;
  /** `span` is how many sixths of a wide page it takes. */
  usermeta?: { span?: number };
}

export interface Chapter {
  title: string;
  subtitle: string;
  trail: Link[];
  views: { id: string; title: string; blocks: Block[] }[];
  texts: string[];
  specs: Record<string, Spec>;
}

export type Value = string | number | null;
export type Row = Record<string, Value>;

export function textAt(chapter: Chapter, id: number | null | undefined): string | null {
  return id == null ? null : (chapter.texts[id] ?? null);
}

/** Numbers are at full precision. */
export function rowsOf(chapter: Chapter, columns: Column[]): Value[][] {
  const first = columns[0];
  return (first?.numbers ?? first?.texts ?? []).map((_, row) =>
    columns.map(({ numbers, texts }) =>
      numbers ? (numbers[row] ?? null) : textAt(chapter, texts?.[row]),
    ),
  );
}

export function recordsOf(chapter: Chapter, columns: Column[]): Row[] {
  return rowsOf(chapter, columns).map((row) =>
    Object.fromEntries(columns.map(({ name }, i) => [name, row[i] ?? null])),
  );
}

async function unpack(index: number): Promise<unknown> {
  const element = document.querySelectorAll('script[type="application/x-hotgrid"]')[index];
  const bytes = Uint8Array.from(atob(element?.textContent ?? ""), (byte) => byte.charCodeAt(0));
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")),
  ).json();
}

/** The first element. The others are the chapters, in the order of `ids`. */
interface Contents {
  ids: string[];
  warnings: Record<string, string[]>;
}

const places = new Map<string, number>();
let warnings = new Map<string, string[]>();

export async function readChapter(id: string): Promise<Chapter | undefined> {
  if (places.size === 0) {
    const contents = (await unpack(0)) as Contents;
    for (const [i, known] of contents.ids.entries()) places.set(known, i + 1);
    warnings = new Map(Object.entries(contents.warnings));
  }
  const place = places.get(id);
  return place === undefined ? undefined : ((await unpack(place)) as Chapter);
}

/** This and the next must come after a `readChapter`. */
export function hasChapter(id: string): boolean {
  return places.has(id);
}

/** Those of the cells that these chapters are about. */
export function warningsOn(chapters: string[]): { cell: string; text: string }[] {
  const cells = chapters.flatMap(
    (id) => (/^pair\/(.*)\/against\/(.*)$/s.exec(id) ?? /^cell\/(.*)$/s.exec(id))?.slice(1) ?? [],
  );
  return [...new Set(cells)].flatMap((cell) =>
    (warnings.get(`cell/${cell}`) ?? []).map((text) => ({ cell, text })),
  );
}
