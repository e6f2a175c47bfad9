// Tells what a scene is of from its backdrop: a sky, an endless floor, or a thing parked far away.

import { type Box3, Vector3 } from "three";
import { diagonal, union } from "./boxes.js";

const MAX_BACKDROPS = 8;
/** How many times as large as all the rest a floor, and a sky, must be. */
const MIN_FLOOR_RATIO = 5;
const MIN_SKY_RATIO = 10;
/** How many times as far from the middle as nine in ten of the others a stray must be. */
const MIN_STRAY_RATIO = 12;

/** The indices of the boxes that are worth framing. */
export function subjectOf(boxes: Box3[]): number[] {
  const drawn = [...boxes.keys()].filter((index) => !boxes[index]!.isEmpty());
  return withoutBackdrops(boxes, withoutStrays(boxes, drawn));
}

function withoutBackdrops(boxes: Box3[], indices: number[]): number[] {
  const sizes = boxes.map(diagonal);
  const sorted = indices.toSorted((a, b) => sizes[b]! - sizes[a]!);
  const most = Math.min(MAX_BACKDROPS, sorted.length - 1);
  const rest = union(sorted.slice(most).map((index) => boxes[index]!));
  for (let count = most; count > 0; count--) {
    const largest = sorted.slice(0, count).map((index) => boxes[index]!);
    const isFew = count <= Math.max(2, sorted.length / 4);
    if (isFew && largest.every((box) => isBackdrop(box, rest))) return sorted.slice(count);
    rest.union(largest[count - 1]!);
  }
  return sorted;
}

function isBackdrop(box: Box3, rest: Box3): boolean {
  if (diagonal(rest) === 0) return false;
  const size = box.getSize(new Vector3());
  const ratio = diagonal(box) / diagonal(rest);
  if (size.y < 0.05 * Math.min(size.x, size.z)) return ratio > MIN_FLOOR_RATIO;
  const middle = box.clone().expandByVector(size.multiplyScalar(-0.25));
  return ratio > MIN_SKY_RATIO && middle.containsBox(rest);
}

function withoutStrays(boxes: Box3[], indices: number[]): number[] {
  if (indices.length < 4) return indices;
  const centers = indices.map((index) => boxes[index]!.getCenter(new Vector3()));
  const middle = new Vector3().fromArray([0, 1, 2].map((axis) => quantile(centers.map((center) => center.getComponent(axis)), 0.5)));
  const spread = quantile(centers.map((center) => center.distanceTo(middle)), 0.9);
  const limit = MIN_STRAY_RATIO * (spread + quantile(indices.map((index) => diagonal(boxes[index]!)), 0.5));
  return indices.filter((index) => boxes[index]!.distanceToPoint(middle) <= limit);
}

/** The value that this share of the values is not above, or 0 if there are none. */
export function quantile(values: number[], share: number): number {
  return Float64Array.from(values).sort()[Math.floor(share * (values.length - 1))] ?? 0;
}
