// What the page and the server say to each other. Each path counts from the page's own address, and each body is JSON.
//
//   GET  job        a Job
//   GET  sources/N  the Source for the Nth of the job's names, read afresh
//   GET  a Source's `url`  its bytes
//   POST preview    Choices, and answers with a Preview. It writes nothing
//   POST finish     Finishing, and answers with Finished
//
// Any status but 200 comes with a Refusal.

import type { Conflict, Diagnostic, Side } from "awaken-toolkit";

export interface Job {
  mode: "look" | "compare" | "merge";
  /** As on the command line: none or one to look at, two to compare, one to merge. */
  names: string[];
}

/** A file, folder, model or revision, as one file that the module reads by itself. */
export interface Source {
  name: string;
  url: string;
  size: number;
  /** Of its bytes. */
  digest: string;
  /** The description of the game's own components, if there is one. */
  components: string | null;
  warnings: Diagnostic[];
}

export interface Choices {
  /** By a conflict's id. */
  take: Record<string, Side>;
}

/** What `awaken resolve` would write with some choices. */
export interface Preview {
  /** It has our side of each conflict that is left. */
  result: Source;
  conflicts: Conflict[];
  settled: (Conflict & { side: Side })[];
  /** What to call each side, as in `ours (main)`. */
  sides: Record<Side, string>;
}

export interface Finishing extends Choices {
  /** Of the result that the person saw. If the choices now give another, nothing is written. */
  digest: string;
}

export interface Finished {
  /** What the command printed: what it wrote, and how to go on. */
  lines: string[];
}

export interface Refusal {
  /** With the remedy. */
  message: string;
}
