// Which version is drawn where.

import type { Mode } from "./types.js";
import type { Version } from "./version.js";

/** In CSS pixels, from the top left. */
export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Pane extends Rect {
  /** What a click on nothing is reported for. */
  index: 0 | 1;
  solid: Version | null;
  /** The older version, where it shows through the newer. */
  ghosts: Version | null;
  /** `paint` colours what has a mark, and lets the rest recede. */
  marks: "none" | "outline" | "paint";
}

/** `columns` has the older version on the left, and `rows` on top. */
export type Split = "columns" | "rows";

export function splitOf(width: number, height: number): Split {
  return height > width ? "rows" : "columns";
}

/** All the panes have one size. */
export function panesOf(versions: (Version | null)[], mode: Mode, width: number, height: number): Pane[] {
  const whole = { x: 0, y: 0, width, height };
  const marks = versions.length === 2 ? "outline" : "none";
  const pane = (index: 0 | 1, rect: Rect): Pane => ({ ...rect, index, solid: versions[index] ?? null, ghosts: null, marks });
  if (versions.length < 2 || mode === "before") return [pane(0, whole)];
  if (mode === "after") return [pane(1, whole)];
  if (mode === "changes") return [{ ...pane(1, whole), ghosts: versions[0] ?? null, marks: "paint" }];

  const isRows = splitOf(width, height) === "rows";
  const half = isRows ? { ...whole, height: Math.ceil(height / 2) } : { ...whole, width: Math.ceil(width / 2) };
  return [pane(0, half), pane(1, isRows ? { ...half, y: half.height } : { ...half, x: half.width })];
}

export function versionsIn(pane: Pane): Version[] {
  return [pane.solid, pane.ghosts].filter((version) => version !== null);
}
