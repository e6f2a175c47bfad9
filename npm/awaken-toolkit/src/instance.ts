// Running a module.
//
// An instance's memory never shrinks, ends at 4 GiB, and is invisible to the garbage collector but for its size. So
// small jobs share an instance, and a large one gets its own, which is collected whole with the last object in it.

import { type Host, parse } from "./boundary.js";
import { AwakenError, errorOf, usage } from "./error.js";
import type { Failure } from "./generated/results.js";
import { type Exports, type Loaded, type ModuleName, load, progress } from "./loading.js";

/** Browsers allow about a hundred instances at once, so this many bytes share one. */
const MAX_SHARED_BYTES = 128 << 20;

const shared = new Map<ModuleName, unknown>();
const starting = new Map<ModuleName, Promise<unknown>>();

type Job<Name extends ModuleName, T> = (exports: Exports<Name>, instance: Instance<Name>) => T;

/** @internal */
export class Instance<Name extends ModuleName> {
  readonly name: Name;
  readonly #exports: Exports<Name>;
  readonly #memory: WebAssembly.Memory;
  readonly #stackPointer: WebAssembly.Global;
  /** Whether a trap has left it with garbage that nothing frees. What it holds can still be read and saved. */
  hasTrapped = false;
  #panic: string | undefined;
  #compiler: Instance<"ship"> | undefined;
  #lacksCompiler = false;

  /** Gives `job` an instance that has room for `inputBytes`, before any other job can take that room. */
  static async use<Name extends ModuleName, T>(
    name: Name,
    inputBytes: number,
    job: (instance: Instance<Name>) => T | Promise<T>,
  ): Promise<T> {
    const loaded = await load(name);
    for (;;) {
      const current = shared.get(name) as Instance<Name> | undefined;
      if (current && current.#hasRoomFor(inputBytes)) return job(current);
      if (!starting.has(name)) break;
      await starting.get(name);
    }
    const started = Instance.#start(name, loaded);
    const isOver = () => starting.delete(name);
    starting.set(name, started.then(isOver, isOver));
    const instance = await started;
    if (instance.#hasRoomFor(inputBytes)) shared.set(name, instance);
    return job(instance);
  }

  /** Runs a job that has no effect but its result, with the compiler if it needs one. */
  static run<Name extends ModuleName, T>(name: Name, inputBytes: number, job: Job<Name, T>): Promise<T> {
    return Instance.use(name, inputBytes, (instance) => instance.callWithCompiler(job));
  }

  /** `run` for `base`, which is kept small by leaving JPEG and WebP to `convert`. */
  static async runInBase<T>(inputBytes: number, job: Job<"base" | "convert", T>): Promise<T> {
    const lacked = Symbol();
    const result = await Instance.run("base", inputBytes, (exports, base) => {
      exports.lackedDecoders();
      try {
        const value = job(exports, base);
        return exports.lackedDecoders() ? lacked : value;
      } catch (thrown) {
        if (typeof thrown === "string" && exports.lackedDecoders()) return lacked;
        throw thrown;
      }
    });
    return result === lacked ? Instance.run("convert", inputBytes, job) : result;
  }

  static async #start<Name extends ModuleName>(name: Name, { code, createExports }: Loaded<Name>): Promise<Instance<Name>> {
    const exports = createExports();
    try {
      return new Instance(name, exports, await exports({ module_or_path: code }));
    } catch (cause) {
      throw errorOf("limit", `there is no room for a module (${String(cause)})`, "keep fewer projects open", { cause });
    }
  }

  private constructor(name: Name, exports: Exports<Name>, raw: { memory: WebAssembly.Memory }) {
    this.name = name;
    this.#exports = exports;
    this.#memory = raw.memory;
    this.#stackPointer = (raw as unknown as { __stack_pointer: WebAssembly.Global }).__stack_pointer;
    const host: Host = { panicked: (message) => (this.#panic = message), compile: (source) => this.#compile(source), progress };
    exports.start(host);
  }

  /** Runs `job`, and makes an `AwakenError` of whatever stops it. */
  call<T>(job: Job<Name, T>): T {
    const stackPointer: unknown = this.#stackPointer.value;
    try {
      return job(this.#exports, this);
    } catch (thrown) {
      if (typeof thrown === "string") throw new AwakenError(parse<Failure>(thrown));
      // Nothing is unwound when JavaScript throws through a module, or it traps.
      this.#stackPointer.value = stackPointer;
      if (thrown instanceof AwakenError) throw thrown;
      if (!isTrap(thrown)) throw usage(`an argument is wrong: ${thrown instanceof Error ? thrown.message : String(thrown)}`);
      this.hasTrapped = true;
      this.#retire();
      this.#exports.freeReserve();
      throw this.#explain(thrown);
    } finally {
      if (!this.#hasRoomFor(0)) this.#retire();
    }
  }

  /** `call` for a job that may compile a script. If it does so before the compiler is loaded, it runs again. */
  async callWithCompiler<T>(job: Job<Name, T>): Promise<T> {
    this.#lacksCompiler = false;
    try {
      const result = this.call(job);
      if (!this.#lacksCompiler) return result;
    } catch (error) {
      if (!this.#lacksCompiler) throw error;
    }
    return Instance.use("ship", 0, (compiler) => {
      this.#compiler = compiler;
      try {
        return this.call(job);
      } finally {
        this.#compiler = undefined;
      }
    });
  }

  #compile(source: string): string {
    const compiler = this.#compiler ?? (shared.get("ship") as Instance<"ship"> | undefined);
    this.#lacksCompiler ||= !compiler;
    return compiler?.call((exports) => exports.compile(source)) ?? "";
  }

  #hasRoomFor(bytes: number): boolean {
    return this.#memory.buffer.byteLength + bytes <= MAX_SHARED_BYTES;
  }

  #retire(): void {
    if (shared.get(this.name) === this) shared.delete(this.name);
  }

  #explain(cause: unknown): AwakenError {
    const panic = this.#panic;
    this.#panic = undefined;
    if (panic !== undefined && !panic.includes("capacity overflow")) {
      return errorOf("internal", `the module failed: ${panic}`, "please report it", { cause });
    }
    // Rust traps without a panic when an allocation fails.
    const remedy = "use the `awaken` command, which has more of both";
    return errorOf("limit", "this job needs more memory or stack than WebAssembly has", remedy, { cause });
  }
}

/** A full stack is a RangeError, or in Firefox an InternalError. */
function isTrap(thrown: unknown): boolean {
  return ["RuntimeError", "RangeError", "InternalError"].includes((thrown as Error | undefined)?.name ?? "");
}
