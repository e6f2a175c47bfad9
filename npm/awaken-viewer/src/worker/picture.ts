// Copies what a stage shows into plain data. Meshes and skins are the stage's own arrays: post them, never transfer them.

import type { CompleteMaterial, Draw, Entity, Stage, Texture } from "awaken-toolkit";
import { messageOf } from "../errors.js";
import { type Draws, type Frame, MAPS, MATRIX, type Picture } from "../view/picture.js";

/** The scene that is loaded, as it is posed now, with the world matrices of the `placed` entities. */
export function pictureOf(stage: Stage, placed: Iterable<Entity>): Picture {
  const list = stage.draws();
  const meshes = new Distinct<Picture["meshes"][number]>();
  const skins = new Distinct<Picture["skins"][number]>();
  const materials = new Distinct<CompleteMaterial>();
  const skeletons = skeletonsOf(list);
  const draws: Draws = {
    entity: Float64Array.from(list, (draw) => draw.entity),
    mesh: Uint32Array.from(list, ({ mesh }) => meshes.indexOf(mesh.id, mesh)),
    material: Uint32Array.from(list, (draw) => materials.indexOf(draw.materialId, draw.material)),
    skin: Int32Array.from(list, ({ skin }) => (skin ? skins.indexOf(skin.id, { id: skin.id, joints: skin.joints, weights: skin.weights }) : -1)),
    firstJoint: Uint32Array.from(list, ({ skin }) => (skin && skeletons.get(skin.matrices)) ?? 0),
  };

  const matrices = new Map<Entity, Float32Array>();
  for (const entity of placed) {
    const matrix = stage.worldMatrix(entity);
    if (matrix) matrices.set(entity, matrix);
  }

  return {
    meshes: meshes.items,
    skins: skins.items,
    materials: materials.items,
    draws,
    lights: stage.lights().map(({ entity, light }) => ({ entity, light })),
    cameras: stage.cameras(1).map(({ entity, camera }) => ({ entity, camera })),
    frame: frameWith(stage, list),
    placed: matrices,
    ...decodeTextures(stage, materials.items),
  };
}

/** The stage's pose. */
export function frameOf(stage: Stage): Frame {
  return frameWith(stage, stage.draws());
}

function frameWith(stage: Stage, draws: Draw[]): Frame {
  return {
    draws: concat(draws.map((draw) => draw.matrix)),
    joints: concat([...skeletonsOf(draws).keys()]),
    lights: concat(stage.lights().map((light) => light.matrix)),
    cameras: concat(stage.cameras(1).map((camera) => camera.matrix)),
  };
}

/** Each skeleton's matrices, which its draws share, with the number of joints before it. */
function skeletonsOf(draws: Draw[]): Map<Float32Array, number> {
  const skeletons = new Map<Float32Array, number>();
  let joints = 0;
  for (const { skin } of draws) {
    if (!skin || skeletons.has(skin.matrices)) continue;
    skeletons.set(skin.matrices, joints);
    joints += skin.matrices.length / MATRIX;
  }
  return skeletons;
}

function decodeTextures(stage: Stage, materials: CompleteMaterial[]): Pick<Picture, "textures" | "problems"> {
  const textures = new Map<string, Texture>();
  const problems: string[] = [];
  for (const id of new Set(materials.flatMap((material) => MAPS.map((map) => material[map])))) {
    if (id === "") continue;
    try {
      const texture = stage.texture(id);
      if (texture.format === undefined) textures.set(id, texture);
      else problems.push(`The texture "${id}" is not shown: it is in the device format ${texture.format}.`);
    } catch (error) {
      problems.push(`The texture "${id}" is not shown: ${messageOf(error)}`);
    }
  }
  return { textures, problems };
}

function concat(parts: Float32Array[]): Float32Array {
  const all = new Float32Array(parts.reduce((length, part) => length + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    all.set(part, offset);
    offset += part.length;
  }
  return all;
}

/** A list that has the first item given for each id. */
class Distinct<T> {
  readonly items: T[] = [];
  readonly #indices = new Map<string, number>();

  indexOf(id: string, item: T): number {
    const index = this.#indices.get(id) ?? this.items.push(item) - 1;
    this.#indices.set(id, index);
    return index;
  }
}
