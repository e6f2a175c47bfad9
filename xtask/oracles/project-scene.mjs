// Checks a migrated scene against the reference codec's migration: project-scene.mjs OLD MIGRATED
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { migrateScene } from "../reference/scene.mjs";

const [old, migrated] = process.argv.slice(2).map((path) => JSON.parse(readFileSync(path, "utf8")));
assert.deepEqual(migrated, migrateScene(old));
