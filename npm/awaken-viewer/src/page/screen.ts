// The lists, the view and the details, each following the others.
//
// Invariant: they change only inside an `attempt`, so they agree with what the worker has on its stage.

import type { Conflict, Diagnostic, Entity, Limits } from "awaken-toolkit";

import type { Both, Given, ListedAsset, ListedChange, Opened, Place, Shown, VersionIndex } from "../messages.js";
import { SceneBrowser, element, number } from "../shared.js";
import { MARKS } from "../view/types.js";
import { type Subject, showEntity, showHint, showRecords } from "./details.js";
import { assetList, changeList, problemList, problemOf } from "./lists.js";
import { drawMedia, drawRecord } from "./media.js";
import { part, sign } from "./parts.js";
import type { Sides } from "./sides.js";
import { latestOnly } from "./status.js";
import { Tabs } from "./tabs.js";
import { Viewport } from "./viewport.js";
import { ask } from "./worker.js";

export interface OpenSettings {
  /** Null for one file. */
  sides: Sides | null;
  /** For a merge, in which the tab stays: the conflict whose sides these are, or null for its result. */
  conflict?: Conflict | null;
}

const NOTHING: Opened = { scenes: [], firstScene: 0, assets: [], changes: null, warnings: [] };
const HINT = "Select an entity, in the view or in the tree, to see its fields.";

export class Screen {
  /** For a merge to fill. */
  readonly conflictsPanel = element("div", "paged");
  /** In place of the module's own. */
  limits: Limits | undefined;
  readonly #whenFree = latestOnly();
  readonly #viewport = new Viewport((version, entity) => {
    // While another scene loads, the last one is still drawn, and its ids mean other entities.
    const scene = this.#scene;
    if (scene >= 0) this.#act(async () => (scene === this.#scene ? this.#pick(version, entity) : undefined));
  });
  readonly #browser = new SceneBrowser({
    onScene: (scene) => this.#act(() => this.#showPlace({ scene, row: -1 })),
    onSelect: (scene, row) => {
      this.#followInChanges({ scene, row });
      this.#act(() => this.#showPlace({ scene, row }));
    },
    onActivate: (scene, row) => this.#act(() => this.#goTo({ scene, row })),
  });
  readonly #changes = changeList(
    (scene) => this.#opened.scenes[scene]?.label ?? "",
    (change) => this.#act(() => this.#showChange(change)),
  );
  readonly #assets = assetList((asset) => this.#act(() => this.#showAsset(asset)));
  readonly #problems = problemList();
  readonly tabs = new Tabs(part("lists"), {
    Conflicts: this.conflictsPanel,
    Changes: this.#changes.root,
    Scene: this.#browser.root,
    Assets: this.#assets.root,
    Problems: this.#problems.root,
  });
  #opened = NOTHING;
  #sides: Sides | null = null;
  /** The scene on the stage, or -1. */
  #scene = -1;
  #media = new AbortController();

  async open(given: Given[], settings: OpenSettings): Promise<void> {
    await this.#showOpened(await ask("open", given, { wantsPictures: this.#viewport.canDraw, limits: this.limits }), settings);
  }

  /** Empties all but the conflicts, and says why. */
  async showNothing(reason: string): Promise<void> {
    await this.#showOpened({ ...NOTHING }, { sides: null, conflict: null });
    this.#viewport.showNote(reason);
  }

  async #showOpened(opened: Opened, { sides, conflict }: OpenSettings): Promise<void> {
    const { scenes, firstScene, assets, changes } = (this.#opened = opened);
    const isMerging = conflict !== undefined;
    this.#sides = sides;
    this.#scene = -1;
    part("welcome").hidden = true;
    part("screen").hidden = false;
    this.#viewport.setSides(this.#sides, isMerging ? "split" : "changes");
    this.#browser.show(scenes, firstScene);
    this.#changes.show(changes ?? []);
    this.#assets.show(assets);
    this.#showProblems(null, []);
    this.tabs.offer("Changes", changes !== null, changes?.length);
    this.tabs.offer("Scene", scenes.length > 0);
    this.tabs.offer("Assets", true, assets.length);
    if (!isMerging) {
      this.tabs.select(changes ? "Changes" : scenes.length > 0 ? "Scene" : "Assets");
      part("summary").replaceChildren(...summaryOf(changes));
    }

    const inScene = changes?.find(({ place }) => place);
    const change = conflict ? (changes?.find(({ path }) => path === conflict.path) ?? inScene ?? changes?.[0]) : inScene ? undefined : changes?.[0];
    this.#changes.select(change);
    if (change) return this.#showChange(change);
    const subject = assets.find(({ id }) => id === conflict?.asset);
    if (subject) return this.#showSubject(subject, conflict?.entity);
    if (scenes.length > 0) return this.#showPlace({ scene: firstScene, row: -1 });
    if (assets[0]) return this.#showAsset(assets[0]);
    this.#viewport.showNote("It has no scene and no asset.");
    showHint("");
  }

  /** Of a conflict whose sides do not differ. */
  async #showSubject(asset: ListedAsset, entity: Entity | undefined): Promise<void> {
    await this.#showAsset(asset);
    if (asset.scene !== null && entity !== undefined) await this.#goTo({ scene: asset.scene, row: await ask("rowOf", 0, entity) });
  }

  followTheme(): void {
    this.#viewport.followTheme();
  }

  /** A click on what has since been replaced means nothing. */
  #act(job: () => Promise<void>): void {
    const opened = this.#opened;
    this.#whenFree(async () => (opened === this.#opened ? job() : undefined));
  }

  async #pick(version: VersionIndex, entity: Entity | null): Promise<void> {
    const place = { scene: this.#scene, row: entity === null ? -1 : await ask("rowOf", version, entity) };
    const isListed = this.tabs.current === "Conflicts" || (this.tabs.current === "Changes" && this.#changesAt(place).length > 0);
    if (place.row >= 0 && !isListed) this.tabs.select("Scene");
    this.#browser.select(place.scene, place.row);
    this.#followInChanges(place);
    await this.#showPlace(place);
  }

  #followInChanges(place: Place): void {
    this.#changes.select(place.row < 0 ? undefined : this.#changesAt(place)[0]);
  }

  async #showChange(change: ListedChange): Promise<void> {
    const asset = this.#opened.assets.find(({ id }) => id === change.shownAsset);
    if (change.place) await this.#goTo(change.place);
    else if (asset?.scene === null) await this.#showAsset(asset);
    else {
      if (this.#scene < 0 && this.#opened.scenes.length > 0) await this.#goTo({ scene: this.#opened.firstScene, row: -1 });
      else if (this.#scene < 0) this.#viewport.showNote("This has no picture.");
      this.#viewport.select([null, null]);
      this.#browser.select(this.#scene, -1);
      showRecords(this.#subject(change.setting ?? change.path, change.path, change.mark, [change]), [null, null]);
    }
  }

  async #goTo(place: Place): Promise<void> {
    this.#browser.select(place.scene, place.row);
    await this.#showPlace(place);
    this.#viewport.frame("selection");
  }

  async #showPlace(place: Place): Promise<void> {
    const { scene, row } = place;
    const { label, names, marks, uses, useLists, assetIds } = this.#opened.scenes[scene]!;
    if (scene !== this.#scene) {
      this.#scene = -1;
      const shown = await ask("showScene", scene);
      this.#scene = scene;
      this.#viewport.show(shown);
      this.#viewport.frame(this.#sides ? "changes" : "all");
      this.#showProblems(shown, []);
    }
    const changes = this.#changesAt(place);
    if (row < 0) {
      this.#viewport.select([null, null]);
      return changes.length > 0 ? showRecords(this.#subject(label, label, null, changes), [null, null]) : showHint(HINT);
    }
    const { entities, selections } = await ask("showEntity", row);
    this.#viewport.select(selections);
    const used = new Set(useLists[uses[row]!]?.map((index) => assetIds[index]));
    const links = this.#opened.assets.filter(({ id }) => used.has(id)).map((asset): [string, () => void] => [asset.id, () => this.#followLink(asset)]);
    showEntity(this.#subject(names[row]!, this.#browser.pathOf(scene, row), marks?.[row] || null, changes), entities, links);
  }

  #followLink(asset: ListedAsset): void {
    this.tabs.select("Assets");
    this.#assets.select(asset);
    part("details").focus();
    this.#act(() => this.#showAsset(asset));
  }

  async #showAsset(asset: ListedAsset): Promise<void> {
    const { id, mark, scene } = asset;
    if (scene !== null) return this.#goTo({ scene, row: -1 });
    this.#browser.select(this.#scene, -1);
    this.#scene = -1;
    const { shown, records, textures, warnings } = await ask("showAsset", id);
    this.#media.abort();
    this.#media = new AbortController();
    const media = records.map((record, index) => drawMedia(id, record, textures[index] ?? null, this.#media.signal));
    const hasPicture = shown !== null || media.some(Boolean);
    if (shown) this.#viewport.show(shown);
    else this.#viewport.showFlat((hasPicture ? media : records.map((record) => (record === null ? null : drawRecord(record)))) as Both<HTMLElement>);
    this.#viewport.frame("all");
    this.#showProblems(shown, warnings);
    const changes = this.#opened.changes?.filter(({ shownAsset }) => shownAsset === id) ?? [];
    showRecords(this.#subject(id, id, mark, changes), hasPicture ? records : [null, null]);
  }

  #changesAt({ scene, row }: Place): ListedChange[] {
    return this.#opened.changes?.filter(({ place }) => place?.scene === scene && place.row === row) ?? [];
  }

  #subject(title: string, path: string, mark: Subject["mark"], changes: ListedChange[]): Subject {
    return { title, path, mark, changes, sides: this.#sides };
  }

  /** Those of opening, and of what is shown. */
  #showProblems(shown: Shown | null, others: Diagnostic[]): void {
    const problems = [...this.#opened.warnings, ...(shown?.warnings ?? []), ...others].map(problemOf);
    for (const text of shown?.pictures.flatMap((picture) => picture?.problems ?? []) ?? []) problems.push({ severity: "warning", text });
    const distinct = [...new Map(problems.map((problem) => [problem.text, problem])).values()];
    this.#problems.show(distinct);
    this.tabs.offer("Problems", distinct.length > 0, distinct.length);
  }
}

function summaryOf(changes: ListedChange[] | null): (Node | string)[] {
  if (changes?.length === 0) return ["No changes"];
  return MARKS.flatMap((mark) => {
    // An entity that was moved and turned counts once.
    const subjectOf = ({ place, shownAsset, path }: ListedChange) => (place ? `${place.scene} ${place.row}` : (shownAsset ?? path));
    const count = new Set(changes?.filter((change) => change.mark === mark).map(subjectOf)).size;
    return count ? [element("span", mark, sign(mark, false), `${number(count)} ${mark}`)] : [];
  });
}
