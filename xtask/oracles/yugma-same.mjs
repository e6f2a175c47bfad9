// Checks that two Yugma files hold the same, reading share links with lz-string: yugma-same.mjs ORIGINAL OURS
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import lzString from "lz-string";

/** @param {string} text */
const expand = (text) => JSON.parse(lzString.decompressFromEncodedURIComponent(text.slice(text.indexOf("#") + 1)));

const [original, ours] = process.argv.slice(2).map((path) => readFileSync(path, "utf8").trim());
const expected = original.startsWith("{") ? JSON.parse(original) : expand(original);
if (ours.startsWith("{")) assert.deepEqual(JSON.parse(ours), expected);
else assert.deepEqual(expand(ours), expected.scene ?? expected);
