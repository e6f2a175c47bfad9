// What is open: one file, or two versions with their comparison.

import { type AssetId, AwakenError, type Diagnostic, type Comparison, type Entity, type Limits, type Progress, type Reply, type Texture, compare } from "awaken-toolkit";

import type { Both, Given, Opened, Settings, Shown, ShownAsset, ShownEntity, VersionIndex } from "../messages.js";
import type { Frame } from "../view/picture.js";
import type { Differences } from "../view/types.js";
import { Pairs, type ScenePair, rowsById } from "./pairs.js";
import { frameOf, pictureOf } from "./picture.js";
import { type Read, read } from "./reading.js";
import { Version } from "./version.js";

export class Session {
  readonly #versions: Both<Version>;
  readonly #pairs: Pairs;
  readonly #wantsPictures: boolean;
  /** The versions whose stage has what is shown. */
  #staged: Both<Version> = [null, null];
  #scene: ScenePair | null = null;

  static async open(given: Given[], { wantsPictures, limits }: Settings, tell: (progress: Progress) => void): Promise<[Session, Opened]> {
    const files: Read[] = [];
    for (const file of given) files.push(await read(file, given.length > 1, limits, tell));
    const [old, next] = files as [Read, Read?];
    const versions: Both<Version> = [await Version.open(old, limits), next ? await Version.open(next, limits) : null];
    const comparison = next ? await compareFiles(old, next, limits) : null;
    const pairs = new Pairs(versions, comparison, files.some((file) => file.isLoose));

    const changes = pairs.listChanges();
    const isDefault = ({ sides }: ScenePair) => (sides[1] ?? sides[0])?.isDefault;
    const firstScene = changes.find((change) => change.place)?.place?.scene ?? Math.max(pairs.scenes.findIndex(isDefault), 0);
    const warnings = [...files.flatMap((file) => file.warnings), ...versions.flatMap((version) => version?.stage.warnings ?? [])];
    // The others are those of opening each file again.
    const known = new Set(warnings.map(({ message }) => message));
    for (const found of comparison?.warnings ?? []) if (!known.has(found.message)) warnings.push({ ...found, file: null });
    const scenes = pairs.scenes.map(({ columns }) => columns);
    const opened = { scenes, firstScene, assets: pairs.listAssets(changes), changes: comparison && changes, warnings };
    return [new Session(versions, pairs, wantsPictures), opened];
  }

  private constructor(versions: Both<Version>, pairs: Pairs, wantsPictures: boolean) {
    this.#versions = versions;
    this.#pairs = pairs;
    this.#wantsPictures = wantsPictures;
  }

  showScene(index: number): Shown {
    const scene = this.#pairs.scenes[index];
    if (!scene) throw new Error("there is no such scene");
    this.#scene = scene;
    this.#staged = each(this.#versions, (version, index) => {
      const side = scene.sides[index];
      if (side) version.load(side);
      return side && version;
    });
    return this.#shown(scene.columns.marks ? this.#differences(scene) : null);
  }

  showAsset(asset: AssetId): ShownAsset {
    const ids = this.#pairs.idsOf(asset);
    const warnings: Diagnostic[] = [];
    const ofAsset = <T>(job: (version: Version, id: AssetId) => T | null) =>
      each(this.#versions, (version, index) => {
        try {
          return ids[index] && job(version, ids[index]);
        } catch (error) {
          if (!(error instanceof AwakenError)) throw error;
          warnings.push(error.diagnostic);
          return null;
        }
      });
    this.#scene = null;
    this.#staged = ofAsset((version, id) => (version.stage.preview(id) ? version : null));
    const textures = ofAsset(({ stage }, id): Texture | null => (id.startsWith("textures:") ? stage.texture(id.slice("textures:".length)) : null));
    const records = ofAsset(({ stage }, id): unknown => stage.get(id));
    return { shown: this.#staged.some(Boolean) ? this.#shown(null) : null, records, textures, warnings };
  }

  showEntity(row: number): ShownEntity {
    const { before = null, after = null } = this.#scene?.rows[row] ?? {};
    const rows = [before, after] as const;
    const entities = each(this.#staged, (version, index) => {
      const id = version.idAt(rows[index]);
      return id === null ? null : version.stage.entity(id);
    });
    return { entities, selections: each(this.#staged, (version, index) => version.selection(rows[index] ?? -1)) };
  }

  rowOf(version: VersionIndex, entity: Entity): number {
    return (this.#scene && rowsById(this.#scene, version).get(entity)) ?? -1;
  }

  pose(seconds: number, clip: string | null): Both<Frame> {
    return each(this.#staged, (version) => {
      if (version.stage.animators.length === 0) return null;
      version.pose(seconds, clip);
      return frameOf(version.stage);
    });
  }

  #differences({ rows }: ScenePair): Differences {
    const differences: Differences = { marks: [new Map(), new Map()], partners: new Map() };
    for (const { before, after, mark } of rows) {
      const [old, next] = [this.#staged[0]?.idAt(before) ?? null, this.#staged[1]?.idAt(after) ?? null];
      if (mark && old !== null) differences.marks[0].set(old, mark);
      if (mark && next !== null) differences.marks[1].set(next, mark);
      if (old !== null && next !== null) differences.partners.set(next, old);
    }
    return differences;
  }

  #shown(differences: Differences | null): Shown {
    const staged = this.#staged.filter((version) => version !== null);
    const shown: Shown = { pictures: [null, null], differences, cameras: [], hasGraph: false, clips: [], warnings: [] };
    shown.warnings = staged.flatMap(({ stage }) => stage.warnings);
    if (!this.#wantsPictures) return shown;

    shown.pictures = each(this.#staged, ({ stage }, index) => pictureOf(stage, differences?.marks[index].keys() ?? []));
    const clips = new Set<string>();
    for (const version of staged) {
      const { animators } = version.stage;
      shown.hasGraph ||= animators.some(({ graph }) => graph !== "");
      for (const skeleton of new Set(animators.map((animator) => animator.skeleton))) {
        for (const clip of version.clipsOf(skeleton)) clips.add(clip);
      }
    }
    shown.clips = [...clips];
    // The pictures are of the rest pose by now, and this tells why an Animator would stand still.
    shown.warnings = shown.warnings.concat(staged.flatMap(({ stage }) => stage.animate(0)));
    const newest = staged.at(-1);
    const { ids = [], names = [] } = (this.#scene && newest?.outline) ?? {};
    const nameById = new Map(ids.map((id, row) => [id, names[row]]));
    shown.cameras = (newest?.stage.cameras(1) ?? []).map(({ entity }) => ({ entity, name: nameById.get(entity) ?? "" }));
    return shown;
  }
}

function each<T>([old, next]: Both<Version>, job: (version: Version, index: VersionIndex) => T | null): Both<T> {
  return [old && job(old, 0), next && job(next, 1)];
}

/** Each has been opened by now, so an error is about the two together. */
async function compareFiles(old: Read, next: Read, limits: Limits | undefined): Promise<Reply<Comparison>> {
  try {
    return await compare(old.content, next.content, { components: next.components, limits });
  } catch (cause) {
    throw cause instanceof AwakenError ? new Error(`${old.name} and ${next.name}: ${cause.diagnostic.message}`, { cause }) : cause;
  }
}
