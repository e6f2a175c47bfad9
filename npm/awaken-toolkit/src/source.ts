// Files as callers have them, and copying them into an instance.

import { type Filler, kindOf, stringify } from "./boundary.js";
import { errorOf, usage } from "./error.js";
import type { Limits } from "./generated/results.js";
import type { Exports } from "./loading.js";

/** The content of one file. A Node `Buffer` and a `File` are such. */
export type Content = ArrayBuffer | ArrayBufferView | Blob;

/** A file that is read straight into the module, so that the caller need not hold it. */
export interface FileReading {
  /** Its length in bytes. */
  size: number;
  /** Reads from `position` on into the start of `into`, at once, and returns how many bytes it read. */
  read(into: Uint8Array, position: number): number;
}

/** Files by their paths, or the `File`s of an `<input>`. A string is a file's text. */
export type Files =
  | ReadonlyMap<string, Content | string>
  | Readonly<Record<string, Content | string>>
  | Iterable<File>;

/** How to read a file or folder. */
export interface ReadOptions {
  /** The content of an `awaken.components.json`, which describes your own components. A folder's own is read anyway. */
  components?: Content | string | undefined;
  /** In place of the defaults. */
  limits?: Limits | undefined;
}

/** How to read a file or folder, and what to call it. */
export interface OpenOptions extends ReadOptions {
  /** What errors call it. A model's scene and assets are named after it. By default it is a `File`'s own name. */
  name?: string | undefined;
}

/** @internal A file or a map of files, with all that is needed to read it. */
export interface Input {
  name: string;
  file?: Uint8Array | FileReading | undefined;
  files?: Map<string, Uint8Array> | undefined;
  /** The file of the map that is meant. Without it, the map is a project folder. */
  main?: string | undefined;
  components: Uint8Array | undefined;
  limits: Limits | undefined;
}

/** @internal */
export async function readInput(given: Content | Files | FileReading, options: OpenOptions, defaultName: string): Promise<Input> {
  let content;
  if (isContent(given)) content = { file: await readContent(given) };
  else if (isReading(given)) content = { file: given };
  else content = { files: await readFiles(given) };
  const name = options.name ?? (isFile(given) ? given.name : defaultName);
  return { name, ...content, components: await readComponents(options), limits: options.limits && { ...options.limits } };
}

/** @internal It is a copy, since a project keeps it. */
export async function readComponents({ components }: ReadOptions): Promise<Uint8Array | undefined> {
  return components === undefined ? undefined : (await readContent(components)).slice();
}

/** @internal */
export async function readFiles(files: Files | File): Promise<Map<string, Uint8Array>> {
  const read = new Map<string, Uint8Array>();
  for (const entry of entriesOf(files)) {
    const pair: unknown = isFile(entry) ? [entry.webkitRelativePath || entry.name, entry] : entry;
    if (!Array.isArray(pair) || typeof pair[0] !== "string") throw unusable(files);
    if (read.has(pair[0])) throw usage(`two files have the path ${JSON.stringify(pair[0])}`, "leave one out");
    read.set(pair[0], await readContent(pair[1] as Content | string));
  }
  return read;
}

function entriesOf(files: unknown): Iterable<unknown> {
  if (isFile(files)) return [files];
  if (isContent(files)) throw usage("these bytes have no name", 'give them as in { "crate.glb": bytes }');
  if (typeof files === "object" && files !== null && Symbol.iterator in files) return files as Iterable<unknown>;
  if (kindOf(files) === "Object") return Object.entries(files as object);
  throw unusable(files);
}

async function readContent(content: Content | string): Promise<Uint8Array> {
  if (typeof content === "string") return new TextEncoder().encode(content);
  if (!isContent(content)) throw unusable(content);
  try {
    if (ArrayBuffer.isView(content)) return new Uint8Array(content.buffer, content.byteOffset, content.byteLength);
    return new Uint8Array("size" in content ? await content.arrayBuffer() : content);
  } catch (cause) {
    throw unreadable(cause);
  }
}

function isContent(value: unknown): value is Content {
  return ArrayBuffer.isView(value) || ["ArrayBuffer", "SharedArrayBuffer", "Blob", "File"].includes(kindOf(value));
}

function isReading(value: unknown): value is FileReading {
  const { size, read } = (value ?? {}) as Partial<FileReading>;
  return Number.isInteger(size) && typeof read === "function";
}

function isFile(value: unknown): value is File {
  return kindOf(value) === "File";
}

function unreadable(cause: unknown): Error {
  return errorOf("io", `a file's content cannot be read (${String(cause)})`, "give it afresh", { cause });
}

const REMEDIES: Record<string, string> = {
  String: "give the file's content, not its path",
  Promise: "await it",
  Response: "give its `blob()`",
};

function unusable(value: unknown): Error {
  const kind = kindOf(value);
  return usage(`a value of the type ${kind} is no file`, REMEDIES[kind] ?? "give bytes, or a Map from paths to bytes");
}

/** @internal */
export function sizeOf(...inputs: Input[]): number {
  let bytes = 0;
  for (const { file, files } of inputs) {
    bytes += (isReading(file) ? file.size : file?.length) ?? 0;
    for (const content of files?.values() ?? []) bytes += content.length;
  }
  return bytes;
}

/** @internal The call that it is given to frees it. */
export function copyInto({ Source }: Pick<Exports<"base">, "Source">, input: Input) {
  const source = new Source(input.name, input.main, stringify(input.limits ?? {}));
  if (input.components) source.setComponents(input.components);
  if (isReading(input.file)) fillFrom(input.file, (size, filler) => source.fillFile(size, filler));
  else if (input.file) source.setFile(input.file);
  for (const [path, content] of input.files ?? []) source.addFile(path, content);
  return source;
}

/** The caller's error waits until the module has returned, since none may unwind it. */
function fillFrom(file: FileReading, give: (size: number, filler: Filler) => void): void {
  let failure: Error | undefined;
  const fill = (content: Uint8Array) => {
    try {
      for (let position = 0; position < content.length; ) {
        const count = file.read(content.subarray(position), position);
        if (!(count > 0)) throw new Error(`it ends after ${position} of ${file.size} bytes`);
        position += count;
      }
    } catch (cause) {
      failure = unreadable(cause);
    }
  };
  give(file.size, { fill });
  if (failure) throw failure;
}
