// What the page asks of the worker, and what it is told.

import type { AssetId, Diagnostic, DiffChange, Entity, Limits, MarkedChange, Progress, SceneEntity, Texture } from "awaken-toolkit";

import type { Source } from "./protocol.js";
import type { SceneColumns } from "./shared.js";
import type { Frame, Picture } from "./view/picture.js";
import type { Differences, Mark, Selection } from "./view/types.js";

/** The older version or the newer one. A file that is only looked at is the first. */
export type VersionIndex = 0 | 1;

/** Something of each version; null where a version lacks it, or is not there. */
export type Both<T> = [T | null, T | null];

/** Files from the person's own disk, by their paths. Without a `main` file they are a project folder. */
export interface Dropped {
  name: string;
  files: Map<string, File>;
  main?: string;
  components?: File;
}

export type Given = Source | Dropped;

/** A row of a scene's tree, or with row -1 the scene. */
export interface Place {
  scene: number;
  row: number;
}

export interface ListedChange extends MarkedChange {
  /** Null unless it is in a scene. */
  place: Place | null;
  /** The asset to show for it, if it is in no scene. */
  shownAsset: AssetId | null;
}

export interface ListedAsset {
  id: AssetId;
  mark: Mark | null;
  /** Its index among the scenes, if it is a scene or prefab. */
  scene: number | null;
}

/** One file, or two versions of one. */
export interface Opened {
  scenes: SceneColumns[];
  /** The one to start with. */
  firstScene: number;
  assets: ListedAsset[];
  /** Null for one file. */
  changes: ListedChange[] | null;
  warnings: Diagnostic[];
}

/** What is on the stage. */
export interface Shown {
  pictures: Both<Picture>;
  differences: Differences | null;
  cameras: { entity: Entity; name: string }[];
  /** Whether an Animator has a graph to play. */
  hasGraph: boolean;
  clips: string[];
  warnings: Diagnostic[];
}

export interface ShownAsset {
  /** Null if it is not drawn in 3D. */
  shown: Shown | null;
  records: Both<unknown>;
  textures: Both<Texture>;
  warnings: Diagnostic[];
}

export interface ShownEntity {
  entities: Both<SceneEntity>;
  selections: Both<Selection>;
}

export interface Settings {
  /** False without WebGL. */
  wantsPictures: boolean;
  limits: Limits | undefined;
}

export interface Calls {
  /** What was dropped, as the one or two things to open, the older first. */
  sortDropped(files: Map<string, File>): Promise<Dropped[]>;
  open(given: Given[], settings: Settings): Promise<Opened>;
  showScene(scene: number): Shown;
  showAsset(asset: AssetId): ShownAsset;
  /** Of the scene that is shown. */
  showEntity(row: number): ShownEntity;
  rowOf(version: VersionIndex, entity: Entity): number;
  /** What a side did to a conflict's value. */
  describeEdit(base: unknown, edited: unknown): Promise<DiffChange[]>;
  /** Without a clip, each Animator plays its graph's entry state. */
  pose(seconds: number, clip: string | null): Both<Frame>;
}

export interface Request {
  id: number;
  call: keyof Calls;
  args: unknown[];
}

export type Answer = { id: number; value: unknown } | { id: number; failure: string } | { progress: Progress };
