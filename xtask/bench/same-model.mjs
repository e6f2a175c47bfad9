// Checks that a project holds as many triangles and animations as a model: same-model.mjs MODEL PROJECT
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { NodeIO } from "@gltf-transform/core";
import { KHRMeshQuantization } from "@gltf-transform/extensions";
import { decodeProject } from "../reference/project.mjs";

const [modelPath, projectPath] = process.argv.slice(2);
const model = (await new NodeIO().registerExtensions([KHRMeshQuantization]).read(modelPath)).getRoot();
const project = decodeProject(readFileSync(projectPath));

const primitives = model.listMeshes().flatMap((mesh) => mesh.listPrimitives());
assert.equal(
  Object.values(project.meshes).reduce((sum, mesh) => sum + mesh.indices.length, 0),
  primitives.reduce((sum, primitive) => sum + (primitive.getIndices()?.getCount() ?? 0), 0),
);
assert.equal(Object.keys(project.clips).length, model.listAnimations().length);
