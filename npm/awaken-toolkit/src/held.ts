// The project that an instance holds for a `Project`.
//
// Invariants: calls run in the order in which they were made, and an edit that fails leaves the project as it was.

import { Sink, type JsonText, parse } from "./boundary.js";
import { usage } from "./error.js";
import { Instance } from "./instance.js";
import type { Exports, ModuleName } from "./loading.js";
import { type Input, copyInto, sizeOf } from "./source.js";

/** The project of a module. That of `base` has what all have. */
type Handle<Name extends ModuleName> = ReturnType<Exports<Name>["Project"]["open"]>;

type Edit<Name extends ModuleName, T> = (project: Handle<Name>, exports: Exports<Name>) => JsonText<T>;

/** @internal */
export class Held {
  readonly #settings: Input;
  #instance: Instance<ModuleName>;
  #handle: Handle<"base">;
  #queue: Promise<unknown> = Promise.resolve();
  #pendingEdits = 0;

  constructor({ name, components, limits }: Input, instance: Instance<ModuleName>, handle: Handle<"base">) {
    this.#settings = { name, components, limits };
    this.#instance = instance;
    this.#handle = handle;
  }

  /** What every module can do, at once. */
  now<T>(job: (project: Handle<"base">) => T): T {
    if (this.#pendingEdits > 0) throw usage("an edit of this project has not finished", "await it, or `settled()`");
    return this.#instance.call(() => job(this.#handle));
  }

  /** The project as it will be once the calls so far have finished, for another instance to read. */
  toInput(): Promise<Input> {
    return this.#inTurn(async () => {
      await this.#moveTo(this.#instance.name);
      return this.#handOver(false);
    });
  }

  async settled(): Promise<void> {
    while (this.#pendingEdits > 0) await this.#queue;
  }

  /** A job that is likely to be followed by more of its kind, so that the project moves to that module. */
  read<Name extends ModuleName, T>(name: Name, job: (project: Handle<Name>) => JsonText<T>): Promise<T> {
    return this.#inTurn(async () => {
      const [instance, handle] = await this.#moveTo(name);
      return parse(instance.call(() => job(handle)));
    });
  }

  /** `job` changes a copy, which then takes the project's place. */
  edit<Name extends ModuleName, T>(name: Name, job: Edit<Name, T>): Promise<T> {
    return this.editAfter(name, async () => job);
  }

  /** `edit` with a job that must first wait for something. It keeps its turn meanwhile. */
  editAfter<Name extends ModuleName, T>(name: Name, prepare: () => Promise<Edit<Name, T>>): Promise<T> {
    this.#pendingEdits += 1;
    return this.#inTurn(async () => {
      try {
        const job = await prepare();
        const [instance, handle] = await this.#moveTo(name);
        const [changed, reply] = await instance.callWithCompiler((exports) => {
          const copy = handle.fork() as Handle<Name>;
          return [copy, job(copy, exports)] as const;
        });
        this.#replace(instance, changed);
        return parse(reply);
      } finally {
        this.#pendingEdits -= 1;
      }
    });
  }

  #inTurn<T>(job: () => T | Promise<T>): Promise<T> {
    const result = this.#queue.then(job);
    this.#queue = result.then(ignore, ignore);
    return result;
  }

  #handOver(isMoving: boolean): Input {
    const out = new Sink();
    this.#instance.call(() => this.#handle.handOver(isMoving, out));
    return { ...this.#settings, file: out.hasMainFile() ? out.bytes() : undefined, files: out.files };
  }

  async #moveTo<Name extends ModuleName>(name: Name): Promise<[Instance<Name>, Handle<Name>]> {
    if (this.#instance.name !== name || this.#instance.hasTrapped) {
      const input = this.#handOver(true);
      const [instance, handle] = await Instance.run(name, sizeOf(input), (exports, instance) => {
        return [instance, exports.Project.open(copyInto(exports, input))] as const;
      });
      this.#replace(instance, handle);
    }
    return [this.#instance as Instance<Name>, this.#handle as Handle<Name>];
  }

  #replace(instance: Instance<ModuleName>, handle: Handle<"base">): void {
    const old = this.#handle;
    this.#instance = instance;
    this.#handle = handle;
    try {
      old.free();
    } catch {
      // A trap has left it borrowed. It goes with its instance.
    }
  }
}

function ignore(): void {}
