// What the page and the server say to each other. Each path counts from the page's own address, and each body is JSON.
//
//   GET  job        a Job
//   GET  sources/N  the Source for the Nth of the job's names, read afresh
//   GET  a Source's `url`  its bytes
//   POST preview    Choices, and answers with a Preview. It writes nothing
//   POST finish     Finishing, and answers with Finished
//
// Any status but 200 comes with a Refusal; 409 means that the files or git are not as the request needs them.
//
// - A POST needs `content-type: application/json`, and `fetch`'s default mode, since in another it sends no Origin.
// - Requests for sources, previews and the finish are answered in turn. One that is aborted before its turn costs nothing.
// - Only the newest eight results keep their bytes, so fetch a `url` at once. Equal bytes have equal urls.
// - The server keeps no choices: each request has them all. After `finish` has answered, the server is gone.
// - The page's code is at the root, and the toolkit's `dist/` under `toolkit/`. Inline scripts and styles are refused.

import type { Conflict, Diagnostic, Limits, Side } from "awaken-toolkit";

export interface Job {
  mode: "look" | "compare" | "merge";
  /** As on the command line: none or one to look at, two to compare, one to merge. */
  names: string[];
  /** For each call of the module, if `--budget` was given. */
  limits?: Limits;
}

/**
 * A file, folder, model or revision, as one file that the module reads by itself. A folder or a model has become a project,
 * whatever its name says. A version that a comparison lacks, as before the project was added, has no bytes, and a warning.
 */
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
  /** By a conflict's id. One whose conflict another choice has made go away is ignored. */
  take: Record<string, Side>;
}

/** What `awaken resolve` would write with some choices. */
export interface Preview {
  /** It has our side of each conflict that is left. */
  result: Source;
  conflicts: Conflict[];
  /** Also by an earlier `awaken resolve`, or by hand. A choice overrules that. */
  settled: (Conflict & { side: Side })[];
  /** What to call each side, as in `ours (main)`. */
  sides: Record<Side, string>;
  /** The edits by hand that the choices take the place of. */
  replacedEdits: { path: string; value: unknown }[];
  /** Of the result and of those edits. */
  digest: string;
}

export interface Finishing extends Choices {
  /** Of the preview that the person saw. If the choices now give another, nothing is written. */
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
