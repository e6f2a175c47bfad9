// Usage: gltfpack-sizes.mjs SHIP_FILE MODEL…
// Prints, as JSON, the size with brotli of the ship file and of what gltfpack makes of the models.
import { readFileSync } from "node:fs";
import { brotliCompressSync } from "node:zlib";
import { Document } from "@gltf-transform/core";
import { dedup, mergeDocuments, unpartition } from "@gltf-transform/functions";
import { io, packed } from "./compression.mjs";

const [shipFile, ...paths] = process.argv.slice(2);
const size = (/** @type {Uint8Array} */ bytes) => brotliCompressSync(bytes).length;

// In one file, each model is a scene, and their texture is there once.
const together = new Document();
const apart = [];
for (const path of paths) {
  const model = await io.read(path);
  apart.push(await io.writeBinary(model));
  mergeDocuments(together, model);
}
await together.transform(unpartition(), dedup({ propertyTypes: ["Texture"] }));

/** @param {Uint8Array[]} models @param {string[]} flags */
async function total(models, ...flags) {
  let sum = 0;
  for (const model of models) sum += size(await packed(...flags)(model));
  return sum;
}

const oneFile = [await io.writeBinary(together)];
const peer = {
  "in one file": await total(oneFile),
  "in one file with -cc": await total(oneFile, "-cc"),
  "one by one": await total(apart),
  "one by one with -cc": await total(apart, "-cc"),
};
console.log(JSON.stringify({ ours: size(readFileSync(shipFile)), peer }));
