// Reads bg2 models with npm's bg2io, and compares what it finds.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import Wrapper from "bg2io/Bg2ioWrapper.mjs";

/** @typedef {{ name: string, matName: string } & Record<(typeof ARRAYS)[number], number[]>} PolyList */
/** @typedef {{ header: any, materials: any[], joints: object, components: any, polyLists: PolyList[] }} Model */

const ARRAYS = /** @type {const} */ (["vertex", "normal", "texCoord0", "texCoord1", "texCoord2", "index"]);
const require = createRequire(import.meta.url);
const wasmBinary = readFileSync(require.resolve("bg2io/Bg2ioModule.wasm"));

/**
 * @param {Buffer} bytes
 * @returns {Promise<Model>}
 */
export async function openModel(bytes) {
  const instance = await require("bg2io/Bg2ioModule.cjs")({ wasmBinary });
  const model = new Wrapper({ instance }).loadBg2FileAsJson(bytes);
  // It throws nothing when it cannot parse a file.
  assert(model.header.endianess === 0 && model.polyLists.length > 0, "bg2io refuses the model");
  return { ...model, components: Array.isArray(model.components) ? model.components : [] };
}

/**
 * Opens somebody else's model, adding the joint block without which bg2io refuses it.
 * @param {string} path
 */
export function openOriginal(path) {
  const bytes = readFileSync(path);
  const at = 20 + bytes.readUInt32BE(16);
  const joints = bytes.toString("latin1", at, at + 4) === "join" ? "" : "join\0\0\0\x02{}";
  return openModel(Buffer.concat([bytes.subarray(0, at), Buffer.from(joints), bytes.subarray(at)]));
}

/**
 * @param {ArrayLike<number>} found
 * @param {ArrayLike<number>} wanted
 * @param {number} tolerance
 * @param {string} what
 */
export function assertClose(found, wanted, tolerance, what) {
  assert.equal(found.length, wanted.length, `${what}: ${found.length} numbers, not ${wanted.length}`);
  for (let at = 0; at < found.length; at++) {
    assert(Math.abs(found[at] - wanted[at]) <= tolerance, `${what}[${at}] is ${found[at]}, not ${wanted[at]}`);
  }
}

/**
 * One step of a 16-bit grid over these values.
 * @param {number[]} values
 */
export function gridStep(values) {
  return (values.reduce((a, b) => Math.max(a, b), 0) - values.reduce((a, b) => Math.min(a, b), 0)) / 65535;
}

/** @param {number[]} normals */
function unit(normals) {
  return normals.map((value, at) => value / Math.hypot(...normals.slice(at - (at % 3), at - (at % 3) + 3)));
}

/**
 * Requires that two models differ by no more than a project's quantization.
 * @param {Model} found
 * @param {Model} wanted
 */
export function assertSameModel({ polyLists: foundLists, ...found }, { polyLists: wantedLists, ...wanted }) {
  const byName = (/** @type {any[]} */ materials) => Object.fromEntries(materials.map((each) => [each.name, each]));
  assert.deepEqual({ ...found, materials: byName(found.materials) }, { ...wanted, materials: byName(wanted.materials) });
  wantedLists.forEach((list, index) => {
    const other = foundLists[index];
    assert.deepEqual([other.name, other.matName], [list.name, list.matName]);
    for (const key of ARRAYS) {
      const what = `${list.name}.${key}`;
      if (key === "normal") assertClose(unit(other[key]), unit(list[key]), 0.02, what);
      else assertClose(other[key], list[key], key === "vertex" || key === "texCoord0" ? gridStep(list[key]) : 0, what);
    }
  });
}
