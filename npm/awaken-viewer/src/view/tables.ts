// What differs between the draws of one call, in textures that shaders.ts reads by a draw's index.

import { DataTexture, FloatType, RGBAFormat } from "three";
import type { Marking } from "./marking.js";
import { MARKS } from "./types.js";
import type { Frame, Picture } from "./picture.js";

/** In texels. Every WebGL 2 device allows it. */
export const TABLE_WIDTH = 2048;
/** The numbers of a record, which is four texels. */
const RECORD = 16;
/** Where in a record of `surfaces` it says whether the draw is selected. */
const SELECTED = 14;

export class Tables {
  readonly #matrices: Table;
  readonly #joints: Table;
  readonly #surfaces: Table;

  constructor({ draws, materials, frame }: Picture, marking: Marking) {
    this.#matrices = new Table(frame.draws.length);
    this.#joints = new Table(frame.joints.length);
    this.#surfaces = new Table(draws.entity.length * RECORD);
    for (const [draw, index] of draws.material.entries()) {
      const { color, emissive, roughness, metalness, alphaCutoff } = materials[index]!;
      const mark = marking.draws.get(draw);
      const record = [
        ...color,
        ...[emissive[0], emissive[1], emissive[2], 0],
        ...[roughness, metalness, alphaCutoff, draws.firstJoint[draw]!],
        ...[mark ? MARKS.indexOf(mark) : -1, marking.ghosts.get(draw) ?? 0],
      ];
      this.#surfaces.numbers.set(record, draw * RECORD);
    }
    this.pose(frame);
  }

  get uniforms(): Record<string, { value: DataTexture }> {
    return {
      drawMatrices: { value: this.#matrices.texture },
      jointMatrices: { value: this.#joints.texture },
      surfaces: { value: this.#surfaces.texture },
    };
  }

  pose(frame: Frame): void {
    this.#matrices.numbers.set(frame.draws);
    this.#joints.numbers.set(frame.joints);
    this.#matrices.texture.needsUpdate = this.#joints.texture.needsUpdate = true;
  }

  select(draws: Iterable<number>): void {
    const { numbers, texture } = this.#surfaces;
    for (let at = SELECTED; at < numbers.length; at += RECORD) numbers[at] = 0;
    for (const draw of draws) numbers[draw * RECORD + SELECTED] = 1;
    texture.needsUpdate = true;
  }

  dispose(): void {
    for (const table of [this.#matrices, this.#joints, this.#surfaces]) table.texture.dispose();
  }
}

class Table {
  readonly numbers: Float32Array;
  readonly texture: DataTexture;

  constructor(length: number) {
    const rows = Math.max(1, Math.ceil(length / 4 / TABLE_WIDTH));
    this.numbers = new Float32Array(rows * TABLE_WIDTH * 4);
    this.texture = new DataTexture(this.numbers, TABLE_WIDTH, rows, RGBAFormat, FloatType);
    this.texture.needsUpdate = true;
  }
}
