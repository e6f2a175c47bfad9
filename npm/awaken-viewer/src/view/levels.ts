// Coarser versions of a mesh, by vertex clustering, for copies so far away that the difference is below two pixels.

import type { Mesh } from "awaken-toolkit";
import { Box3, Vector3 } from "three";

/** How many cells each level has along each side of the mesh's box. */
const CELLS = [2, 4, 8, 16, 32];
/** Vertices in different parts of a texture stay apart, so that a palette's colours are kept. */
const UV_CELLS = 16;
const MAX_CELL_PIXELS = 2;

/** A range of an index buffer. */
export interface Level {
  /** The size on the screen up to which it may be drawn. */
  maxPixels: number;
  start: number;
  count: number;
}

/** The indices of every level end to end, and the levels from the coarsest to the whole mesh. All use the mesh's own vertices. */
export function levelsOf(mesh: Mesh, whole: Uint32Array): { indices: Uint32Array; levels: Level[] } {
  const coarse = CELLS.map((cells) => ({ maxPixels: cells * MAX_CELL_PIXELS, corners: cluster(mesh, whole, cells) }));
  const useful = coarse.filter(({ corners }) => corners.length > 0 && corners.length < 0.75 * whole.length);
  const parts = [...useful, { maxPixels: Infinity, corners: whole }];
  const indices = new Uint32Array(parts.reduce((sum, { corners }) => sum + corners.length, 0));
  let end = 0;
  const levels = parts.map(({ maxPixels, corners }) => {
    const start = end;
    indices.set(corners, start);
    end += corners.length;
    return { maxPixels, start, count: corners.length };
  });
  return { indices, levels };
}

/** The vertex of a cluster that is farthest out, so that the shape does not shrink. */
interface StandIn {
  vertex: number;
  reach: number;
}

function cluster({ positions, uvs }: Mesh, indices: Uint32Array, cells: number): number[] {
  const box = new Box3().setFromArray(positions);
  const point = new Vector3();
  const along = (share: number) => Math.min(Math.floor(share * cells), cells - 1) || 0;
  const cellOf = new Uint16Array(positions.length / 3);
  const standIns: StandIn[] = [];
  const clusters = new Map<number, StandIn>();
  for (let vertex = 0; vertex < cellOf.length; vertex++) {
    const { x, y, z } = box.getParameter(point.fromArray(positions, vertex * 3), point);
    const cell = (along(x) * cells + along(y)) * cells + along(z);
    const uvCell = (axis: number) => Math.floor((uvs?.[vertex * 2 + axis] ?? 0) * UV_CELLS) & (UV_CELLS - 1);
    const key = (cell * UV_CELLS + uvCell(0)) * UV_CELLS + uvCell(1);
    const reach = Math.hypot(x - 0.5 || 0, y - 0.5 || 0, z - 0.5 || 0);
    const standIn = clusters.get(key) ?? { vertex, reach };
    if (reach > standIn.reach) Object.assign(standIn, { vertex, reach });
    clusters.set(key, standIn);
    standIns.push(standIn);
    cellOf[vertex] = cell;
  }

  const kept: number[] = [];
  const seen = new Set<number>();
  for (let at = 0; at + 2 < indices.length; at += 3) {
    const [i, j, k] = [indices[at]!, indices[at + 1]!, indices[at + 2]!];
    const [a, b, c] = [cellOf[i]!, cellOf[j]!, cellOf[k]!];
    const key = (a * 2 ** 16 + b) * 2 ** 16 + c;
    if (a === b || b === c || c === a || seen.has(key)) continue;
    seen.add(key);
    kept.push(standIns[i]!.vertex, standIns[j]!.vertex, standIns[k]!.vertex);
  }
  return kept;
}
