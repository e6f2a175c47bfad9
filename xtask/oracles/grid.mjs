// A square of terrain, as large as one likes.
import { Document } from "@gltf-transform/core";

/** @import { GLTF, TypedArray } from "@gltf-transform/core" */

/**
 * Adds a node with `side` by `side` squares, one metre wide in all, and returns its primitive.
 * @param {Document} document @param {number} side @param {(x: number, z: number) => number} height
 */
export function addGrid(document, side, height) {
  const root = document.getRoot();
  const buffer = root.listBuffers()[0] ?? document.createBuffer();
  /** @param {GLTF.AccessorType} type @param {TypedArray} array */
  const accessor = (type, array) => document.createAccessor().setBuffer(buffer).setType(type).setArray(array);
  const row = side + 1;
  const [positions, normals, uvs] = [3, 3, 2].map((width) => new Float32Array(width * row * row));
  const indices = new Uint32Array(6 * side * side);
  for (let j = 0; j < row; j++) {
    for (let i = 0; i < row; i++) {
      const [x, z, at] = [i / side, j / side, j * row + i];
      const y = height(x, z);
      const normal = [y - height(x + 1e-4, z), 1e-4, y - height(x, z + 1e-4)];
      positions.set([x, y, z], 3 * at);
      normals.set(normal.map((part) => part / Math.hypot(...normal)), 3 * at);
      uvs.set([x, z], 2 * at);
      if (i < side && j < side) indices.set([at, at + row, at + 1, at + 1, at + row, at + row + 1], 6 * (j * side + i));
    }
  }
  const primitive = document
    .createPrimitive()
    .setAttribute("POSITION", accessor("VEC3", positions))
    .setAttribute("NORMAL", accessor("VEC3", normals))
    .setAttribute("TEXCOORD_0", accessor("VEC2", uvs))
    .setIndices(accessor("SCALAR", indices));
  const node = document.createNode(`Grid ${root.listNodes().length + 1}`).setMesh(document.createMesh().addPrimitive(primitive));
  (root.listScenes()[0] ?? document.createScene()).addChild(node);
  return primitive;
}

/** A model of one such grid. @param {number} side @param {(x: number, z: number) => number} height */
export function grid(side, height) {
  const document = new Document();
  addGrid(document, side, height);
  return document;
}
