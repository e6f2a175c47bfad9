// What a stage gives a renderer. A matrix is 16 numbers, column by column.

import type { Bytes } from "./boundary.js";
import type { CompleteCamera, CompleteHookMaterial, CompleteLight, CompleteMaterial, Entity } from "./generated/stored.js";

/** A `Float32Array` that WebGL and WebGPU take as it is. */
export type Floats = ReturnType<Float32Array["slice"]>;

/** Ten numbers for each joint: its position, its rotation as x, y, z, w, and its scale. */
export type Pose = ReturnType<Float64Array["slice"]>;

/** One mesh to draw. The ids are keys for what a renderer keeps on the graphics card. */
export interface Draw {
  /** The entity that has the MeshRenderer. */
  entity: Entity;
  /** From the mesh's space, after any skinning, to the world's. If it mirrors, front faces are clockwise. */
  matrix: Floats;
  mesh: Mesh;
  /** Empty for plain white. */
  materialId: string;
  material: CompleteMaterial;
  /** What a renderer that runs WGSL draws with instead of `material`. */
  hookMaterial: CompleteHookMaterial | null;
  skin: Skin | null;
}

/** Triangles. For each vertex there are 3 numbers of a position and a normal, 2 of a UV, and 4 of a linear colour. */
export interface Mesh {
  id: string;
  positions: Floats;
  normals: Floats | undefined;
  uvs: Floats | undefined;
  colors: Floats | undefined;
  indices: ReturnType<Uint32Array["slice"]>;
}

/** What bends a mesh. */
export interface Skin {
  id: string;
  /** Four for each vertex. */
  joints: ReturnType<Uint16Array["slice"]>;
  /** Four for each vertex. */
  weights: Floats;
  /** One for each joint, as it is posed now. They apply before the draw's matrix. */
  matrices: Floats;
}

export interface Texture {
  id: string;
  width: number;
  height: number;
  /** What it is used as. `albedo` and `emissiveMap` are sRGB, and the others linear. */
  role: string;
  /** The name of the device's encoding, for a texture that is not RGBA. */
  format: string | undefined;
  /** 8-bit RGBA, row by row from the top; with a `format`, the device's bytes. */
  pixels: Bytes;
}

export interface CameraView {
  entity: Entity;
  camera: CompleteCamera;
  /** From its space, in which it faces -Z, to the world's. */
  matrix: Floats;
  view: Floats;
  /** Its depth runs from 0 to 1, as in WebGPU. */
  projection: Floats;
}

export interface LightSource {
  entity: Entity;
  light: CompleteLight;
  /** From its space, in which it shines along -Z, to the world's. */
  matrix: Floats;
}
