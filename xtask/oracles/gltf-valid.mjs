// Usage: gltf-valid.mjs FILE... Fails when Khronos's validator finds an error in a .gltf or .glb.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import validator from "gltf-validator";

/** @param {string} path */
const bytes = async (path) => new Uint8Array(await readFile(path));
const found = [];
for (const file of process.argv.slice(2)) {
  /** @type {{issues: {messages: {severity: number, code: string, pointer?: string, message: string}[]}}} */
  const report = await validator.validateBytes(await bytes(file), {
    maxIssues: 0,
    externalResourceFunction: (/** @type {string} */ uri) => bytes(join(dirname(file), decodeURIComponent(uri))),
  });
  const errors = report.issues.messages.filter(({ severity }) => severity === 0);
  found.push(...errors.map(({ code, pointer, message }) => `${file}: ${code} ${pointer}: ${message}`));
}
assert.deepEqual(found, []);
