// From the world to the pixels of a pane.

import { type PerspectiveCamera, Vector3 } from "three";

/** In CSS pixels, from a pane's top left. */
export interface Point {
  x: number;
  y: number;
}

const seen = new Vector3();

/** The pixels for each unit of length, at a depth of 1. */
export function zoomOf(camera: PerspectiveCamera, height: number): number {
  return (camera.projectionMatrix.elements[5] * height) / 2;
}

export class Screen {
  readonly #zoom: number;

  constructor(
    readonly camera: PerspectiveCamera,
    readonly width: number,
    readonly height: number,
  ) {
    this.#zoom = zoomOf(camera, height);
  }

  /** Null if it is out of view. `scale` is the pixels for each unit of length there. */
  point(place: Vector3): (Point & { scale: number }) | null {
    seen.copy(place).applyMatrix4(this.camera.matrixWorldInverse);
    if (!(seen.z < -this.camera.near)) return null;
    const point = this.#project(seen);
    return point.x >= 0 && point.x <= this.width && point.y >= 0 && point.y <= this.height ? point : null;
  }

  /** The part of a line that is in front of the camera, or null if it is all on one side of the view. */
  line(from: Vector3, to: Vector3): [Point, Point] | null {
    const a = from.clone().applyMatrix4(this.camera.matrixWorldInverse);
    const b = to.clone().applyMatrix4(this.camera.matrixWorldInverse);
    const near = -this.camera.near;
    if (!(a.z < near || b.z < near)) return null;
    if (a.z > near) a.lerp(b, (a.z - near) / (a.z - b.z));
    if (b.z > near) b.lerp(a, (b.z - near) / (b.z - a.z));
    const [p, q] = [this.#project(a), this.#project(b)];
    const isNear = Math.max(p.x, q.x) >= 0 && Math.min(p.x, q.x) <= this.width && Math.max(p.y, q.y) >= 0 && Math.min(p.y, q.y) <= this.height;
    return isNear ? [p, q] : null;
  }

  #project({ x, y, z }: Vector3): Point & { scale: number } {
    const scale = this.#zoom / -z;
    return { x: this.width / 2 + x * scale, y: this.height / 2 - y * scale, scale };
  }
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/** Thins out points, to one for each square of a grid. */
export function oneInEachCell<T extends Point>(points: T[], side: number): T[] {
  const cells = new Map<number, T>();
  for (const point of points) {
    const cell = Math.floor(point.x / side) * 65536 + Math.floor(point.y / side);
    if (!cells.has(cell)) cells.set(cell, point);
  }
  return [...cells.values()];
}
