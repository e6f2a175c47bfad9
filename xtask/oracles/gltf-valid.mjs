// Usage: gltf-valid.mjs FILE. Fails when Khronos's validator finds an error in a .gltf or .glb.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import validator from "gltf-validator";

const file = process.argv[2];
/** @param {string} path */
const bytes = async (path) => new Uint8Array(await readFile(path));
/** @type {{issues: {messages: {severity: number, code: string, pointer?: string, message: string}[]}}} */
const report = await validator.validateBytes(await bytes(file), {
  maxIssues: 0,
  externalResourceFunction: (/** @type {string} */ uri) => bytes(join(dirname(file), decodeURIComponent(uri))),
});
const errors = report.issues.messages.filter(({ severity }) => severity === 0);
assert.deepEqual(errors.map(({ code, pointer, message }) => `${code} ${pointer}: ${message}`), []);
