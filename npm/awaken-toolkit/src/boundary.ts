// What crosses between JavaScript and a WebAssembly module.

import { usage } from "./error.js";
import type { Diagnostic } from "./generated/results.js";

/** Bytes that are the caller's to keep. It is `Uint8Array<ArrayBuffer>`, in words that every TypeScript reads. */
export type Bytes = ReturnType<Uint8Array["slice"]>;

/** The result of a call, with what it found on the way. */
export type Reply<T> = T & { warnings: Diagnostic[] };

/** Options of which any may also be given as undefined. */
export type Options<T> = { [Key in keyof T]?: T[Key] | undefined };

/** The JSON text of a `T`. */
export type JsonText<T> = string & { readonly value?: T };

export function parse<T>(text: JsonText<T>): T {
  return JSON.parse(text) as T;
}

export function stringify<T>(value: T): JsonText<T> {
  // Each would become null or be left out, and null takes a field away.
  const text: string | undefined = JSON.stringify(value, (_, member: unknown) => {
    if (typeof member === "number" && !Number.isFinite(member)) throw usage(`${member} is not a finite number`);
    if (typeof member === "bigint") throw usage(`${member}n is a BigInt`, "give a number");
    if (kindOf(member) === "Promise") throw usage("a value is a promise", "await it");
    if (member instanceof Map) return Object.fromEntries(member) as unknown;
    if (member instanceof Set || ArrayBuffer.isView(member)) return Array.from(member as Iterable<unknown>);
    return member;
  });
  if (text === undefined) throw usage(`a value is ${typeof value}`);
  return text;
}

/** Unlike `instanceof`, it also knows an object of another frame or of a test runner's sandbox. */
export function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

export function finite(name: string, value: number): number {
  if (!Number.isFinite(value)) throw usage(`\`${name}\` is ${String(value)}, which is not a finite number`);
  return value;
}

/** Refuses a misspelt option, which would otherwise do nothing. Options that cross as JSON are checked there. */
export function checkKeys<T extends object>(options: T, known: readonly (keyof T)[]): T {
  if (kindOf(options) !== "Object") throw usage("the options are not an object");
  for (const key of Object.keys(options)) {
    if (!known.includes(key as keyof T)) throw usage(`there is no option \`${key}\``, `choose from ${known.join(", ")}`);
  }
  return options;
}

/** What a module calls in JavaScript. */
export interface Host {
  panicked(message: string): void;
  compile(source: string): string;
  progress(phase: string, done: number, total: number): void;
}

/** Puts a file's content into a module's memory. */
export interface Filler {
  fill(content: Uint8Array): void;
}

/** Collects what a module writes. Each piece is a view of the module's memory, valid during the call. */
export class Sink {
  readonly files = new Map<string, Bytes>();
  readonly #pieces: Bytes[] = [];
  #length = 0;
  #whole: Bytes | undefined;

  reserve(length: number): void {
    this.#whole = new Uint8Array(length);
  }

  append(piece: Uint8Array): void {
    if (this.#whole) this.#whole.set(piece, this.#length);
    else this.#pieces.push(piece.slice());
    this.#length += piece.length;
  }

  addFile(path: string, content: Uint8Array): void {
    this.files.set(path, content.slice());
  }

  hasMainFile(): boolean {
    return this.#length > 0;
  }

  /** The main file. */
  bytes(): Bytes {
    if (this.#whole) return this.#whole;
    if (this.#pieces.length === 1) return this.#pieces[0]!;
    const bytes = new Uint8Array(this.#length);
    let offset = 0;
    for (const piece of this.#pieces) {
      bytes.set(piece, offset);
      offset += piece.length;
    }
    return bytes;
  }
}

/** Passes the main file on instead of keeping it. The caller's error waits here, since none may unwind a module. */
export class PassingSink extends Sink {
  readonly #write: (piece: Uint8Array) => unknown;
  failure: { error: unknown } | undefined;

  constructor(write: (piece: Uint8Array) => unknown) {
    super();
    this.#write = write;
  }

  override reserve(): void {}

  override append(piece: Uint8Array): void {
    if (this.failure) return;
    try {
      // By the time that an asynchronous write reads the piece, it holds other bytes.
      if (kindOf(this.#write(piece)) === "Promise") throw usage("`write` returned a promise", "write at once, or use `save`");
    } catch (error) {
      this.failure = { error };
    }
  }
}

/** Stored data, whose binary parts `read` writes to the sink under their JSON pointers. */
export function parseStored<T>(read: (spans: Sink) => string): T {
  const spans = new Sink();
  const root: Record<string, unknown> = { "": JSON.parse(read(spans)) };
  for (const [pointer, bytes] of spans.files) {
    const keys = pointer.split("/").map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
    const last = keys.pop() ?? "";
    let holder = root;
    for (const key of keys) holder = holder[key] as Record<string, unknown>;
    holder[last] = bytes;
  }
  return root[""] as T;
}
