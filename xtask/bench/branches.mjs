// Writes two branches of a project, 100 edits each, and the merge that they should give: branches.mjs BASE DIR
import { readFileSync, writeFileSync } from "node:fs";
import { decodeProject, encodeProject } from "../reference/project.mjs";

const EDITS = 100;
const [basePath, folder] = process.argv.slice(2);

/**
 * Moves 90 entities and inserts 10, which renumbers all that follow. The two sides touch different entities.
 * @param {any[]} entities @param {number[]} sides
 */
function edited(entities, sides) {
  const stride = Math.floor(entities.length / EDITS), slots = entities.map((entity) => [entity]);
  if (stride < 40) throw new Error("the scene is too small for these edits; raise the scale");
  for (const side of sides) {
    for (let edit = 0; edit < EDITS; edit++) {
      const index = edit * stride + side * 20;
      if (edit % 10) entities[index].components.Transform.position.y += 1.5;
      else slots[index].unshift({ name: `Marker ${side}.${edit}`, parent: null, components: { Light: { intensity: edit + side / 2 } } });
    }
  }
  const all = slots.flat(), newIds = new Map(all.map((entity, id) => [entity.id, id]));
  return all.map(({ id: _, parent, ...entity }, id) => ({ id, ...entity, parent: parent === null ? null : newIds.get(parent) }));
}

for (const [name, sides] of Object.entries({ ours: [0], theirs: [1], expected: [0, 1] })) {
  const project = decodeProject(readFileSync(basePath));
  project.scene.entities = edited(project.scene.entities, sides);
  writeFileSync(`${folder}/${name}.awaken`, encodeProject(project));
}
