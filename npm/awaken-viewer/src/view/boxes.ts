// A box around each draw, for culling, framing and pins. It may be larger than the module's exact bounds, never smaller.

import { Box3, Matrix4, Vector3 } from "three";
import { type Frame, MATRIX, type Picture } from "./picture.js";

const MAX_OUTLINED_DRAWS = 300;

const matrix = new Matrix4();
const part = new Box3();
const point = new Vector3();

export class DrawBoxes {
  /** In the world, by draw. One whose numbers are not finite is empty. */
  readonly all: Box3[];
  readonly #picture: Picture;
  readonly #meshes: Box3[];
  readonly #outermost: Vector3[][] = [];
  readonly #skins = new Map<string, Map<number, Box3>>();

  constructor(picture: Picture) {
    this.#picture = picture;
    this.#meshes = picture.meshes.map((mesh) => new Box3().setFromArray(mesh.positions));
    this.all = Array.from(picture.draws.entity, () => new Box3());
    for (const draw of this.all.keys()) this.update(draw, picture.frame);
  }

  update(draw: number, frame: Frame): void {
    const { mesh, skin, firstJoint } = this.#picture.draws;
    const box = this.all[draw]!;
    if (skin[draw]! < 0) {
      box.copy(this.#meshes[mesh[draw]!]!);
    } else {
      box.makeEmpty();
      for (const [joint, moved] of this.#jointBoxes(mesh[draw]!, skin[draw]!)) {
        part.copy(moved);
        if (joint >= 0) part.applyMatrix4(matrix.fromArray(frame.joints, (firstJoint[draw]! + joint) * MATRIX));
        box.union(part);
      }
    }
    box.applyMatrix4(matrix.fromArray(frame.draws, draw * MATRIX));
    if (!Number.isFinite(box.min.lengthSq() + box.max.lengthSq())) box.makeEmpty();
  }

  around(draws: Iterable<number>): Box3 {
    const box = new Box3();
    for (const draw of draws) box.union(this.all[draw]!);
    return box;
  }

  /** For framing: a few draws' outermost vertices, as boxes of no size, which hug a round shape as its box does not. */
  outline(draws: number[], frame: Frame): Box3[] {
    if (draws.length > MAX_OUTLINED_DRAWS) return draws.map((draw) => this.all[draw]!);
    const { mesh, skin } = this.#picture.draws;
    return draws.flatMap((draw) => {
      const box = this.all[draw]!;
      if (skin[draw]! >= 0 || box.isEmpty()) return [box];
      const corners = (this.#outermost[mesh[draw]!] ??= outermost(this.#picture.meshes[mesh[draw]!]!.positions));
      matrix.fromArray(frame.draws, draw * MATRIX);
      return corners.map((corner) => new Box3().expandByPoint(point.copy(corner).applyMatrix4(matrix)));
    });
  }

  /** The box of the vertices that each joint moves, and at -1 of those that none does. */
  #jointBoxes(mesh: number, skin: number): Map<number, Box3> {
    const key = `${mesh} ${skin}`;
    const known = this.#skins.get(key);
    if (known) return known;

    const boxes = new Map<number, Box3>();
    const add = (joint: number) => boxes.set(joint, (boxes.get(joint) ?? new Box3()).expandByPoint(point));
    const { positions } = this.#picture.meshes[mesh]!;
    const { joints, weights } = this.#picture.skins[skin]!;
    for (let vertex = 0; vertex < positions.length / 3; vertex++) {
      point.fromArray(positions, vertex * 3);
      const slots = [0, 1, 2, 3].map((slot) => vertex * 4 + slot).filter((slot) => weights[slot]! > 0);
      for (const slot of slots) add(joints[slot]!);
      if (slots.length === 0) add(-1);
    }
    this.#skins.set(key, boxes);
    return boxes;
  }
}

/** The farthest vertex toward each side, edge and corner of a cube. */
function outermost(positions: Float32Array): Vector3[] {
  const found = new Set<number>();
  const steps = [-1, 0, 1];
  for (const [x, y, z] of steps.flatMap((x) => steps.flatMap((y) => steps.map((z) => [x, y, z] as const)))) {
    let [best, farthest] = [0, -Infinity];
    for (let at = 0; at < positions.length; at += 3) {
      const reach = x * positions[at]! + y * positions[at + 1]! + z * positions[at + 2]!;
      if (reach > farthest) [best, farthest] = [at, reach];
    }
    found.add(best);
  }
  return Array.from(found, (at) => new Vector3().fromArray(positions, at));
}

export function diagonal(box: Box3): number {
  return box.isEmpty() ? 0 : box.min.distanceTo(box.max);
}

export function union(boxes: Iterable<Box3>): Box3 {
  const all = new Box3();
  for (const box of boxes) all.union(box);
  return all;
}

/** The box of no size at a matrix's origin. */
export function originBox(matrix: Float32Array): Box3 {
  const origin = new Vector3().fromArray(matrix, 12);
  return Number.isFinite(origin.lengthSq()) ? new Box3(origin, origin.clone()) : new Box3();
}
