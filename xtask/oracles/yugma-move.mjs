// Lifts an entity by two metres, with the reference codec: yugma-move.mjs PROJECT ENTITY OUT
import { readFileSync, writeFileSync } from "node:fs";
import { decodeProject, encodeProject } from "../reference/project.mjs";

const [input, name, output] = process.argv.slice(2);
const project = decodeProject(readFileSync(input));
for (const entity of project.scene.entities) {
  if (entity.name === name) entity.components.Transform.position.y += 2;
}
writeFileSync(output, encodeProject(project));
