// Requires that two projects hold the same records and bytes: content-same.mjs FROM TO [--without-wasm] TABLE:ID...
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { readContainer } from "../reference/container.mjs";

const { values, positionals } = parseArgs({ options: { "without-wasm": { type: "boolean" } }, allowPositionals: true });
const [from, to] = positionals.slice(0, 2).map((file) => readContainer(readFileSync(file)).meta);
const assets = positionals.slice(2);
assert.ok(assets.length > 0, "no asset is named");

for (const asset of assets) {
  const [table, id] = asset.split(/:(.*)/s);
  const expected = from[table]?.[id];
  assert.ok(expected, `${asset} is not in the first project`);
  if (values["without-wasm"]) delete expected.wasm;
  assert.deepEqual(to[table]?.[id], expected, `${asset} differs`);
}
