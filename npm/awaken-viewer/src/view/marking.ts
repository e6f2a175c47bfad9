// Turns the marks of entities into what each version draws for them.

import type { Entity } from "awaken-toolkit";
import { Vector3 } from "three";
import { MATRIX, type Picture, matrixAt } from "./picture.js";
import type { Differences, Mark } from "./types.js";

/** How far apart two numbers of a matrix may be, as a share of their size, and still count as rounding. */
const MAX_ROUNDING = 1e-6;
/** How plain the ghost of a thing is that still exists, beside that of one that was removed. */
const FAINT = 0.45;

export interface Marking {
  /** As they were given. */
  entities: Map<Entity, Mark>;
  /** By draw. What was carried along by a moved parent counts as moved. */
  draws: Map<number, Mark>;
  /** By draw of the older version: how plain its ghost is, up to 1. */
  ghosts: Map<number, number>;
  /** For the newer version: the way that each moved entity went. */
  arrows: { from: Vector3; to: Vector3 }[];
}

export function unmarked(): Marking {
  return { entities: new Map(), draws: new Map(), ghosts: new Map(), arrows: [] };
}

export function markingsOf(pictures: [Picture | null, Picture | null], { marks, partners }: Differences): [Marking, Marking] {
  const [older, newer] = pictures;
  const [before, after] = [markingOf(older, marks[0]), markingOf(newer, marks[1])];
  for (const [draw, mark] of before.draws) {
    if (mark === "removed") before.ghosts.set(draw, 1);
  }
  if (!older || !newer) return [before, after];

  const [oldDraws, newDraws] = [drawsByEntity(older), drawsByEntity(newer)];
  for (const [entity, draw] of newDraws) {
    const partner = partners.get(entity);
    const oldDraw = partner === undefined ? undefined : oldDraws.get(partner);
    if (oldDraw === undefined || isSame(matrixAt(older.frame.draws, oldDraw), matrixAt(newer.frame.draws, draw))) continue;
    before.ghosts.set(oldDraw, FAINT);
    if (!before.draws.has(oldDraw)) before.draws.set(oldDraw, "moved");
    if (!after.draws.has(draw)) after.draws.set(draw, "moved");
  }

  for (const [entity, mark] of marks[1]) {
    const partner = partners.get(entity);
    if (mark !== "moved" || partner === undefined) continue;
    const [from, to] = [originOf(older, oldDraws, partner), originOf(newer, newDraws, entity)];
    if (from && to && !from.equals(to)) after.arrows.push({ from, to });
  }
  return [before, after];
}

export function drawsByEntity(picture: Picture): Map<Entity, number> {
  return new Map(Array.from(picture.draws.entity, (entity, draw) => [entity, draw]));
}

function markingOf(picture: Picture | null, entities: Map<Entity, Mark>): Marking {
  const marking = { ...unmarked(), entities };
  for (const [draw, entity] of picture?.draws.entity.entries() ?? []) {
    const mark = entities.get(entity);
    if (mark) marking.draws.set(draw, mark);
  }
  return marking;
}

function originOf(picture: Picture, draws: Map<Entity, number>, entity: Entity): Vector3 | undefined {
  const draw = draws.get(entity);
  const matrix = picture.placed.get(entity) ?? (draw === undefined ? undefined : matrixAt(picture.frame.draws, draw));
  return matrix && new Vector3().fromArray(matrix, 12);
}

function isSame(a: Float32Array, b: Float32Array): boolean {
  for (let column = 0; column < MATRIX; column += 4) {
    const limit = MAX_ROUNDING * Math.max(Math.hypot(a[column]!, a[column + 1]!, a[column + 2]!), column === 12 ? 1 : 0);
    for (let at = column; at < column + 3; at++) {
      if (Math.abs(a[at]! - b[at]!) > limit) return false;
    }
  }
  return true;
}
