// Gives the user a file.

import { type Chapter, type Column, type Value, rowsOf } from "./document";

export function save(chapter: Chapter, name: string, type: string, content: string): void {
  const link = document.createElement("a");
  link.download = `${chapter.title} ${name}`.toLowerCase().replace(/[^\p{L}\p{N}.]+/gu, "-");
  link.href = URL.createObjectURL(new Blob([content], { type }));
  link.click();
  setTimeout(() => {
    URL.revokeObjectURL(link.href);
  }, 60_000);
}

/** As CsvField in tables/table.h: text that a spreadsheet would take for a formula is guarded. */
function csvField(value: Value): string {
  if (typeof value !== "string") return String(value ?? "");
  const text = /^[=+\-@\t\r]/.test(value) ? `'${value}` : value;
  return /[,"\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function saveCsv(chapter: Chapter, name: string, columns: Column[]): void {
  const lines = [columns.map((column) => column.name), ...rowsOf(chapter, columns)];
  save(
    chapter,
    `${name}.csv`,
    "text/csv",
    lines.map((line) => `${line.map(csvField).join(",")}\n`).join(""),
  );
}
