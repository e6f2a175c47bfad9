// Writes base, ours, theirs and the expected merge of a project into the current folder: diff-branches.mjs PROJECT
// In its first level, each side puts a new entity first and switches one other off.
import { readFileSync, writeFileSync } from "node:fs";
import { decodeProject, encodeProject } from "../reference/project.mjs";

/** The entities with `count` added to each id. @param {any[]} entities @param {number} count */
function shift(entities, count) {
  const moved = (/** @type {number | null} */ id) => (id === null ? null : id + count);
  for (const entity of entities) {
    [entity.id, entity.parent] = [moved(entity.id), moved(entity.parent)];
    const { Camera, Script } = entity.components;
    if (Camera?.follow !== undefined) Camera.follow = moved(Camera.follow);
    for (const { refs = {} } of Script?.scripts ?? []) for (const name in refs) refs[name] = moved(refs[name]);
  }
  return entities;
}

for (const [name, sides] of Object.entries({ base: [], ours: [0], theirs: [1], expected: [0, 1] })) {
  const project = decodeProject(readFileSync(process.argv[2]));
  const level = project.scenes[project.entry];
  for (const side of sides) level.entities[level.entities.length - 1 - side].active = false;
  const added = sides.map((side, id) => ({ id, name: `Marker ${side}`, parent: null, components: {} }));
  level.entities = [...added, ...shift(level.entities, added.length)];
  project.scene = level;
  writeFileSync(`${name}.awaken`, encodeProject(project));
}
