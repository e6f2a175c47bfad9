// An open project: reading, editing, saving and shipping it.

import { type Bytes, type Options, PassingSink, type Reply, Sink, checkKeys, kindOf, parse, parseStored, stringify } from "./boundary.js";
import { usage } from "./error.js";
import type * as results from "./generated/results.js";
import type { AssetId, Diagnostic, Selector } from "./generated/results.js";
import type { Records, Scene, Settings, Table } from "./generated/stored.js";
import { Held } from "./held.js";
import { Instance } from "./instance.js";
import { type Content, type FileReading, type Files, type Input, type OpenOptions, copyInto, readFiles, readInput, sizeOf } from "./source.js";

/** New values by field, as in `{ "Light.intensity": 2 }`, or the command's words, as in `"Transform.position.y+=1"`. */
export type Assignments = Readonly<Record<string, unknown>> | ReadonlyMap<string, unknown> | string | readonly string[];

/**
 * A name or path, a selector, or a list of paths or of what `find` gave. Give a whole list to one call: after an edit,
 * an id, or a path such as `Rock[2]`, may mean another entity.
 */
export type Entities = string | Selector | results.EntityName | readonly (string | results.EntityName)[];

/** `table:id`, or an id that is unique, where `*` stands for any text. One or several. */
export type Patterns = string | readonly string[];

export interface SetOptions {
  /** Add a field, component or choice although it is not described, and may be a misspelling. */
  allowUnknown?: boolean;
}

const DEFAULT_NAME = "project.awaken";
const OPEN_KEYS = ["name", "components", "limits"] as const;

/** @internal The key of the method by which other calls read a project. */
export const TO_INPUT = Symbol("toInput");

/**
 * A project or a package. What it does not understand, it keeps. It needs no closing.
 *
 * A call that returns a promise may load a module first, and waits for the calls before it. An edit is whole or not
 * at all, and is refused if it would make the project invalid.
 */
export class Project {
  /** What errors call it, and its path among the files of an import. */
  readonly name: string;
  /** The format version that it was stored in. It is saved in the current one. */
  readonly storedVersion: number;
  /** What was found on opening it. */
  readonly warnings: Diagnostic[];
  readonly #held: Held;

  /** Opens a project file of any version, or the files of an unpacked folder. */
  static async open(source: Content | Files | FileReading, options: OpenOptions = {}): Promise<Project> {
    const input = await readInput(source, checkKeys(options, OPEN_KEYS), DEFAULT_NAME);
    const held = await Instance.runInBase(sizeOf(input), (wasm, instance) => {
      return new Held(input, instance, wasm.Project.open(copyInto(wasm, input)));
    });
    return new Project(input, held);
  }

  /** An empty project with one scene, which by default is called `Main`. */
  static async create(options: OpenOptions & { scene?: string } = {}): Promise<Project> {
    const { scene = "Main" } = checkKeys(options, [...OPEN_KEYS, "scene"]);
    const input = await readInput(new Uint8Array(), options, DEFAULT_NAME);
    const held = await Instance.run("base", 0, (wasm, instance) => {
      return new Held(input, instance, wasm.Project.create(copyInto(wasm, input), scene));
    });
    return new Project(input, held);
  }

  private constructor(input: Input, held: Held) {
    this.name = input.name;
    this.storedVersion = held.now((project) => project.storedVersion());
    this.warnings = parse(held.now((project) => project.warnings()));
    this.#held = held;
  }

  /** Waits until no edit is under way. Before that, the calls that return no promise refuse, so that none misses an edit. */
  settled(): Promise<void> {
    return this.#held.settled();
  }

  /** The project file. */
  save(): Bytes {
    return this.#held.now((project) => {
      const out = new Sink();
      project.save(out);
      return out.bytes();
    });
  }

  /** `save` without a copy of the whole file. `write` must be done with each piece, all of it, when it returns. */
  saveTo(write: (piece: Uint8Array) => unknown): void {
    const out = new PassingSink(write);
    this.#held.now((project) => project.save(out));
    if (out.failure) throw out.failure.error;
  }

  /** Every file of the project as a folder, by its path. Of a folder that was opened, delete what is not among them. */
  saveFolder(): Map<string, Bytes> {
    const out = new Sink();
    this.#held.now((project) => project.saveFolder(out));
    return out.files;
  }

  /** Every asset, scenes and prefabs included, as `table:id`. */
  assets(): AssetId[] {
    return parse(this.#held.now((project) => project.assets()));
  }

  /** A copy of an asset's record, as it is stored. One that `inspect` lists as unrecognised has another shape. */
  get<T extends Table>(asset: `${T}:${string}`): Records[T] {
    return this.#held.now((project) => parseStored((spans) => project.record(asset, spans)));
  }

  /** A copy of a scene or prefab, as it is stored. */
  scene(name: string): Scene {
    return this.#held.now((project) => parseStored((spans) => project.scene(name, spans)));
  }

  /** A copy of the entry, the open scene and the other settings. */
  settings(): Settings {
    return this.#held.now((project) => parseStored((spans) => project.settings(spans)));
  }

  /** The entities that a name or path matches, with their bounds. If there is none, the error is `not-found`. */
  async find(selector: Entities): Promise<Reply<results.Found>> {
    const text = selectorText(selector);
    return this.#held.read("edit", (project) => project.find(text));
  }

  /** Changes fields of entities. `{ Light: {…} }` adds a component, and `{ Light: null }` removes it. */
  async set(
    selector: Entities,
    assignments: Assignments,
    options: SetOptions = {},
  ): Promise<Reply<results.Changed<results.EntityName>>> {
    const [text, words, allowUnknown] = [selectorText(selector), wordsOf(assignments), flag(options, "allowUnknown")];
    return this.#held.edit("edit", (project) => project.set(text, words, allowUnknown));
  }

  /** Changes fields of the assets that `pattern` matches, as in `materials:stone-*`. */
  async setAssets(pattern: string, assignments: Assignments, options: SetOptions = {}): Promise<Reply<results.Changed<AssetId>>> {
    const [words, allowUnknown] = [wordsOf(assignments), flag(options, "allowUnknown")];
    return this.#held.edit("edit", (project) => project.setAssets(pattern, words, allowUnknown));
  }

  /** Changes `entry` and the settings, as in `{ "appSettings.title": "Hop" }`. */
  async setSettings(assignments: Assignments, options: SetOptions = {}): Promise<Reply<results.Changed<string>>> {
    const [words, allowUnknown] = [wordsOf(assignments), flag(options, "allowUnknown")];
    return this.#held.edit("edit", (project) => project.setSettings(words, allowUnknown));
  }

  /** Adds copies of prefabs, or empty entities. With `newScene`, a scene that is not there is made. */
  async place(
    placements: results.Placement | readonly results.Placement[],
    options: { newScene?: boolean } = {},
  ): Promise<Reply<results.Placed>> {
    const [text, newScene] = [stringify([placements].flat()), flag(options, "newScene")];
    return this.#held.edit("edit", (project) => project.place(text, newScene));
  }

  /** Removes entities with all under them, unless another refers to one. `force` clears those references instead. */
  async delete(selector: Entities, options: { force?: boolean } = {}): Promise<Reply<results.Deleted>> {
    const [text, force] = [selectorText(selector), flag(options, "force")];
    return this.#held.edit("edit", (project) => project.deleteEntities(text, force));
  }

  /** Gives an asset another id. The references to it follow. */
  async rename(asset: string, newId: string): Promise<Reply<results.Renamed>> {
    return this.#held.edit("edit", (project) => project.rename(asset, newId));
  }

  /** Removes assets, unless something still refers to them. `force` removes them even so. */
  async remove(assets: Patterns, options: { force?: boolean } = {}): Promise<Reply<results.Removed>> {
    const [patterns, force] = [[assets].flat(), flag(options, "force")];
    return this.#held.edit("edit", (project) => project.remove(patterns, force));
  }

  /** Points every reference to one asset at another, and removes the old one unless `keepOld` is set. */
  async replace(asset: string, by: string, options: { keepOld?: boolean } = {}): Promise<Reply<results.Replaced>> {
    const keepOld = flag(options, "keepOld");
    return this.#held.edit("edit", (project) => project.replace(asset, by, keepOld));
  }

  /** Removes the imported assets that nothing reaches, but for those to `keep`. */
  async prune(options: { keep?: Patterns } = {}): Promise<Reply<results.AssetChanges>> {
    const keep = [checkKeys(options, ["keep"]).keep ?? []].flat();
    return this.#held.edit("edit", (project) => project.prune(keep));
  }

  /** Makes equal assets one. Those to `keep` are never removed. */
  async dedupe(options: { keep?: Patterns } = {}): Promise<Reply<results.Deduped>> {
    const keep = [checkKeys(options, ["keep"]).keep ?? []].flat();
    return this.#held.edit("edit", (project) => project.dedupe(keep));
  }

  /** Adds models, content files, packages, images, sounds, fonts and scripts: all, or none. A model becomes a prefab. */
  async import(files: Files | File, options: Options<results.ImportOptions> = {}): Promise<Reply<results.ImportReport>> {
    const text: string = stringify(options);
    return this.#held.editAfter("convert", async () => {
      const input = await filesInput(files);
      return (project, wasm) => project.importFiles(copyInto(wasm, input), text);
    });
  }

  /** Merges new exports of models that were imported, keeping what was tuned. In a conflict, ours is the project. */
  async reimport(files: Files | File, options: Options<results.Choices & { paths: string[] }> = {}): Promise<Reply<results.ReimportReport>> {
    const { paths = [], ...choices } = options;
    const text: string = stringify(choices);
    return this.#held.editAfter("convert", async () => {
      const input = await filesInput(files);
      return (project, wasm) => project.reimport(copyInto(wasm, input), paths, text);
    });
  }

  /** Exports the game as one file for the player. It stops at any error in what would ship. */
  async ship(options: Options<results.ShipOptions> = {}): Promise<Reply<results.ShipSummary> & { bytes: Bytes }> {
    const text: string = stringify(options);
    const input = await this.#held.toInput();
    return Instance.run("ship", sizeOf(input), (wasm) => {
      const [project, out] = [wasm.Project.open(copyInto(wasm, input)), new Sink()];
      const summary = parse(project.ship(text, out));
      project.free();
      return { bytes: out.bytes(), ...summary };
    });
  }

  /** @internal */
  [TO_INPUT](): Promise<Input> {
    return this.#held.toInput();
  }
}

function selectorText(entities: Entities) {
  const isSelector = kindOf(entities) === "Object" && !("id" in (entities as object));
  if (isSelector) return stringify(entities as Selector);
  const list = [entities as string | results.EntityName].flat();
  return stringify<Selector>({ path: list.map((entity) => (typeof entity === "string" ? entity : entity?.path)) });
}

function wordsOf(assignments: Assignments): string[] {
  const kind = kindOf(assignments);
  if (kind === "String" || kind === "Array") return [assignments as string | string[]].flat();
  if (kind !== "Object" && kind !== "Map") throw usage(`the new values are of the type ${kind}`, "give an object");
  const entries = kind === "Map" ? [...(assignments as Map<string, unknown>)] : Object.entries(assignments);
  return entries.map(([field, value]) => `${field}=${stringify(value)}`);
}

function flag<Key extends string>(options: { [key in Key]?: boolean }, key: Key): boolean {
  return checkKeys(options, [key])[key] ?? false;
}

async function filesInput(files: Files | File): Promise<Input> {
  return { name: "files", files: await readFiles(files), components: undefined, limits: undefined };
}
