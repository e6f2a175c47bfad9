// Diff and three-way merge.

import { type Bytes, type Options, type Reply, Sink, parse, stringify } from "./boundary.js";
import type { Changes, Choices, Comparison, Conflicts, Tolerance } from "./generated/results.js";
import { type Source, readSource } from "./given.js";
import { Instance } from "./instance.js";
import { type ReadOptions, copyInto, sizeOf } from "./source.js";

/** What a person did between two versions of a project, folder, scene, content or ship file. */
export async function diff(old: Source, next: Source, options: Options<Tolerance> & ReadOptions = {}): Promise<Reply<Changes>> {
  const [read, text] = split(options);
  const [a, b] = await Promise.all([readSource(old, read, "old"), readSource(next, read, "new")]);
  return parse(await Instance.runInBase(sizeOf(a, b), (wasm) => wasm.diff(copyInto(wasm, a), copyInto(wasm, b), text)));
}

/**
 * `diff` for showing. Its `scenes` say what became of each entity, by the rows of the outlines in `Stage.scenes`. A version that
 * does not exist, as before a file was added, is null.
 */
export async function compare(old: Source | null, next: Source | null, options: Options<Tolerance> & ReadOptions = {}): Promise<Reply<Comparison>> {
  const [read, text] = split(options);
  const [a, b] = await Promise.all([readSource(old === null ? {} : old, read, "old"), readSource(next === null ? {} : next, read, "new")]);
  return parse(await Instance.runInBase(sizeOf(a, b), (wasm) => wasm.compare(copyInto(wasm, a), copyInto(wasm, b), text)));
}

export interface Merged extends Reply<Conflicts> {
  /** The result as one file. It has our side of each conflict that is left. */
  bytes: Bytes;
  /** If ours is a folder, the result as that folder. */
  files?: Map<string, Bytes>;
}

/**
 * Merges what `ours` and `theirs` each did to `base`, which is null if both added the file. It changes none of them.
 * To settle conflicts, merge the same three again with `take` or `prefer`.
 */
export async function merge(
  base: Source | null,
  ours: Source,
  theirs: Source,
  options: Options<Choices> & ReadOptions = {},
): Promise<Merged> {
  const [read, text] = split(options);
  const [a, b, c] = await Promise.all([
    readSource(base === null ? new Uint8Array() : base, read, "base"),
    readSource(ours, read, "ours"),
    readSource(theirs, read, "theirs"),
  ]);
  return Instance.runInBase(sizeOf(a, b, c), (wasm) => {
    const out = new Sink();
    const conflicts = parse(wasm.merge(copyInto(wasm, a), copyInto(wasm, b), copyInto(wasm, c), text, out));
    return { bytes: out.bytes(), ...(out.files.size > 0 && { files: out.files }), ...conflicts };
  });
}

/** The options for reading, and the text of the others. */
function split<T extends ReadOptions>({ components, limits, ...others }: T) {
  return [{ components, limits }, stringify(others) as string] as const;
}
