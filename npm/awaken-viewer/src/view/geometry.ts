// The vertices of one call: a mesh with its instances, or several meshes end to end.

import { BufferAttribute, BufferGeometry, InstancedBufferAttribute, InstancedBufferGeometry } from "three";
import { type Level, levelsOf } from "./levels.js";
import type { Picture } from "./picture.js";

type Numbers = Float32Array | Uint16Array;

/** The numbers for each vertex, by the attribute's name in a shader. */
const SIZES = { position: 3, normal: 3, uv: 2, color: 4, joints: 4, weights: 4 };
const NAMES = Object.keys(SIZES) as (keyof typeof SIZES)[];

export interface Vertices {
  geometry: BufferGeometry;
  /** Empty if it is always drawn whole. */
  levels: Level[];
}

/** Its geometries share buffers, so they are disposed of together. */
export class Geometries {
  readonly #picture: Picture;
  readonly #buffers = new Map<Numbers | Uint32Array, BufferAttribute>();
  readonly #levelled = new Map<Uint32Array, ReturnType<typeof levelsOf>>();
  readonly #reversed = new Map<Uint32Array, Uint32Array>();

  constructor(picture: Picture) {
    this.#picture = picture;
  }

  /** For draws of one mesh and skin. */
  instanced(draws: number[], isMirrored: boolean, hasLevels: boolean): Vertices {
    const geometry = new InstancedBufferGeometry();
    const arrays = this.#arraysOf(draws[0]!);
    for (const name of NAMES) {
      const array = arrays[name];
      if (array) geometry.setAttribute(name, this.#buffer(array, SIZES[name]));
    }
    const whole = this.#indicesOf(draws[0]!, isMirrored);
    const { indices, levels } = hasLevels ? this.#levelsOf(draws[0]!, whole) : { indices: whole, levels: [] };
    geometry.setIndex(this.#buffer(indices, 1));
    geometry.setAttribute("drawIndex", new InstancedBufferAttribute(Float32Array.from(draws), 1));
    geometry.instanceCount = draws.length;
    return { geometry, levels };
  }

  /** For draws whose meshes have the same attributes. */
  merged(draws: number[], isMirrored: boolean): Vertices {
    const parts = draws.map((draw) => ({ draw, arrays: this.#arraysOf(draw), indices: this.#indicesOf(draw, isMirrored) }));
    const vertices = parts.reduce((sum, part) => sum + part.arrays.position.length / 3, 0);
    const names = NAMES.filter((name) => parts[0]!.arrays[name]);
    const columns = names.map((name) => ({ name, numbers: new Float32Array(vertices * SIZES[name]) }));
    const owners = new Float32Array(vertices);
    const indices = new Uint32Array(parts.reduce((sum, part) => sum + part.indices.length, 0));
    let [vertex, corner] = [0, 0];
    for (const part of parts) {
      const end = vertex + part.arrays.position.length / 3;
      for (const { name, numbers } of columns) numbers.set(part.arrays[name]!, vertex * SIZES[name]);
      owners.fill(part.draw, vertex, end);
      for (const index of part.indices) indices[corner++] = vertex + index;
      vertex = end;
    }

    const geometry = new BufferGeometry();
    for (const { name, numbers } of columns) geometry.setAttribute(name, new BufferAttribute(numbers, SIZES[name]));
    geometry.setAttribute("drawIndex", new BufferAttribute(owners, 1));
    return { geometry: geometry.setIndex(new BufferAttribute(indices, 1)), levels: [] };
  }

  #arraysOf(draw: number): Record<keyof typeof SIZES, Numbers | undefined> & { position: Numbers } {
    const { draws, meshes, skins } = this.#picture;
    const { positions, normals, uvs, colors } = meshes[draws.mesh[draw]!]!;
    const skin = skins[draws.skin[draw]!];
    return { position: positions, normal: normals, uv: uvs, color: colors, joints: skin?.joints, weights: skin?.weights };
  }

  /** A mirror turns triangles over, so they are turned back. */
  #indicesOf(draw: number, isMirrored: boolean): Uint32Array {
    const { indices } = this.#picture.meshes[this.#picture.draws.mesh[draw]!]!;
    if (!isMirrored) return indices;
    const reversed = this.#reversed.get(indices) ?? indices.toReversed();
    this.#reversed.set(indices, reversed);
    return reversed;
  }

  #levelsOf(draw: number, whole: Uint32Array): ReturnType<typeof levelsOf> {
    const levelled = this.#levelled.get(whole) ?? levelsOf(this.#picture.meshes[this.#picture.draws.mesh[draw]!]!, whole);
    this.#levelled.set(whole, levelled);
    return levelled;
  }

  #buffer(array: Numbers | Uint32Array, size: number): BufferAttribute {
    const buffer = this.#buffers.get(array) ?? new BufferAttribute(array, size);
    this.#buffers.set(array, buffer);
    return buffer;
  }
}
