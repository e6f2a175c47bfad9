// How far animation moved between two ship files in the JSON form: node pose-error.mjs BEFORE.json AFTER.json [RATE]
// Each clip is sampled RATE times a second (60). The error is the farthest that a point near a joint strays, as a share
// of the skeleton's size. Prints it as JSON, with the clip and the joint, and the numbers of clips and keys.
import { readFileSync } from "node:fs";

/** @typedef {number[]} Vector */
/** @typedef {"position" | "rotation" | "scale"} Path */
/** @typedef {{joint: number, path: Path, interpolation: string, times: number[], values: number[]}} Channel */
/** @typedef {{duration: number, skeleton: string, channels: Channel[]}} Clip */
/** @typedef {{name: string, parent: number} & Partial<Record<Path, Record<string, number>>>} Joint */
/** @typedef {{clips?: Record<string, Clip>, skeletons: Record<string, {joints: Joint[]}>}} ShipFile */

const REST = { position: { x: 0, y: 0, z: 0 }, rotation: { x: 0, y: 0, z: 0, w: 1 }, scale: { x: 1, y: 1, z: 1 } };
/** How far from its joint each point lies, as a share of the size. */
const REACH = 0.1;
const AXES = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];

/** @type {(a: Vector, b: Vector) => Vector} */
const add = (a, b) => a.map((x, i) => x + b[i]);
/** @type {(a: Vector, k: number) => Vector} */
const times = (a, k) => a.map((x) => x * k);
/** @type {(a: Vector, b: Vector) => number} */
const dot = (a, b) => a.reduce((sum, x, i) => sum + x * b[i], 0);
/** @type {(a: Vector, b: Vector) => Vector} */
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @type {(a: Vector) => Vector} */
const unit = (a) => times(a, 1 / Math.sqrt(dot(a, a)));
/** @type {(a: Vector, b: Vector) => number} */
const distance = (a, b) => Math.hypot(...add(a, times(b, -1)));

/** @type {(a: Vector, b: Vector, u: number) => Vector} */
function slerp(a, b, u) {
  [a, b] = [unit(a), unit(b)];
  if (dot(a, b) < 0) b = times(b, -1);
  const angle = Math.acos(Math.min(1, dot(a, b)));
  return angle < 1e-6 ? a : add(times(a, Math.sin((1 - u) * angle)), times(b, Math.sin(u * angle)));
}

/**
 * By glTF's rules: the ends hold, rotations slerp, and cubic keys are Hermite splines.
 * @type {(channel: Channel, t: number) => Vector}
 */
function sample({ times: at, values, path, interpolation }, t) {
  const width = path === "rotation" ? 4 : 3;
  const isCubic = interpolation === "cubic";
  /** @type {(key: number, nth: number) => Vector} */
  const part = (key, nth) => {
    const start = (isCubic ? key * 3 + nth : key) * width;
    return values.slice(start, start + width);
  };
  const next = at.findIndex((time) => time > t);
  if (next <= 0) return part(next < 0 ? at.length - 1 : 0, 1);
  const span = at[next] - at[next - 1];
  const u = (t - at[next - 1]) / span;
  const [a, b] = [part(next - 1, 1), part(next, 1)];
  if (interpolation === "step") return a;
  if (!isCubic) return width === 4 ? slerp(a, b, u) : add(times(a, 1 - u), times(b, u));
  const ends = add(times(a, 2 * u ** 3 - 3 * u * u + 1), times(b, 3 * u * u - 2 * u ** 3));
  const tangents = add(times(part(next - 1, 2), u ** 3 - 2 * u * u + u), times(part(next, 0), u ** 3 - u * u));
  return add(ends, times(tangents, span));
}

/**
 * Gives where a point of a joint is at time `t`, or without a clip at rest.
 * @type {(joints: Joint[], clip?: Clip, t?: number) => (index: number, point: Vector) => Vector}
 */
function posed(joints, clip, t = 0) {
  /** @type {(joint: Joint, path: Path) => Vector} */
  const rest = (joint, path) => Object.values({ ...REST[path], ...joint[path] });
  const locals = joints.map((joint) => {
    return { position: rest(joint, "position"), rotation: unit(rest(joint, "rotation")), scale: rest(joint, "scale") };
  });
  for (const channel of clip?.channels ?? []) {
    const value = sample(channel, t);
    locals[channel.joint][channel.path] = channel.path === "rotation" ? unit(value) : value;
  }
  return (index, point) => {
    for (; index >= 0; index = joints[index].parent) {
      const { position, rotation, scale } = locals[index];
      const scaled = point.map((x, i) => x * scale[i]);
      const twist = times(cross(rotation, scaled), 2);
      point = [position, scaled, times(twist, rotation[3]), cross(rotation, twist)].reduce(add);
    }
    return point;
  };
}

/** @type {ShipFile[]} */
const [before, after] = process.argv.slice(2, 4).map((path) => JSON.parse(readFileSync(path, "utf8")));
const rate = Number(process.argv[4] ?? 60);

let worst = { share: 0, clip: "", joint: "" };
for (const [id, clip] of Object.entries(before.clips ?? {})) {
  const other = after.clips?.[id];
  if (!other) throw new Error(`the clip ${id} is gone`);
  const { joints } = before.skeletons[clip.skeleton];
  const rest = posed(joints);
  const origins = joints.map((_, index) => rest(index, [0, 0, 0]));
  const size = Math.max(...origins.flatMap((p) => origins.map((q) => distance(p, q)))) || 1;
  const points = origins.map((origin, index) => {
    return AXES.map((axis) => times(axis, (REACH * size) / distance(rest(index, axis), origin)));
  });
  for (let t = 0.004; t < clip.duration + 1 / rate; t += 1 / rate) {
    const [from, to] = [posed(joints, clip, t), posed(after.skeletons[other.skeleton].joints, other, t)];
    for (const [index, near] of points.entries()) {
      const share = Math.max(...near.map((point) => distance(from(index, point), to(index, point)))) / size;
      if (Number.isNaN(share)) throw new Error(`${joints[index].name} is nowhere in ${id}`);
      if (share > worst.share) worst = { share, clip: id, joint: joints[index].name };
    }
  }
}

/** @type {(file: ShipFile) => number} */
const keys = (file) => Object.values(file.clips ?? {}).flatMap((clip) => clip.channels).reduce((sum, it) => sum + it.times.length, 0);
const clips = Object.keys(before.clips ?? {}).length;
console.log(JSON.stringify({ ...worst, clips, keysBefore: keys(before), keysAfter: keys(after) }));
