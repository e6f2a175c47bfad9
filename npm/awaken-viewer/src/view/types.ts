// What the 3D view is told, besides its pictures.

import type { Entity, Mark } from "awaken-toolkit";

export type { Mark };

/** A shader knows a mark by its index here. */
export const MARKS = ["added", "removed", "moved", "changed"] as const satisfies Mark[];

/** How two versions of a scene differ. */
export interface Differences {
  /** For the older version and the newer one, each entity that has a mark. */
  marks: [Map<Entity, Mark>, Map<Entity, Mark>];
  /** For each entity of the newer version that the older one has too, its id there. */
  partners: Map<Entity, Entity>;
}

/** `changes` draws both versions in one place, and `split` side by side, with one camera. */
export type Mode = "changes" | "split" | "before" | "after";

/** An entity of one version, with all that is under it. */
export interface Selection {
  entities: Set<Entity>;
  /** The top one's world matrix. */
  matrix: Float32Array;
}
