// Writes two fifths of a project's scene as indented JSON, with its branches and the merges that they should give:
// scenes.mjs BASE DIR
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { decodeProject } from "../reference/project.mjs";

const EDITS = 100;
const [basePath, folder] = process.argv.slice(2);
const { scene } = decodeProject(readFileSync(basePath));
scene.entities.length = Math.round(scene.entities.length * 0.4);

/**
 * Moves 100 entities for each side. The two sides touch different ones.
 * @param {number[]} sides @returns {any[]}
 */
function moved(sides) {
  const entities = structuredClone(scene.entities), stride = Math.floor(entities.length / EDITS);
  if (stride < 2) throw new Error("the scene is too small for these edits; raise the scale");
  for (const side of sides) {
    for (let edit = 0; edit < EDITS; edit++) {
      entities[edit * stride + side * Math.floor(stride / 2)].components.Transform.position.y += 1.5;
    }
  }
  return entities;
}

/**
 * Puts a new entity first, which renumbers every other.
 * @param {any[]} entities
 */
function withNewFirst(entities) {
  const rest = entities.map((it) => ({ ...it, id: it.id + 1, parent: it.parent === null ? null : it.parent + 1 }));
  return [{ id: 0, name: "Sun", parent: null, components: { Light: { intensity: 2 } } }, ...rest];
}

/** @param {string} name @param {any[]} entities */
function write(name, entities) {
  writeFileSync(`${folder}/${name}.json`, `${JSON.stringify({ ...scene, entities }, null, 2)}\n`);
}

mkdirSync(folder, { recursive: true });
write("base", scene.entities);
write("ours", moved([0]));
write("theirs", moved([1]));
write("merged", moved([0, 1]));
write("inserted", withNewFirst(moved([1])));
write("merged-inserted", withNewFirst(moved([0, 1])));
