// Checks that a project holds as many triangles and animations as some models: same-model.mjs PROJECT MODEL...
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { io } from "../oracles/compression.mjs";
import { decodeProject } from "../reference/project.mjs";

const [projectPath, ...modelPaths] = process.argv.slice(2);
const models = await Promise.all(modelPaths.map(async (path) => (await io.read(path)).getRoot()));
const project = decodeProject(readFileSync(projectPath));

const primitives = models.flatMap((model) => model.listMeshes()).flatMap((mesh) => mesh.listPrimitives());
assert.equal(
  Object.values(project.meshes).reduce((sum, mesh) => sum + mesh.indices.length, 0),
  primitives.reduce((sum, primitive) => sum + (primitive.getIndices()?.getCount() ?? 0), 0),
);
assert.equal(Object.keys(project.clips ?? {}).length, models.flatMap((model) => model.listAnimations()).length);
