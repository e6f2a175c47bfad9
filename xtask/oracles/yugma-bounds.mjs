// Checks each object's world bounds in a project or a GLB, as three.js places them: yugma-bounds.mjs FILE BOUNDS
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Box3, BufferAttribute, BufferGeometry, Group, Mesh } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { decodeProject } from "../reference/project.mjs";

/** @param {Buffer} file */
function projectScene(file) {
  const { scene, meshes } = decodeProject(file);
  const root = new Group();
  const nodes = new Map();
  for (const { id, name, components } of scene.entities) {
    const positions = meshes[components.MeshRenderer?.mesh]?.positions ?? new Float32Array();
    const node = new Mesh(new BufferGeometry().setAttribute("position", new BufferAttribute(positions, 3)));
    const { position, rotation, scale } = components.Transform;
    node.position.copy(position);
    node.quaternion.set(rotation.x, rotation.y, rotation.z, rotation.w);
    node.scale.copy(scale);
    nodes.set(id, Object.assign(node, { name }));
  }
  for (const { id, parent } of scene.entities) (nodes.get(parent) ?? root).add(nodes.get(id));
  return root;
}

const [path, boundsPath] = process.argv.slice(2);
const file = readFileSync(path);
const isGlb = path.endsWith(".glb");
const root = isGlb ? (await new GLTFLoader().parseAsync(new Uint8Array(file).buffer, "")).scene : projectScene(file);
root.updateMatrixWorld(true);

for (const [name, corners] of Object.entries(JSON.parse(readFileSync(boundsPath, "utf8")))) {
  const node = root.getObjectByName(name);
  assert(node instanceof Mesh, `there is no mesh called ${name}`);
  const points = node.geometry.clone().applyMatrix4(node.matrixWorld).getAttribute("position");
  const { min, max } = new Box3().setFromBufferAttribute(points);
  const [found, expected] = [[...min, ...max], corners.flat()];
  assert(found.every((value, at) => Math.abs(value - expected[at]) < 1e-3), `${name}: ${found}, not ${expected}`);
}
