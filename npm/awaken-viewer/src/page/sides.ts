// What two versions, and their differences, are called.

import type { Mark } from "../view/types.js";

export interface Sides {
  /** A word for each, as on a button. */
  short: [string, string];
  long: [string, string];
  marks: Record<Mark, string>;
}

export function sidesOfDiff(old: string, next: string): Sides {
  const marks = { added: "added", removed: "removed", moved: "moved", changed: "changed" };
  return { short: ["Before", "After"], long: [`Before: ${old}`, `After: ${next}`], marks };
}

/** Neither came first, so what only theirs has may well be what ours removed. */
export function sidesOfConflict(ours: string, theirs: string): Sides {
  const marks = { added: "only in theirs", removed: "only in ours", moved: "in another place", changed: "differs" };
  return { short: ["Ours", "Theirs"], long: [ours, theirs], marks };
}
