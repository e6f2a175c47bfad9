// Fetching and compiling each WebAssembly module, once and only when a call needs it.

import { checkKeys } from "./boundary.js";
import { errorOf } from "./error.js";

// Bundlers follow these only as they are written here, with literal paths.
const SCRIPTS = {
  base: () => import("./wasm/base.js"),
  edit: () => import("./wasm/edit.js"),
  convert: () => import("./wasm/convert.js"),
  ship: () => import("./wasm/ship.js"),
};

/** @internal */
export const URLS = {
  base: () => new URL("./wasm/base.wasm", import.meta.url),
  edit: () => new URL("./wasm/edit.wasm", import.meta.url),
  convert: () => new URL("./wasm/convert.wasm", import.meta.url),
  ship: () => new URL("./wasm/ship.wasm", import.meta.url),
};

/** `base` opens, saves, diffs and merges; `edit` edits, inspects and draws; `ship` has the compiler. */
export type ModuleName = "base" | "edit" | "convert" | "ship";

/** @internal */
export type Exports<Name extends ModuleName> = ReturnType<Awaited<ReturnType<(typeof SCRIPTS)[Name]>>["default"]>;

/** Gives the content of the file `awaken-toolkit/wasm/NAME.wasm`. */
export type Loader = (name: ModuleName) => Promise<Uint8Array | ArrayBuffer>;

const loaded = new Map<ModuleName, Promise<unknown>>();

let loader: Loader = async (name) => {
  const response = await fetch(URLS[name]());
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  return response.arrayBuffer();
};

/** How far one phase of a call has come. */
export interface Progress {
  /** For people, as in `Comparing entities`. */
  phase: string;
  done: number;
  /** It is 0 if the phase is not counted in items. */
  total: number;
}

export interface Configuration {
  /** Where the modules come from, for an app that keeps them elsewhere than beside the package's code. */
  load?: Loader | undefined;
  /** It is called in the middle of a call, so it must not call this package. In a worker, it can post a message. */
  onProgress?: ((progress: Progress) => void) | undefined;
}

let listener: Configuration["onProgress"];

/** Changes the settings that are given, for every later call. */
export function configure(options: Configuration): void {
  if ("onProgress" in checkKeys(options, ["load", "onProgress"])) listener = options.onProgress;
  if (!options.load) return;
  loader = options.load;
  // One that the old loader is still asked for may fail.
  loaded.clear();
}

/** @internal No error may unwind a module, so the listener's becomes an unhandled rejection. */
export function progress(phase: string, done: number, total: number): void {
  try {
    listener?.({ phase, done, total });
  } catch (error) {
    void Promise.reject(error);
  }
}

/** @internal */
export interface Loaded<Name extends ModuleName> {
  code: WebAssembly.Module;
  /** Makes the JavaScript side of one more instance. */
  createExports: () => Exports<Name>;
}

/** @internal */
export function load<Name extends ModuleName>(name: Name): Promise<Loaded<Name>> {
  const loading = loaded.get(name) ?? fetchAndCompile(name);
  loaded.set(name, loading);
  return loading as Promise<Loaded<Name>>;
}

async function fetchAndCompile(name: ModuleName): Promise<unknown> {
  const compile = async () => WebAssembly.compile((await loader(name)) as BufferSource);
  try {
    const [code, { default: createExports }] = await Promise.all([compile(), SCRIPTS[name]()]);
    return { code, createExports };
  } catch (cause) {
    // The next call tries again.
    loaded.delete(name);
    const remedy = "serve that file beside the code, or say where it is with `configure`; the README has a setting for Vite";
    throw errorOf("io", `cannot load ${name}.wasm (${String(cause)})`, remedy, { cause });
  }
}
