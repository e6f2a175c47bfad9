// Judges a conversion to a project and back. EXPECTED is the corpus's expected.json, and KEY the file's path in it.
//   bg2-check.mjs model ORIGINAL PROJECT WRITTEN EXPECTED KEY
//   bg2-check.mjs scene ORIGINAL PROJECT WRITTEN EXPECTED KEY
//   bg2-check.mjs export SCENE MODEL    (two exports of one project)
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Box3, Matrix4, Quaternion, Triangle, Vector3 } from "three";
import { decodeProject } from "../reference/project.mjs";
import { assertClose, assertSameModel, gridStep, openModel, openOriginal } from "./bg2-io.mjs";

/** @typedef {{ positions: ArrayLike<number>, normals?: ArrayLike<number>, indices: ArrayLike<number>, matrix: Matrix4 }} Drawn */

const readJson = (/** @type {string} */ path) => JSON.parse(readFileSync(path, "utf8"));
const sum = (/** @type {number[]} */ values) => values.reduce((total, value) => total + value, 0);

/**
 * The project's entities with their world matrices, and the meshes that they draw.
 * @param {string} path
 */
function openProject(path) {
  const { scene, meshes } = decodeProject(readFileSync(path));
  /** @type {Map<number, any>} */
  const entities = new Map();
  for (const entity of scene.entities) {
    const { position = new Vector3(), rotation: r = new Quaternion(), scale = new Vector3(1, 1, 1) } = entity.components.Transform ?? {};
    const local = new Matrix4().compose(position, new Quaternion(r.x, r.y, r.z, r.w), scale);
    entities.set(entity.id, { ...entity, matrix: local.premultiply(entities.get(entity.parent)?.matrix ?? new Matrix4()) });
  }
  const drawing = [...entities.values()].filter(({ components }) => components.MeshRenderer);
  /** @type {Drawn[]} */
  const drawn = drawing.map(({ components, matrix }) => ({ ...meshes[components.MeshRenderer.mesh], matrix }));
  return { entities: [...entities.values()], drawn };
}

/** @param {Drawn[]} drawn */
function measure(drawn) {
  const box = new Box3();
  const winding = { ccw: 0, cw: 0 };
  for (const { positions, normals, indices, matrix } of drawn) {
    const vertex = (/** @type {number} */ at) => new Vector3().fromArray(positions, 3 * indices[at]);
    for (let at = 0; at < indices.length; at += 3) {
      const corners = /** @type {const} */ ([vertex(at), vertex(at + 1), vertex(at + 2)]);
      const facing = normals ? new Triangle(...corners).getNormal(new Vector3()).dot(new Vector3().fromArray(normals, 3 * indices[at])) : 0;
      if (facing) winding[facing > 0 ? "ccw" : "cw"]++;
      corners.forEach((corner) => box.expandByPoint(corner.applyMatrix4(matrix)));
    }
  }
  const [vertices, indices] = [sum(drawn.map((each) => each.positions.length / 3)), sum(drawn.map((each) => each.indices.length))];
  return { counts: { polyLists: drawn.length, vertices, indices }, bounds: [...box.min, ...box.max], ...winding };
}

/**
 * @param {Drawn[]} drawn
 * @param {any} expected
 */
function assertGeometry(drawn, { polyLists, vertices, indices, bounds, ccw, cw }) {
  const found = measure(drawn);
  assert.deepEqual(found.counts, { polyLists, vertices, indices });
  assertClose(found.bounds, bounds.flat(), gridStep(bounds.flat()), "bounds");
  // Quantization can turn a sliver over.
  if (ccw !== undefined) assertClose([found.ccw, found.cw], [ccw, cw], ccw / 1000, "triangles that face out and in");
}

/**
 * @param {string} original
 * @param {string} written
 * @param {string[]} names
 */
function assertSameFiles(original, written, names) {
  for (const name of names.filter((name) => !name.endsWith(".png"))) {
    assert(readFileSync(join(dirname(original), name)).equals(readFileSync(join(dirname(written), name))), `${name} changed`);
  }
  for (const name of names.filter((name) => name.endsWith(".png"))) {
    const sizeOf = (/** @type {string} */ path) => readFileSync(join(dirname(path), name)).subarray(16, 24);
    assert.deepEqual(sizeOf(written), sizeOf(original));
  }
}

/**
 * Every node of a bg2 scene, with its world matrix and its model's file name.
 * @param {any[]} nodes
 * @returns {{ matrix: Matrix4, model?: string }[]}
 */
function placeNodes(nodes, parent = new Matrix4()) {
  return nodes.flatMap(({ components, children }) => {
    const { Transform, Drawable } = Object.fromEntries(components.map((/** @type {any} */ each) => [each.type, each]));
    const matrix = parent.clone().multiply(Transform ? new Matrix4().fromArray(Transform.transformMatrix) : new Matrix4());
    return [{ matrix, model: Drawable && `${Drawable.name}.vwglb` }, ...placeNodes(children, matrix)];
  });
}

/** @param {string} path */
async function drawnIn(path, matrix = new Matrix4()) {
  const { polyLists } = await openModel(readFileSync(path));
  return polyLists.map(({ vertex, index }) => ({ positions: vertex, indices: index, matrix }));
}

/** @type {Record<string, (...args: string[]) => Promise<void>>} */
const COMMANDS = {
  async model(original, project, written, expectations, key) {
    const model = await openModel(readFileSync(written));
    assertSameModel(model, await openOriginal(original));
    const expected = readJson(expectations)[key];
    if (!expected) return;
    assertGeometry(openProject(project).drawn, expected);
    const lists = model.polyLists.map(({ name, matName, vertex, index, texCoord0, texCoord1, texCoord2 }) => {
      const uvFloats = [texCoord0, texCoord1, texCoord2].map((uvs) => uvs.length);
      return { name, material: matName, vertices: vertex.length / 3, indices: index.length, uvFloats };
    });
    const classes = new Set(model.materials.map((material) => `${material.class ?? "None"}/${material.type ?? "None"}`));
    assert.deepEqual(
      [Object.values(model.header.version), lists, [...classes], model.joints, model.components.map((/** @type {any} */ each) => each.type)],
      [expected.version, expected.lists, expected.materialClasses, expected.joints ?? {}, expected.components ?? []],
    );
    assertSameFiles(original, written, expected.textures);
  },

  async scene(original, project, written, expectations, key) {
    const expected = readJson(expectations)[key];
    const { entities, drawn } = openProject(project);
    assertGeometry(drawn, expected);
    const nodes = entities.filter(({ components }) => components.bg2?.components);
    const count = (/** @type {string} */ component) => nodes.filter(({ components }) => components[component]).length;
    assert.deepEqual([nodes.length, count("Light"), count("Camera")], [expected.nodes, expected.lights, expected.cameras]);
    nodes.forEach(({ name, matrix }, index) => {
      const wanted = expected.world[index];
      assert.equal(name, wanted.name);
      assertClose(matrix.elements, wanted.matrix, 1e-5, `the matrix of ${name}`);
      const travel = new Vector3(0, 0, -1).transformDirection(matrix).toArray();
      if (wanted.lightTravelDirection) assertClose(travel, wanted.lightTravelDirection, 1e-5, "the light's direction");
    });

    assert.deepEqual(readJson(written), readJson(original));
    const models = placeNodes(readJson(written).scene).flatMap(({ model }) => model ?? []);
    assert.deepEqual(models, expected.world.flatMap((/** @type {any} */ node) => node.model ?? []));
    assert.equal(models.length, expected.drawables);
    for (const name of models) {
      assertSameModel(await openModel(readFileSync(join(dirname(written), name))), await openOriginal(join(dirname(original), name)));
    }
    assertSameFiles(original, written, ["sunset.jpg", "wood.jpg", "testTexture.png"]);
  },

  async export(scene, model) {
    const placed = placeNodes(readJson(scene).scene);
    const parts = await Promise.all(placed.map(({ model, matrix }) => (model ? drawnIn(join(dirname(scene), model), matrix) : [])));
    const [apart, joined] = [measure(parts.flat()), measure(await drawnIn(model))];
    assert.deepEqual(joined.counts, apart.counts);
    assertClose(joined.bounds, apart.bounds, 1e-4, "bounds");
  },
};

const [command, ...args] = process.argv.slice(2);
await COMMANDS[command](...args);
