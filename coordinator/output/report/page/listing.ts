// A table that can be sorted and searched, and that draws no more rows than are asked for. The
// address keeps all that the reader has done to it.

import { type Chapter, type Column, type Listing, hasChapter, textAt } from "./document";
import { anchor, button, element, prose, searchBox, splitPackage, withLinks } from "./dom";
import { remember, setting } from "./route";
import { saveCsv } from "./saving";

const FIRST_ROWS = 30;
const MORE_ROWS = 500;
const SEARCHABLE_FROM = 8;
/** A column with a text as long as this may wrap. */
const LONG_TEXT = 36;
/** The column that opens a row's details. */
const COLUMN_OF_DETAILS = "tests";
/** In the column "finding". */
const NO_FINDING = new Set(["within noise", "untested"]);

class ListingView {
  private readonly all: number[];
  private readonly body = element("tbody", {});
  private readonly headers: HTMLElement[];
  private readonly classes: string[];
  private readonly more = button("", () => {
    this.limit += MORE_ROWS;
    this.update();
  });
  private readonly search: HTMLInputElement;
  /** A column's number from 1, negative if it falls. 0 leaves the rows as they came. */
  private sorting: number;
  private limit: number;
  private readonly opened: Set<number>;

  /** `place` tells it from the view's other tables in the address. */
  constructor(
    private readonly chapter: Chapter,
    private readonly listing: Listing,
    private readonly place: number,
  ) {
    this.search = searchBox("Search", setting(`find${place}`), () => {
      this.update();
    });
    this.sorting = Number(setting(`sort${place}`)) || 0;
    this.limit = Math.max(Number(setting(`rows${place}`)) || 0, FIRST_ROWS);
    this.opened = new Set(setting(`open${place}`).split(".").filter(Boolean).map(Number));
    this.all = [...(listing.columns[0]?.shown ?? []).keys()];
    this.classes = listing.columns.map((column) => {
      if (column.numbers) return "number";
      const wraps =
        column.name !== "cell" &&
        this.all.some((row) => this.text(column, row).length >= LONG_TEXT);
      return wraps ? "long" : "";
    });
    this.headers = listing.columns.map((column, i) => {
      const sort = button(column.name, () => {
        this.sortBy(column, i);
      });
      return element(
        "th",
        { scope: "col", className: this.classes[i] ?? "" },
        this.all.length > 1 ? sort : column.name,
      );
    });
    this.fill();
  }

  node(): HTMLElement {
    const { title, notes, columns, details } = this.listing;
    const csv = button("CSV", () => {
      saveCsv(this.chapter, title, columns);
    });
    const table = element(
      "table",
      { ariaLabel: title },
      element("thead", {}, element("tr", {}, ...this.headers)),
      this.body,
    );
    this.more.className = "more";
    return element(
      "section",
      { className: "card" },
      element(
        "div",
        { className: "bar" },
        element("h3", {}, title),
        (this.all.length >= SEARCHABLE_FROM || details.length > 0) && this.search,
        csv,
      ),
      element("div", { className: "scroller", tabIndex: 0 }, table),
      this.more,
      ...notes.map((note) => element("p", { className: "note" }, ...prose(note))),
    );
  }

  private text(column: Column, row: number): string {
    return textAt(this.chapter, column.shown?.[row]) ?? "";
  }

  /** Numbers fall at the first click, and texts rise. */
  private sortBy(column: Column, index: number): void {
    const first = (column.numbers ?? column.order) ? -(index + 1) : index + 1;
    this.sorting = this.sorting === first ? -first : first;
    this.update();
  }

  /** Rows that lack a value come last, in either direction. */
  private sorted(rows: number[]): number[] {
    const column = this.listing.columns[Math.abs(this.sorting) - 1];
    if (!column) return rows;
    const { compare } = new Intl.Collator("en", { numeric: true });
    const sign = Math.sign(this.sorting);
    const numbers = column.numbers ?? column.order;
    const lacks = (row: number): boolean =>
      numbers ? numbers[row] == null : !textAt(this.chapter, column.texts?.[row]);
    const difference = (a: number, b: number): number =>
      numbers
        ? (numbers[a] ?? 0) - (numbers[b] ?? 0)
        : compare(this.text(column, a), this.text(column, b));
    return [...rows].sort((a, b) => Number(lacks(a)) - Number(lacks(b)) || sign * difference(a, b));
  }

  /** A row is found by its details too, so a test finds the methods that it calls. */
  private isFound(row: number, term: string): boolean {
    const ids = [
      ...this.listing.columns.flatMap(({ texts, shown }) => [texts?.[row], shown?.[row]]),
      ...(this.listing.details[row]?.texts ?? []),
    ];
    return ids.some((id) => textAt(this.chapter, id)?.toLowerCase().includes(term));
  }

  private noteInAddress(): void {
    remember({
      [`find${this.place}`]: this.search.value,
      [`sort${this.place}`]: this.sorting ? String(this.sorting) : "",
      [`rows${this.place}`]: this.limit > FIRST_ROWS ? String(this.limit) : "",
      [`open${this.place}`]: [...this.opened].join("."),
    });
  }

  private update(): void {
    this.noteInAddress();
    this.fill();
  }

  private fill(): void {
    for (const [i, header] of this.headers.entries()) {
      const direction = this.sorting < 0 ? "descending" : "ascending";
      header.ariaSort = i + 1 === Math.abs(this.sorting) ? direction : null;
    }
    const term = this.search.value.toLowerCase();
    const found = this.sorted(this.all.filter((row) => !term || this.isFound(row, term)));
    this.body.replaceChildren(
      ...found
        .slice(0, this.limit)
        .flatMap((row) => [this.line(row), ...(this.opened.has(row) ? [this.detailsOf(row)] : [])]),
    );
    if (found.length === 0) this.body.append(this.wideLine("No row has that."));
    this.more.hidden = found.length <= this.limit;
    this.more.textContent = `Show more (${this.limit} of ${found.length} rows)`;
  }

  private wideLine(content: Node | string): HTMLElement {
    return element(
      "tr",
      { className: "details" },
      element("td", { colSpan: this.headers.length }, content),
    );
  }

  private line(row: number): HTMLElement {
    const { columns, links, details } = this.listing;
    const line = element("tr", {});
    for (const [i, column] of columns.entries()) {
      const text = this.text(column, row);
      if (column.name === "finding") line.className = NO_FINDING.has(text) ? "noise" : "found";
      const chapter = links[row];
      const cell = line.appendChild(element("td", { className: this.classes[i] ?? "" }));
      if (i === 0 && chapter && hasChapter(chapter)) {
        cell.append(anchor({ text, chapter }));
      } else if (column.name === COLUMN_OF_DETAILS && details[row]?.texts.length) {
        cell.append(this.unfolder(text, row, line));
      } else if (column.name === "method" || column.name === "test") {
        const [prefix, rest] = splitPackage(text);
        cell.append(element("span", { className: "package" }, prefix), element("wbr", {}), rest);
      } else {
        cell.append(...withLinks(text));
      }
    }
    return line;
  }

  private unfolder(text: string, row: number, line: HTMLElement): HTMLElement {
    const toggle = button(text, () => {
      if (this.opened.delete(row)) {
        line.nextElementSibling?.remove();
      } else {
        this.opened.add(row);
        line.after(this.detailsOf(row));
      }
      toggle.ariaExpanded = String(this.opened.has(row));
      this.noteInAddress();
    });
    toggle.ariaExpanded = String(this.opened.has(row));
    return toggle;
  }

  /** A click on a test searches for it, which leaves the methods that it calls. */
  private detailsOf(row: number): HTMLElement {
    const { texts = [], notes = [] } = this.listing.details[row] ?? {};
    const items = texts.map((id, i) => {
      const test = textAt(this.chapter, id) ?? "";
      const find = button(test, () => {
        this.search.value = test;
        this.opened.clear();
        this.update();
        this.search.focus();
      });
      return element("li", {}, element("span", {}, textAt(this.chapter, notes[i]) ?? ""), find);
    });
    return this.wideLine(element("ul", {}, ...items));
  }
}

export function listingOf(chapter: Chapter, listing: Listing, place: number): HTMLElement {
  return new ListingView(chapter, listing, place).node();
}
