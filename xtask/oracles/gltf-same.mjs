// Usage: gltf-same.mjs BEFORE AFTER. Fails unless glTF-Transform finds the same model in both files, and prints what it found.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { NodeIO } from "@gltf-transform/core";
import { ALL_EXTENSIONS } from "@gltf-transform/extensions";
import { Box3, Matrix4, Quaternion, Vector3 } from "three";

/** @import { Accessor, Document, Material, Node, Primitive, Texture, TextureInfo } from "@gltf-transform/core" */
/** @import { InstancedMesh, Transform } from "@gltf-transform/extensions" */

const TRIANGLES = 4;
/** Two steps of the 16-bit grid, as a share of the model's diagonal. */
const QUANTIZATION = 2 / 65535;

/** @param {Node} node */
const worldOf = (node) => new Matrix4().fromArray(node.getWorldMatrix());

/** Where a node's mesh is drawn: once, or once for each GPU instance. @param {Node} node */
function placements(node) {
  const batch = /** @type {InstancedMesh | null} */ (node.getExtension("EXT_mesh_gpu_instancing"));
  if (!batch) return [worldOf(node)];
  return Array.from({ length: batch.listAttributes()[0].getCount() }, (_, i) => {
    /** @param {string} name @param {number[]} absent */
    const part = (name, absent) => batch.getAttribute(name)?.getElement(i, absent) ?? absent;
    const position = new Vector3().fromArray(part("TRANSLATION", [0, 0, 0]));
    const rotation = new Quaternion().fromArray(part("ROTATION", [0, 0, 0, 1])).normalize();
    return worldOf(node).multiply(new Matrix4().compose(position, rotation, new Vector3().fromArray(part("SCALE", [1, 1, 1]))));
  });
}

/** @param {Accessor | null} accessor @returns {number[][]} */
const elements = (accessor) => (accessor ? Array.from({ length: accessor.getCount() }, (_, i) => accessor.getElement(i, [])) : []);

/** A primitive's vertices where its skin's joints, at rest, put them. @param {Node} node @param {Primitive} primitive */
function skinned(node, primitive) {
  const skin = node.getSkin();
  if (!skin) return [];
  const binds = elements(skin.getInverseBindMatrices());
  const matrices = skin.listJoints().map((joint, i) => worldOf(joint).multiply(new Matrix4().fromArray(binds[i])));
  const [joints, weights] = ["JOINTS_0", "WEIGHTS_0"].map((name) => elements(primitive.getAttribute(name)));
  return elements(primitive.getAttribute("POSITION")).map((point, vertex) =>
    joints[vertex].reduce(
      (sum, joint, i) => sum.addScaledVector(new Vector3().fromArray(point).applyMatrix4(matrices[joint]), weights[vertex][i]),
      new Vector3(),
    ),
  );
}

/** @param {Texture | null} texture @param {TextureInfo | null} use */
function describeTexture(texture, use) {
  if (!texture || !use) return null;
  const moved = /** @type {Transform | null} */ (use.getExtension("KHR_texture_transform"));
  return {
    size: texture.getSize(),
    sampler: [use.getMagFilter(), use.getMinFilter(), use.getWrapS(), use.getWrapT()],
    transform: [moved?.getOffset() ?? [0, 0], moved?.getRotation() ?? 0, moved?.getScale() ?? [1, 1]],
  };
}

/** @param {Material | null} m */
const describeMaterial = (m) =>
  m && [
    [m.getName(), m.getBaseColorFactor(), m.getMetallicFactor(), m.getRoughnessFactor(), m.getEmissiveFactor()],
    [m.getAlphaMode(), m.getAlphaCutoff(), m.getDoubleSided(), m.getNormalScale(), m.getOcclusionStrength()],
    describeTexture(m.getBaseColorTexture(), m.getBaseColorTextureInfo()),
    describeTexture(m.getMetallicRoughnessTexture(), m.getMetallicRoughnessTextureInfo()),
    describeTexture(m.getNormalTexture(), m.getNormalTextureInfo()),
    describeTexture(m.getOcclusionTexture(), m.getOcclusionTextureInfo()),
    describeTexture(m.getEmissiveTexture(), m.getEmissiveTextureInfo()),
  ];

/** A primitive's morph targets: each one's name and default weight, and how far it moves a vertex at most.
 * @param {Node} node @param {Primitive} primitive */
function morphs(node, primitive) {
  const weights = node.getWeights().length > 0 ? node.getWeights() : (node.getMesh()?.getWeights() ?? []);
  return primitive.listTargets().map((target, index) => {
    const reach = elements(target.getAttribute("POSITION")).reduce((most, offset) => Math.max(most, Math.hypot(...offset)), 0);
    return [target.getName(), Math.fround(weights[index] ?? 0), reach].join();
  });
}

/** Each animation, with a digest of each channel's keys. @param {Document} document */
function animations(document) {
  const all = document.getRoot().listAnimations().map((animation, index) => {
    const keys = animation.listChannels().map((channel) => {
      const sampler = channel.getSampler();
      assert(sampler);
      const digest = createHash("sha1").update(JSON.stringify([elements(sampler.getInput()), elements(sampler.getOutput())]));
      return [channel.getTargetNode()?.getName(), channel.getTargetPath(), sampler.getInterpolation(), digest.digest("hex")].join();
    });
    return { name: animation.getName() || `Animation ${index}`, keys: keys.sort() };
  });
  return all.filter(({ keys }) => keys.length > 0);
}

/** @param {string} file */
async function survey(file) {
  const document = await new NodeIO().registerExtensions(ALL_EXTENSIONS).read(file);
  const root = document.getRoot();
  const skins = root.listSkins().map((skin) => skin.listJoints());
  const boxes = { placed: new Box3(), skinned: new Box3(), uvs: new Box3() };
  /** @type {{triangles: number, materials: string[], morphs: string[], hanging: string[]}} */
  const found = { triangles: 0, materials: [], morphs: [], hanging: [] };
  (root.getDefaultScene() ?? root.listScenes()[0]).traverse((node) => {
    const primitives = (node.getMesh()?.listPrimitives() ?? []).filter((primitive) => primitive.getMode() >= TRIANGLES);
    const parent = node.getParentNode();
    if (primitives.length > 0 && parent && skins.flat().includes(parent)) found.hanging.push(`${node.getName()} from ${parent.getName()}`);
    for (const primitive of primitives) {
      const points = elements(primitive.getAttribute("POSITION"));
      const corners = primitive.getIndices()?.getCount() ?? points.length;
      for (const matrix of placements(node)) {
        found.triangles += primitive.getMode() === TRIANGLES ? corners / 3 : corners - 2;
        found.materials.push(JSON.stringify(describeMaterial(primitive.getMaterial())));
        found.morphs.push(...morphs(node, primitive));
        // The node of a skinned mesh does not place it.
        if (node.getSkin()) continue;
        points.forEach((point) => boxes.placed.expandByPoint(new Vector3().fromArray(point).applyMatrix4(matrix)));
      }
      skinned(node, primitive).forEach((point) => boxes.skinned.expandByPoint(point));
      elements(primitive.getAttribute("TEXCOORD_0")).forEach(([u, v]) => boxes.uvs.expandByPoint(new Vector3(u, v, 0)));
    }
  });
  found.materials.sort();
  found.morphs.sort();
  found.hanging.sort();
  const joints = skins.map((skin) => skin.map((joint) => joint.getName()).sort());
  return { boxes, exact: { ...found, joints, animations: animations(document) } };
}

const [before, after] = await Promise.all(process.argv.slice(2).map(survey));
assert.deepEqual(after.exact, before.exact);
for (const name of /** @type {const} */ (["placed", "skinned", "uvs"])) {
  const [old, now] = [before.boxes[name], after.boxes[name]];
  const apart = old.isEmpty() && now.isEmpty() ? 0 : Math.max(old.min.distanceTo(now.min), old.max.distanceTo(now.max));
  assert(apart <= QUANTIZATION * old.getSize(new Vector3()).length(), `the ${name} bounds moved by ${apart}`);
}
const { triangles, joints, hanging } = after.exact;
console.log(JSON.stringify({ triangles, joints: joints.flat().length, animations: after.exact.animations.length, hanging }));
