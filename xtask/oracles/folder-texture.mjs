// Holds a texture of a packed project against a PNG file, as pngjs reads it: folder-texture.mjs PROJECT ID PNG
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { PNG } from "pngjs";
import { readContainer } from "../reference/container.mjs";

const BIT_DEPTH = 24;
const INTERLACE = 28;

const [project, id, path] = process.argv.slice(2);
const { textures } = readContainer(readFileSync(project)).meta;

/**
 * pngjs blackens a pixel that a colour key makes clear, so only the alpha of a clear pixel is compared.
 * @param {Buffer} pixels
 */
const visible = (pixels) => pixels.map((value, at) => (pixels[at | 3] === 0 ? 0 : value));

const original = readFileSync(path);
const stored = Buffer.from(textures[id].data);
const [expected, found] = [PNG.sync.read(original), PNG.sync.read(stored)];
assert.deepEqual([textures[id].width, textures[id].height], [expected.width, expected.height], `the size of ${path}`);
assert.ok(Buffer.compare(visible(found.data), visible(expected.data)) === 0, `the pixels of ${path}`);
assert.deepEqual([stored[BIT_DEPTH], stored[INTERLACE]], [8, 0], `${path} is not stored as plain 8-bit`);
const isPlain = original[BIT_DEPTH] === 8 && original[INTERLACE] === 0;
assert.equal(stored.equals(original), isPlain, `whether ${path} is stored unchanged`);
