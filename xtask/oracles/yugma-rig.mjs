// Checks that a project kept its meshes, skeleton, weights and clips through a rig scene: yugma-rig.mjs BEFORE AFTER
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { decodeProject } from "../reference/project.mjs";

/**
 * The value with each number as a rig file stores it.
 * @param {unknown} value
 */
const asFloats = (value) =>
  JSON.parse(JSON.stringify(value ?? null, (_, item) => (typeof item === "number" ? Math.fround(item) : item)));

/** @param {string} path */
function rigOf(path) {
  const { scene, meshes, skins, skeletons, clips } = decodeProject(readFileSync(path));
  const entities = [];
  for (const { name, components } of scene.entities) {
    const [mesh, skin] = [meshes[components.MeshRenderer?.mesh], skins[components.MeshRenderer?.skin]];
    const joints = [];
    for (const joint of skeletons[(skin ?? components.Joint)?.skeleton]?.joints ?? []) {
      joints.push(asFloats([joint.name, joint.parent, joint.position, joint.rotation, joint.scale, joint.inverseBind]));
    }
    entities.push({ name, joints, on: components.Joint?.joint, skin: [skin?.joints, skin?.weights], faces: mesh?.indices });
  }
  const keys = [];
  for (const { name, channels } of Object.values(clips)) {
    for (const { joint, path, times, values } of channels) keys.push(asFloats([name, joint, path, [...times], [...values]]));
  }
  return { entities, keys };
}

const [before, after] = process.argv.slice(2).map(rigOf);
assert(before.entities.some(({ skin }) => skin[1]?.length > 0) && before.keys.length > 0, "there is no rig to compare");
assert.deepEqual(after.entities, before.entities);
assert.deepEqual(after.keys, before.keys);
