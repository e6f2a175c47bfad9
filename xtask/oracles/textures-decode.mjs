// Usage: textures-decode.mjs SHIPPED AGAIN SOURCE. Three ship files in JSON: an optimized one, that one as our decoder
// reads it, and the game as it was. Fails unless libwebp gives the pixels of AGAIN, and the alpha of SOURCE.
// Prints the form and PSNR of each texture.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { psnr, rgba } from "./textures.mjs";

const [shipped, again, source] = process.argv.slice(2).map((path) => JSON.parse(readFileSync(path, "utf8")).textures);
const file = (/** @type {{data: string}} */ texture) => Buffer.from(texture.data, "base64");

const found = [];
for (const [id, texture] of Object.entries(shipped)) {
  assert.equal(again[id].mime, "image/png");
  const [theirs, ours, before] = await Promise.all([texture, again[id], source[id]].map(file).map(rgba));
  assert.ok(theirs.equals(ours), `libwebp decodes ${id} to other pixels`);
  assert.ok(file(texture).length <= file(source[id]).length, `${id} grew`);
  assert.ok(before.every((sample, index) => index % 4 < 3 || sample === theirs[index]), `the alpha of ${id} changed`);
  const chunk = texture.mime === "image/webp" ? file(texture).toString("latin1", 12, 16).trim() : "PNG";
  found.push({ id, form: chunk, psnr: psnr(before, theirs) });
}
console.log(JSON.stringify(found));
