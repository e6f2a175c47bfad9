// A scene as plain data, on its way from the worker to the view. A matrix is 16 numbers, column by column.

import type { CompleteCamera, CompleteLight, CompleteMaterial, Entity, Mesh, Skin, Texture } from "awaken-toolkit";

export const MATRIX = 16;

/** The fields of a material that name a texture. */
export const MAPS = ["albedo", "normal", "metalRough", "occlusion", "emissiveMap"] as const;

/** What changes when a stage is posed: matrices, in the order of its picture's lists. */
export interface Frame {
  draws: Float32Array;
  /** Those of every skeleton, one after another. */
  joints: Float32Array;
  lights: Float32Array;
  cameras: Float32Array;
}

/** The draw list, as columns of one length. `mesh`, `material` and `skin` are indices into the picture's lists. */
export interface Draws {
  entity: Float64Array;
  mesh: Uint32Array;
  material: Uint32Array;
  /** -1 for none. */
  skin: Int32Array;
  /** Where its skeleton starts among a frame's `joints`, counted in matrices. */
  firstJoint: Uint32Array;
}

export interface Picture {
  meshes: Mesh[];
  skins: Omit<Skin, "matrices">[];
  materials: CompleteMaterial[];
  /** By id. All are RGBA. */
  textures: Map<string, Texture>;
  draws: Draws;
  lights: { entity: Entity; light: CompleteLight }[];
  cameras: { entity: Entity; camera: CompleteCamera }[];
  /** The pose in which it was taken. */
  frame: Frame;
  /** The world matrices of the entities that were asked for. */
  placed: Map<Entity, Float32Array>;
  /** A line for each texture that is left out. */
  problems: string[];
}

export function matrixAt(matrices: Float32Array, index: number): Float32Array {
  return matrices.subarray(index * MATRIX, (index + 1) * MATRIX);
}
