// Sorts draws into few calls. A repeated mesh is instanced, small rare ones are merged, and a large batch is cut by place to be culled.

import { Box3, Vector3 } from "three";
import { Geometries, type Vertices } from "./geometry.js";
import type { Variant } from "./materials.js";
import type { Picture } from "./picture.js";

/** All the copies of a mesh in a group are merged with others if they have no more vertices than this. */
const MAX_MERGED_VERTICES = 2048;
/** A batch is cut while it has more than this many triangles, and more than this share of the scene's. */
const MIN_CUT_TRIANGLES = 100_000;
const MIN_CUT_SHARE = 1 / 48;
/** A scene with more has no shadow, which would draw it twice, and draws far copies of a mesh coarsely. */
export const MAX_EXACT_TRIANGLES = 1_000_000;
/** Fewer copies do not repay the making of coarse levels. */
const MIN_LEVELLED_COPIES = 8;
/** Up to this many see-through draws each get a call, so that they are sorted by depth. */
const MAX_SORTED_DRAWS = 256;

/** What the draws of a batch have in common. */
export interface Traits {
  variant: Variant;
  isMirrored: boolean;
  isMarked: boolean;
  isGhost: boolean;
  castsShadow: boolean;
}

export interface Batch extends Traits, Vertices {
  draws: number[];
}

export function batchesOf(picture: Picture, boxes: Box3[], traitsOf: (draw: number) => Traits): Batch[] {
  const { mesh, skin } = picture.draws;
  const traits = boxes.map((_, draw) => traitsOf(draw));
  const isBlended = (draw: number) => traits[draw]!.variant.material.alphaMode === "blend";
  const all = [...boxes.keys()].filter((draw) => trianglesOf(picture, [draw]) > 0);
  const sortsBlended = all.filter(isBlended).length <= MAX_SORTED_DRAWS;
  const triangles = trianglesOf(picture, all);
  const maxTriangles = Math.max(MIN_CUT_TRIANGLES, MIN_CUT_SHARE * triangles);
  const cut = (draws: number[]) => cutByPlace(draws, boxes, (part) => trianglesOf(picture, part) > maxTriangles);

  const geometries = new Geometries(picture);
  const batches: Batch[] = [];
  const add = (draws: number[], how: "instanced" | "levelled" | "merged") => {
    const shared = traits[draws[0]!]!;
    const { isMirrored } = shared;
    const vertices = how === "merged" ? geometries.merged(draws, isMirrored) : geometries.instanced(draws, isMirrored, how === "levelled");
    batches.push({ ...shared, ...vertices, draws });
  };

  const groups = groupBy(all, (draw) => traits[draw]!.variant).flatMap((draws) => groupBy(draws, (draw) => flagsOf(traits[draw]!)));
  for (const group of groups) {
    if (sortsBlended && isBlended(group[0]!)) {
      for (const draw of group) add([draw], "instanced");
      continue;
    }
    const rare: number[][] = [];
    for (const copies of groupBy(group, (draw) => `${mesh[draw]} ${skin[draw]}`)) {
      const vertices = picture.meshes[mesh[copies[0]!]!]!.positions.length / 3;
      const isLevelled = triangles > MAX_EXACT_TRIANGLES && copies.length >= MIN_LEVELLED_COPIES && skin[copies[0]!]! < 0;
      if (copies.length * vertices <= MAX_MERGED_VERTICES) rare.push(copies);
      else for (const part of cut(copies)) add(part, isLevelled ? "levelled" : "instanced");
    }
    if (rare.length === 0) continue;
    for (const part of cut(rare.flat())) add(part, rare.length === 1 ? "instanced" : "merged");
  }
  return batches;
}

export function trianglesOf({ meshes, draws }: Picture, which: Iterable<number>): number {
  let corners = 0;
  for (const draw of which) corners += meshes[draws.mesh[draw]!]!.indices.length;
  return corners / 3;
}

function flagsOf({ isMirrored, isMarked, isGhost, castsShadow }: Traits): number {
  return +isMirrored + 2 * +isMarked + 4 * +isGhost + 8 * +castsShadow;
}

function groupBy(draws: number[], keyOf: (draw: number) => unknown): number[][] {
  const groups = new Map<unknown, number[]>();
  for (const draw of draws) {
    const key = keyOf(draw);
    const group = groups.get(key);
    if (group) group.push(draw);
    else groups.set(key, [draw]);
  }
  return [...groups.values()];
}

/** Halves the draws along their longest side until no part is too large. */
function cutByPlace(draws: number[], boxes: Box3[], isTooLarge: (draws: number[]) => boolean): number[][] {
  if (draws.length < 2 || !isTooLarge(draws)) return [draws];
  const corners = new Box3();
  for (const draw of draws) {
    if (!boxes[draw]!.isEmpty()) corners.expandByPoint(boxes[draw]!.min);
  }
  const { x, y, z } = corners.getSize(new Vector3());
  const axis = x >= y && x >= z ? "x" : z >= y ? "z" : "y";
  const sorted = draws.toSorted((a, b) => boxes[a]!.min[axis] - boxes[b]!.min[axis]);
  const half = sorted.length >> 1;
  return [sorted.slice(0, half), sorted.slice(half)].flatMap((part) => cutByPlace(part, boxes, isTooLarge));
}
