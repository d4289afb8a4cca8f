// Types for imports that bring none.

declare module "*.css";

declare module "d3-flame-graph" {
  import type { Selection } from "d3-selection";

  export interface FlameNode<Data> {
    data: Data;
    parent: FlameNode<Data> | null;
    depth: number;
    /** Its left edge, as a fraction of the width. */
    x0: number;
    descendants(): FlameNode<Data>[];
  }

  /** Each datum needs a `value` that includes its children's, and `children`. */
  interface FlameGraph<Data> {
    (selection: Selection<HTMLDivElement, Data, null, undefined>): void;
    width(pixels: number): this;
    cellHeight(pixels: number): this;
    minFrameSize(pixels: number): this;
    inverted(rootOnTop: boolean): this;
    resetHeightOnZoom(reset: boolean): this;
    transitionDuration(milliseconds: number): this;
    setLabelHandler(label: (node: FlameNode<Data>) => string): this;
    setColorMapper(colour: (node: FlameNode<Data>) => string): this;
    setSearchMatch(matches: (node: FlameNode<Data>) => boolean): this;
    getName(name: (node: FlameNode<Data>) => string): this;
    onHover(handle: (node: FlameNode<Data>) => unknown): this;
    onClick(handle: (node: FlameNode<Data>) => unknown): this;
    search(term: string): void;
    zoomTo(node: FlameNode<Data>): void;
    resetZoom(): void;
  }

  export default function flamegraph<Data>(): FlameGraph<Data>;
}
