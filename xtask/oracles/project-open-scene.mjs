// Writes a project without its scene library, so that only the open scene is left: project-open-scene.mjs IN OUT
import { readFileSync, writeFileSync } from "node:fs";
import { decodeProject, encodeProject } from "../reference/project.mjs";

const [from, to] = process.argv.slice(2);
const { scenes, entry, ...project } = decodeProject(readFileSync(from));
writeFileSync(to, encodeProject(project));
