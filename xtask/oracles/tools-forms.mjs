// Checks, with Node's own gunzip and base64, that two forms of one export hold the same: tools-forms.mjs JSON FG
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { decodeClip, encodeClip } from "../reference/project.mjs";

const text = JSON.parse(readFileSync(process.argv[2], "utf8"));
const file = gunzipSync(readFileSync(process.argv[3]));
assert.deepEqual([file.toString("latin1", 0, 4), file.readUInt32LE(4)], ["AWKS", 2]);
const end = 12 + file.readUInt32LE(8);
const binary = JSON.parse(file.toString("utf8", 12, end)), blob = file.subarray((end + 3) & ~3);

/** @param {[number, number]} span */
const bytesAt = ([offset, length]) => blob.subarray(offset, offset + length);

/** @param {any} a from the JSON form @param {any} b from the container @param {string} pointer */
function compare(a, b, pointer) {
  if (typeof a === "string" && Array.isArray(b)) return assert.equal(bytesAt([b[0], b[1]]).toString("base64"), a, pointer);
  if (!a || typeof a !== "object") return assert.equal(b, a, pointer);
  assert.deepEqual(Object.keys(b).sort(), Object.keys(a).sort(), pointer);
  for (const key of Object.keys(a)) compare(a[key], b[key], `${pointer}/${key}`);
}

assert.equal(binary.scene === null, "entry" in binary, "the entry scene is held once");
binary.scene ??= binary.scenes[binary.entry];
for (const clips of [binary.clips ?? {}, binary.rigClips ?? {}]) {
  for (const [id, clip] of Object.entries(clips).filter(([, clip]) => clip.keys)) {
    const keys = clip.keys.length > 2 ? new Uint8Array(Float64Array.from(clip.keys).buffer) : Uint8Array.from(bytesAt(clip.keys));
    const decoded = decodeClip({ ...clip, keys });
    clips[id] = JSON.parse(JSON.stringify(encodeClip(decoded, false)));
  }
}
compare(text, binary, "");
