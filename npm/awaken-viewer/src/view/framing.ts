// Where the camera goes to show something.

import type { CompleteCamera } from "awaken-toolkit";
import { Box3, MathUtils, Vector3 } from "three";
import { diagonal, originBox, union } from "./boxes.js";
import { quantile } from "./subject.js";
import type { Version } from "./version.js";

/** Vertical, in degrees. */
const FOV = 40;
const UP = new Vector3(0, 1, 0);

export interface Viewpoint {
  position: Vector3;
  target: Vector3;
  fov: number;
}

/** What is to be in view. */
export interface Shot {
  boxes: Box3[];
  /** The share of the picture's width or height that they take. */
  share: number;
}

export function shotOfAll(versions: Version[]): Shot {
  const drawn = versions.flatMap((version) => version.outline(version.subject));
  const subject = union(drawn);
  const markers = versions.flatMap(markedOrigins);
  if (diagonal(subject) > 0) {
    const surroundings = subject.clone().expandByScalar(diagonal(subject) / 2);
    return { boxes: [...drawn, ...markers.filter((box) => surroundings.containsBox(box))], share: 0.8 };
  }
  const fixtures = versions.flatMap((version) => Array.from(version.fixtures.values(), ({ matrix }) => originBox(matrix)));
  return { boxes: withRoom([...drawn, ...markers, ...fixtures], 4), share: 0.7 };
}

export function shotOfSelection(versions: Version[]): Shot | null {
  const boxes = versions.flatMap((version) => {
    const { selection, selected } = version;
    if (!selection) return [];
    if (selected.size > 0) return version.outline(selected);
    return [originBox(selection.matrix)];
  });
  return closeUp(boxes, versions, 0.5);
}

export function shotOfChanges(versions: Version[]): Shot | null {
  const boxes = versions.flatMap((version) => {
    const size = diagonal(version.boxes.around(version.subject));
    // A changed sky is in view from anywhere.
    const draws = [...version.marking.draws.keys()].filter((draw) => diagonal(version.boxes.all[draw]!) <= size);
    return [...version.outline(draws), ...markedOrigins(version)];
  });
  return closeUp(boxes, versions, 0.66);
}

/** Of the marked entities that draw nothing. */
function markedOrigins(version: Version): Box3[] {
  return [...version.marking.entities.keys()].flatMap((entity) => (version.draws(entity) ? [] : (version.boxOf(entity) ?? [])));
}

/** With enough around small things to tell where they are. */
function closeUp(all: Box3[], versions: Version[], share: number): Shot | null {
  const boxes = all.filter((box) => !box.isEmpty());
  if (boxes.length === 0) return null;
  const subject = versions.flatMap((version) => version.subjectBoxes);
  const usual = quantile(subject.map(diagonal), 0.5) || 1;
  const size = diagonal(union(boxes));
  const whole = diagonal(union(subject));
  const room = size === 0 ? 3 * usual : Math.max(Math.min(usual, 6 * size), Math.min(whole / 4, 2.5 * size));
  return { boxes: withRoom(boxes, room), share };
}

function withRoom(boxes: Box3[], minSize: number): Box3[] {
  return [...boxes, new Box3().setFromCenterAndSize(union(boxes).getCenter(new Vector3()), new Vector3().setScalar(minSize / 2))];
}


/** The way from a subject to the camera: from the front and right, and from higher up the flatter it is. */
export function threeQuarters(boxes: Box3[]): Vector3 {
  const size = union(boxes).getSize(new Vector3());
  const tallness = Math.min(1, size.y / (Math.max(size.x, size.z) || 1));
  return new Vector3().setFromSphericalCoords(1, MathUtils.degToRad(MathUtils.lerp(54, 72, tallness)), MathUtils.degToRad(35));
}

/** The nearest viewpoint in the direction `back` that has every corner of the shot in view, centred. */
export function fit({ boxes, share }: Shot, back: Vector3, aspect: number): Viewpoint {
  const right = UP.clone().cross(back).normalize();
  const up = back.clone().cross(right);
  const slope = Math.tan(MathUtils.degToRad(FOV / 2)) * share;
  const across = squeeze(boxes, right, back, slope * aspect);
  const along = squeeze(boxes, up, back, slope);

  const all = union(boxes);
  const middle = all.getCenter(new Vector3()).dot(back);
  const depth = Math.max(across.depth, along.depth, middle + 0.6 * diagonal(all));
  const onAxis = (at: number) => right.clone().multiplyScalar(across.offset).addScaledVector(up, along.offset).addScaledVector(back, at);
  return { position: onAxis(depth), target: onAxis(middle), fov: FOV };
}

/** Where two opposite sides of the view meet when both touch the boxes. */
function squeeze(boxes: Box3[], side: Vector3, back: Vector3, slope: number): { offset: number; depth: number } {
  const farthest = (sign: number) => {
    const { x, y, z } = side.clone().multiplyScalar(sign).addScaledVector(back, slope);
    let most = -Infinity;
    for (const box of boxes) {
      if (box.isEmpty()) continue;
      most = Math.max(most, x * (x > 0 ? box.max : box.min).x + y * (y > 0 ? box.max : box.min).y + z * (z > 0 ? box.max : box.min).z);
    }
    return most;
  };
  const [high, low] = [farthest(1), farthest(-1)];
  return { offset: (high - low) / 2, depth: (high + low) / 2 / slope };
}

/** As near to a scene's camera as an upright perspective one gets. It orbits a point as far away as the subject. */
export function through(camera: CompleteCamera, matrix: Float32Array, subject: Box3): Viewpoint | null {
  const position = new Vector3().fromArray(matrix, 12);
  const forward = new Vector3().fromArray(matrix, 8).negate().normalize();
  if (!Number.isFinite(position.length()) || !(forward.length() > 0)) return null;
  // Straight down, the camera's own up says which way it is turned.
  if (Math.abs(forward.y) > 0.9999) forward.addScaledVector(new Vector3().fromArray(matrix, 4).normalize(), -0.01 * forward.y).normalize();

  const ahead = subject.getCenter(new Vector3()).sub(position).dot(forward);
  const distance = Math.max(ahead, diagonal(subject) / 10) || 1;
  const target = position.clone().addScaledVector(forward, distance);
  if (camera.orthoHeight === null) return { position, target, fov: MathUtils.clamp(camera.fovDeg, 1, 150) };
  const fov = 10;
  const away = Math.abs(camera.orthoHeight) / 2 / Math.tan(MathUtils.degToRad(fov / 2)) || distance;
  return { position: target.clone().addScaledVector(forward, -away), target, fov };
}
