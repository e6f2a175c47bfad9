// The scenes and assets of one or two versions as single lists, as the module's comparison pairs them.

import type { AssetId, ComparedEntity, Comparison, ListedScene, MarkedChange, SceneOutline } from "awaken-toolkit";

import type { Both, ListedAsset, ListedChange, Place } from "../messages.js";
import { type SceneColumns, counted, joinScenes } from "../shared.js";
import type { Mark } from "../view/types.js";
import type { Version } from "./version.js";

/** A scene in each version that has it, with one tree for both. */
export interface ScenePair {
  sides: Both<ListedScene>;
  rows: ComparedEntity[];
  columns: SceneColumns;
}

export class Pairs {
  readonly scenes: ScenePair[] = [];
  readonly #versions: Both<Version>;
  readonly #comparison: Comparison | null;
  readonly #isLoose: boolean;
  /** Of each renamed asset, by its new id. */
  readonly #oldIds = new Map<AssetId, AssetId>();
  /** The key null is for the open scene. */
  readonly #sceneIndexes = new Map<AssetId | null, number>();

  /** `comparison` is null for one file. */
  constructor(versions: Both<Version>, comparison: Comparison | null, isLoose: boolean) {
    this.#versions = versions;
    this.#comparison = comparison;
    this.#isLoose = isLoose && comparison !== null;
    for (const { op, kind, asset, before } of comparison?.changes ?? []) {
      if (op === "rename" && kind === "asset" && asset) this.#oldIds.set(asset, `${asset.split(":", 1)[0]}:${String(before)}` as AssetId);
    }
    this.#pairScenes();
  }

  /** What each version calls an asset, if it has it. */
  idsOf(asset: AssetId): Both<AssetId> {
    const [old, next] = this.#versions;
    if (this.#isLoose) return [firstAsset(old), firstAsset(next)];
    const oldId = this.#oldIds.get(asset) ?? asset;
    return [old?.assets.has(oldId) ? oldId : null, next?.assets.has(asset) ? asset : null];
  }

  listAssets(changes: ListedChange[]): ListedAsset[] {
    const marks = new Map<AssetId | null | undefined, Mark>();
    for (const { asset, shownAsset, kind, mark } of changes) marks.set(asset ?? shownAsset, kind === "asset" ? mark : "changed");
    const [old, next] = this.#versions;
    const renamed = new Set(this.#oldIds.values());
    const ids = new Set(next?.assets);
    for (const id of this.#isLoose && next ? [] : (old?.assets ?? [])) if (!renamed.has(id)) ids.add(id);
    return Array.from(ids, (id) => ({ id, mark: marks.get(id) ?? null, scene: this.#sceneIndex(id) ?? null }));
  }

  /** Scene by scene, then assets, then settings. It also notes on each scene how many it has. */
  listChanges(): ListedChange[] {
    const rowsByIds = new Map<ScenePair, Both<Map<number | null, number>>>();
    const counts = new Map<ScenePair, number>();
    const placeOf = ({ asset, setting, entity, removedEntity }: MarkedChange): Place | null => {
      const isInLooseScene = this.#isLoose && (entity ?? removedEntity) !== undefined;
      const scene = asset || setting === "scene" || isInLooseScene ? this.#sceneIndex(asset ?? null) : undefined;
      const pair = this.scenes[scene ?? -1];
      if (scene === undefined || !pair) return null;
      counts.set(pair, (counts.get(pair) ?? 0) + 1);
      const rows = rowsByIds.get(pair) ?? [rowsById(pair, 0), rowsById(pair, 1)];
      rowsByIds.set(pair, rows);
      const row = entity === undefined ? rows[0]?.get(removedEntity ?? NaN) : rows[1]?.get(entity);
      return { scene, row: row ?? -1 };
    };
    const looseAsset = this.#isLoose ? (firstAsset(this.#versions[1]) ?? firstAsset(this.#versions[0])) : null;
    const changes = (this.#comparison?.changes ?? []).map((change) => {
      const place = placeOf(change);
      return { ...change, place, shownAsset: place ? null : (change.asset ?? looseAsset) };
    });
    for (const [{ sides, columns }, count] of counts) columns.note = !sides[0] ? "added" : !sides[1] ? "removed" : counted(count, "change");
    const rank = ({ place, shownAsset }: ListedChange) => place?.scene ?? this.scenes.length + Number(!shownAsset);
    return changes.sort((a, b) => rank(a) - rank(b));
  }

  #sceneIndex(asset: AssetId | null): number | undefined {
    const isTheLooseScene = this.#isLoose && this.#versions.some((version) => version?.scenes.some((scene) => scene.asset === asset));
    return this.#sceneIndexes.get(isTheLooseScene ? null : asset);
  }

  #pairScenes(): void {
    const [old, next] = this.#versions.map((version) => new Map(version?.scenes.map((scene) => [scene.asset, scene])));
    const compared = new Map(this.#comparison?.scenes.map(({ asset, entities }) => [asset, entities]));
    // The module pairs no entities whose ids are not numbers, and then lists the changes as plain values.
    const edited = new Set(this.#comparison?.changes.filter(({ kind }) => kind === "field").map(({ asset, setting }) => asset ?? (setting && setting !== "scene" ? undefined : null)));
    const add = (asset: AssetId | null, sides: Both<ListedScene>) => {
      if (!sides[0] && !sides[1]) return;
      this.#sceneIndexes.set(asset, this.scenes.length);
      const rows = compared.get(asset) ?? (sides.every(Boolean) && edited.has(asset) ? rowsOf([null, sides[1]], null) : undefined);
      this.scenes.push(pairOf(sides, rows, this.#comparison !== null));
    };
    if (this.#isLoose || old!.has(null) || next!.has(null)) {
      const openIn = (version: Version | null) => version?.scenes.find((scene) => this.#isLoose || scene.isOpen) ?? null;
      add(null, [openIn(this.#versions[0]), openIn(this.#versions[1])]);
    }
    if (this.#isLoose) return;
    for (const [asset, scene] of next!) {
      if (asset === null) continue;
      const oldId = this.#oldIds.get(asset) ?? asset;
      add(asset, [old!.get(oldId) ?? null, scene]);
      old!.delete(oldId);
    }
    for (const [asset, scene] of old!) if (asset !== null) add(asset, [scene, null]);
  }
}

function firstAsset(version: Version | null): AssetId | null {
  return version?.assets.values().next().value ?? null;
}

/** Without `compared`, the scene is the same in both versions, or is in only one. */
function pairOf(sides: Both<ListedScene>, compared: ComparedEntity[] | undefined, isComparing: boolean): ScenePair {
  const [old, next] = sides.map((side) => side?.outline);
  const outline = (next ?? old) as SceneOutline;
  const mark = !isComparing || (old && next) ? null : next ? "added" : "removed";
  const rows = compared ?? rowsOf(sides, mark);
  if (!isComparing) return { sides, rows, columns: outline };
  const columns = compared && old && next ? joinScenes([old, next], rows.map(originOf)) : outline;
  // Only one version may have the open scene as a copy, and the other's is then listed under its own name too.
  const { label } = sides.find((side) => side?.asset === null)?.outline ?? columns;
  return { sides, rows, columns: { ...columns, label, marks: rows.map((row) => row.mark ?? "") } };
}

function originOf({ before, after, depth }: ComparedEntity): { version: 0 | 1; row: number; depth: number } {
  return after === null ? { version: 0, row: before ?? 0, depth } : { version: 1, row: after, depth };
}

/** One row for each entity of a scene that is the same wherever it is. */
function rowsOf([old, next]: Both<ListedScene>, mark: Mark | null): ComparedEntity[] {
  return (next ?? old)!.outline.depths.map((depth, row) => ({ before: old && row, after: next && row, depth, mark }));
}

/** The row of the pair's tree for each id of one version. Of entities with one id, the first counts. */
export function rowsById({ sides, rows }: ScenePair, version: 0 | 1): Map<number | null, number> {
  const ids = sides[version]?.outline.ids ?? [];
  const found = new Map<number | null, number>();
  for (let row = rows.length - 1; row >= 0; row--) {
    const own = version === 0 ? rows[row]!.before : rows[row]!.after;
    if (own !== null) found.set(ids[own] ?? null, row);
  }
  return found;
}
