// Usage: poses-model.mjs OUT. Writes a model with each kind of key on each property, whose bind pose is not its rest pose.
import { Document, NodeIO } from "@gltf-transform/core";
import { Euler, Matrix4, Quaternion } from "three";

/** @import { GLTF, TypedArray, vec4 } from "@gltf-transform/core" */

const document = new Document();
const buffer = document.createBuffer();

/** @param {GLTF.AccessorType} type @param {TypedArray} array */
const accessor = (type, array) => document.createAccessor().setBuffer(buffer).setType(type).setArray(array);

/** Numbers from -1 to 1 without a pattern, the same on each run. */
let drawn = 0;
const next = () => Math.sin(++drawn * drawn);
const turn = () => /** @type {vec4} */ (new Quaternion().setFromEuler(new Euler(3 * next(), 3 * next(), 3 * next())).toArray());

/** @param {string} name */
const node = (name) => document.createNode(name).setTranslation([next(), next(), next()]).setRotation(turn()).setScale([1.1, 0.8, 0.9]);

const [figure, hip, knee, foot, shoe, body] = ["figure", "hip", "knee", "foot", "shoe", "body"].map(node);
figure.addChild(hip.addChild(knee.addChild(foot.addChild(shoe)))).addChild(body);
document.createScene().addChild(figure);

const joints = [foot, hip, knee];
const binds = joints.flatMap(() => new Matrix4().makeRotationX(next()).setPosition(next(), next(), next()).toArray());
const skin = document.createSkin().setInverseBindMatrices(accessor("MAT4", Float32Array.from(binds)));
for (const joint of joints) skin.addJoint(joint);

const VERTICES = 30;
const primitive = document
  .createPrimitive()
  .setAttribute("POSITION", accessor("VEC3", Float32Array.from({ length: 3 * VERTICES }, next)))
  .setAttribute("JOINTS_0", accessor("VEC4", Uint16Array.from({ length: 4 * VERTICES }, (_, at) => at % 3)))
  .setAttribute("WEIGHTS_0", accessor("VEC4", Float32Array.from({ length: 4 * VERTICES }, (_, at) => [0.5, 0.3, 0.2, 0][at % 4])));
body.setMesh(document.createMesh().addPrimitive(primitive)).setSkin(skin);

const values = {
  translation: () => [next(), next(), next()],
  // Half are negated, which is the same rotation the long way round.
  rotation: () => turn().map((part) => (drawn % 2 ? -part : part)),
  scale: () => [next(), next(), next()].map((part) => 1 + part / 4),
};
const TIMES = [0.5, 0.75, 1.75, 2, 4];
for (const interpolation of /** @type {const} */ (["STEP", "LINEAR", "CUBICSPLINE"])) {
  const animation = document.createAnimation(interpolation);
  for (const joint of joints) {
    for (const path of /** @type {const} */ (["translation", "rotation", "scale"])) {
      const keys = TIMES.flatMap(() => {
        const value = values[path]();
        return interpolation === "CUBICSPLINE" ? [...value.map(next), ...value, ...value.map(next)] : value;
      });
      const sampler = document
        .createAnimationSampler()
        .setInterpolation(interpolation)
        .setInput(accessor("SCALAR", Float32Array.from(TIMES)))
        .setOutput(accessor(path === "rotation" ? "VEC4" : "VEC3", Float32Array.from(keys)));
      animation.addSampler(sampler).addChannel(document.createAnimationChannel().setTargetNode(joint).setTargetPath(path).setSampler(sampler));
    }
  }
}
await new NodeIO().write(process.argv[2], document);
