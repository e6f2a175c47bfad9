// Usage: poses-three.mjs MODEL OUT. Writes where three.js puts each node and skinned vertex, at rest and in each clip.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { NodeIO } from "@gltf-transform/core";
import { AnimationMixer, LoopOnce, SkinnedMesh, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/** @import { AnimationClip, Object3D } from "three" */

const [model, out] = process.argv.slice(2);
const { json, resources } = await new NodeIO().readAsJSON(model);

/** In Node the loader can neither fetch a buffer nor decode an image. @type {any} */
const withoutBrowser = {
  name: "without-browser",
  loadTexture: async () => null,
  /** @param {number} index */
  loadBufferView: async (index) => {
    assert(json.bufferViews && json.buffers);
    const { buffer, byteOffset = 0, byteLength } = json.bufferViews[index];
    const bytes = resources[json.buffers[buffer].uri ?? "@glb.bin"];
    return new Uint8Array(bytes.subarray(byteOffset, byteOffset + byteLength)).buffer;
  },
};
const gltf = await new GLTFLoader().register(() => withoutBrowser).parseAsync(JSON.stringify(json), "");

/** The scene's nodes and skinned meshes, by the names that an import gives. @type {Map<string, Object3D>} */
const nodes = new Map();
/** @type {Map<string, SkinnedMesh>} */
const skinned = new Map();
for (const [index, node] of (json.nodes ?? []).entries()) {
  /** @type {Object3D} */
  const object = await gltf.parser.getDependency("node", index);
  if (!gltf.scene?.getObjectById(object.id)) continue;
  const mesh = json.meshes?.[node.mesh ?? -1];
  const name = node.name || mesh?.name || `Node ${index}`;
  assert(!nodes.has(name) && !skinned.has(name), `two nodes are called ${name}`);
  // glTF says to ignore the transform of a skinned mesh's node, which three.js does by undoing it.
  if (node.skin === undefined || node.children) nodes.set(name, object);
  if (object instanceof SkinnedMesh) skinned.set(name, object);
  else if (node.skin !== undefined) {
    for (const [at, part] of object.children.slice(0, mesh?.primitives.length).entries()) {
      if (part instanceof SkinnedMesh) skinned.set(`${name} ${at + 1}`, part);
    }
  }
}

/** @param {SkinnedMesh} mesh */
function vertices(mesh) {
  const positions = mesh.geometry.getAttribute("position");
  return Array.from({ length: positions.count }, (_, index) => {
    const point = mesh.applyBoneTransform(index, new Vector3().fromBufferAttribute(positions, index));
    return point.applyMatrix4(mesh.matrixWorld).toArray().map((part) => Number(part.toFixed(7)));
  });
}

/** @param {string | null} clip @param {number} time @param {boolean} withVertices */
function frame(clip, time, withVertices) {
  gltf.scene?.updateMatrixWorld(true);
  const matrices = Object.fromEntries([...nodes].map(([name, node]) => [name, node.matrixWorld.toArray()]));
  const meshes = withVertices ? [...skinned].map(([name, mesh]) => [name, vertices(mesh)]) : [];
  return { clip, time, matrices, vertices: Object.fromEntries(meshes) };
}

/** Before, on, between and after the keys. The first falls between two. @param {AnimationClip} clip */
function timesOf(clip) {
  const keys = [...new Set(clip.tracks.flatMap((track) => [...track.times]))].sort((a, b) => a - b);
  const key = (/** @type {number} */ share) => keys[Math.floor(share * (keys.length - 1))];
  const between = [0.37, 0.11, 0.62, 0.93].map((share) => key(0) + share * (key(1) - key(0)));
  return [...between, key(0) - 1, key(0), key(0.34), key(0.67), key(1), key(1) + 1];
}

const frames = [frame(null, 0, true)];
for (const [index, clip] of gltf.animations.entries()) {
  clip.tracks = clip.tracks.filter((track) => !track.name.endsWith(".morphTargetInfluences"));
  if (clip.tracks.length === 0) continue;
  const mixer = new AnimationMixer(gltf.scene);
  const action = mixer.clipAction(clip).setLoop(LoopOnce, 1).play();
  for (const [at, time] of timesOf(clip).entries()) {
    action.time = time;
    mixer.update(0);
    frames.push(frame(json.animations?.[index].name || `Animation ${index}`, time, at === 0));
  }
  mixer.stopAllAction();
}
writeFileSync(out, JSON.stringify(frames));
