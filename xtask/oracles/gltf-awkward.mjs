// Usage: gltf-awkward.mjs DEMO OUT. Writes the demo game with much that a project allows and glTF does not.
import { readFileSync, writeFileSync } from "node:fs";
import { decodeProject, encodeProject } from "../reference/project.mjs";

const [demo, out] = process.argv.slice(2);
/** @type {any} */
const project = decodeProject(readFileSync(demo));
const { meshes, materials, skins, skeletons, clips } = project;

const triangle = { positions: Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0), indices: [0, 1, 2] };
meshes.odd = { ...triangle, normals: new Float32Array(9), colors: Float32Array.of(2, -1, NaN, 0, 0, 0, 1, 1, 1) };
meshes.empty = { positions: new Float32Array(), indices: [] };
meshes.large = { positions: Float32Array.from({ length: 65536 * 3 }, (_, i) => i % 7), indices: [0, 1, 65535] };
materials.odd = { color: [3, -1, 0, 2], roughness: 7, metalness: -1, emissive: [9, 0, -1], alphaCutoff: -1, alphaMode: "mask", normal: "bumps" };
skins.odd = { skeleton: "guide-bones", joints: Uint16Array.of(1, 1, 1, 0, 0, 0, 0, 0, 0, 1, 9, 9), weights: Float32Array.of(1, 2, 3, 1, 0, 0, 0, 0, 0.1, 0.7, -1, NaN) };
Object.assign(skeletons["guide-bones"].joints[0], { parent: 1, rotation: { x: 0, y: 0, z: 0, w: 0 }, inverseBind: Array(16).fill(1e300) });
const turn = { joint: 0, path: "rotation", interpolation: "linear", times: [-1, 2, 2, 1], values: Array(16).fill(3) };
const lone = { joint: 1, path: "scale", interpolation: "cubic", times: [0], values: Array(9).fill(1) };
clips.odd = { name: "odd", duration: 2, skeleton: "guide-bones", channels: [turn, turn, lone, { ...lone, joint: 99 }] };

const components = [
  ...["cube", "sphere", "capsule", "cylinder", "cone", "plane", "quad", "odd", "empty", "large", "gone"].map((mesh) => ({
    MeshRenderer: { mesh, material: "odd" },
  })),
  { MeshRenderer: { mesh: "odd", skin: "odd" } },
  { MeshRenderer: { mesh: "cube", skin: "odd" } },
  { Joint: { skeleton: "guide-bones", joint: 1 }, Transform: { rotation: { x: 5, y: 5, z: 0, w: 0 } } },
  { Camera: { fovDeg: 0, near: -1, far: -2 }, Light: { type: "spot", innerDeg: 200, outerDeg: 100, range: 0, color: [4, 1, 1, 1] } },
  { Camera: { orthoHeight: 0, near: 5, far: 5 }, Light: { type: "area", intensity: -1 } },
];
const { entities } = project.scenes["Level 1"];
components.forEach((components, i) => entities.push({ id: 100 + i, name: "", parent: i % 2 ? 100 + i : null, components }));
writeFileSync(out, encodeProject(project));
