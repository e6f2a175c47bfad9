// Makes a folder of models to import: models.mjs draco|pack SCALE FOLDER
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Document } from "@gltf-transform/core";
import { PNG } from "pngjs";
import { WAYS, io } from "../oracles/compression.mjs";
import { addGrid } from "../oracles/grid.mjs";

const [kind, scale, folder] = [process.argv[2], Number(process.argv[3]), process.argv[4]];

/** Hills, which differ for each seed. @param {number} seed */
const hills = (seed) => (/** @type {number} */ x, /** @type {number} */ z) =>
  0.1 * Math.sin(7 * x + seed) * Math.cos(5 * z - seed) + 0.01 * Math.sin(91 * x * z + 53 * x + seed) + 0.002 * Math.sin(517 * x - 431 * z);

/** A million triangles for each unit of scale. */
function terrain() {
  const document = new Document();
  for (let seed = 0; seed < 4; seed++) addGrid(document, Math.round(Math.sqrt(125_000 * scale)), hills(seed));
  return document;
}

/** 2,048 triangles and a texture of 64 x 64. @param {number} seed */
function prop(seed) {
  const document = new Document();
  const image = new PNG({ width: 64, height: 64 });
  for (let at = 0; at < image.data.length; at++) image.data[at] = at % 4 === 3 ? 255 : 128 + 127 * Math.sin(at * at * 1e-5 + seed);
  const texture = document.createTexture("paint").setImage(PNG.sync.write(image)).setMimeType("image/png");
  addGrid(document, 32, hills(seed)).setMaterial(document.createMaterial("Paint").setBaseColorTexture(texture));
  return document;
}

/** @type {[string, Uint8Array][]} */
const files = [];
if (kind === "draco") files.push(["terrain.glb", await WAYS.draco(await io.writeBinary(terrain()))]);
else for (let seed = 0; seed < Math.round(100 * scale); seed++) files.push([`prop-${seed}.glb`, await WAYS.draco(await io.writeBinary(prop(seed)))]);
mkdirSync(folder, { recursive: true });
for (const [name, bytes] of files) writeFileSync(join(folder, name), bytes);
