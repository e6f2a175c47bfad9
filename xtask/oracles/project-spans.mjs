// Checks, knowing no field name, that a save kept the JSON and every byte of the blob: project-spans.mjs BEFORE AFTER
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

/** @param {string} path */
function split(path) {
  const file = readFileSync(path), end = 12 + file.readUInt32LE(8);
  return { json: JSON.parse(file.toString("utf8", 12, end).replace(/\0+$/, "")), blob: file.subarray((end + 3) & ~3) };
}

const [before, after] = process.argv.slice(2).map(split);
const unaccounted = Buffer.from(before.blob);

/** @param {unknown} value @returns {value is [number, number]} */
const isPair = (value) => Array.isArray(value) && value.length === 2 && value.every((n) => Number.isInteger(n) && n >= 0);
/** @param {Buffer} blob @param {[number, number]} span */
const bytesAt = (blob, [offset, length]) => blob.subarray(offset, offset + length);

/** @param {any} a @param {any} b @param {string} pointer */
function compare(a, b, pointer) {
  if (isPair(a) && isPair(b) && a[1] === b[1] && bytesAt(before.blob, a).equals(bytesAt(after.blob, b))) {
    bytesAt(unaccounted, a).fill(0);
  } else if (a && b && typeof a === "object" && typeof b === "object") {
    assert.deepEqual(Object.keys(b), Object.keys(a), `${pointer} has other keys`);
    for (const key of Object.keys(a)) compare(a[key], b[key], `${pointer}/${key}`);
  } else {
    assert.equal(b, a, `${pointer} changed`);
  }
}

compare(before.json, after.json, "");
const lost = unaccounted.findIndex((byte) => byte !== 0);
assert.equal(lost, -1, `no span carries the blob's byte ${lost} over`);
