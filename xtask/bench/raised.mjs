// Fails unless AFTER is BEFORE with every entity one metre higher, and nothing else changed: raised.mjs BEFORE AFTER
import { ok } from "node:assert/strict";
import { readFileSync } from "node:fs";
import { decodeProject } from "../reference/project.mjs";

const [expected, found] = process.argv.slice(2).map((path) => decodeProject(readFileSync(path)));
const scenes = new Set([expected.scene, ...Object.values(expected.scenes)]);
for (const { entities } of scenes) {
  ok(entities.length > 0, "the scene is empty");
  for (const entity of entities) entity.components.Transform.position.y += 1;
}
ok(JSON.stringify(expected) === JSON.stringify(found), "the result is not the input with every entity raised by 1");
