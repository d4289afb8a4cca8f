// The tree of a flame graph, and searching it.

import type { Row } from "./document";

export interface Frame {
  /** Its row in the chart's data. */
  index: number;
  fullName: string;
  /** Without its package, and in Java's spelling. */
  label: string;
  code: string;
  /** With all below it. */
  value: number;
  self: number;
  children: Frame[];
  /** Of a differential graph. */
  change?: { first: number; second: number; finding: string };
}

/** Each row comes before its children. The first is the root. */
export function treeOf(rows: Row[]): Frame {
  const path: Frame[] = [];
  for (const [index, row] of rows.entries()) {
    const frame: Frame = {
      index,
      fullName: String(row.frame),
      label: String(row.label),
      code: String(row.code),
      value: Number(row.weight),
      self: Number(row.self),
      children: [],
      ...("first" in row && {
        change: {
          first: Number(row.first),
          second: Number(row.second),
          finding: String(row.finding),
        },
      }),
    };
    path.length = Number(row.depth);
    path.at(-1)?.children.push(frame);
    path.push(frame);
  }
  if (!path[0]) throw new Error("a flame graph has no root");
  return path[0];
}

export function matches(frame: Frame, term: string): boolean {
  return (
    term !== "" &&
    frame.index > 0 &&
    [frame.fullName, frame.label].some((name) => name.toLowerCase().includes(term.toLowerCase()))
  );
}

/**
 * The weight of the stacks that have a matching frame, each counted once; and that of the others
 * whose ends the file does not keep, so that they might match too.
 */
export function search(root: Frame, term: string): { matched: number; unsearched: number } {
  let matched = 0;
  let unsearched = 0;
  const open = [root];
  for (let frame = open.pop(); frame; frame = open.pop()) {
    if (matches(frame, term)) {
      matched += frame.value;
      continue;
    }
    unsearched += frame.children.reduce(
      (rest, child) => rest - child.value,
      frame.value - frame.self,
    );
    for (const child of frame.children) open.push(child);
  }
  return { matched, unsearched };
}
