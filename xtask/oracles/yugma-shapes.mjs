// Writes a scene of primitives, or checks its project against three.js: yugma-shapes.mjs write SCENE | check PROJECT
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import * as three from "three";
import { decodeProject } from "../reference/project.mjs";

/** @type {[string, object, three.BufferGeometry][]} */
const SHAPES = [
  ["box", { width: 2, depth: 3 }, new three.BoxGeometry(2, 1, 3)],
  ["sphere", {}, new three.SphereGeometry()],
  ["sphere", { radius: 2, widthSegments: 5, heightSegments: 3 }, new three.SphereGeometry(2, 5, 3)],
  ["cylinder", { radiusTop: 0.5, cylinderHeight: 2 }, new three.CylinderGeometry(0.5, 1, 2)],
  ["cone", {}, new three.ConeGeometry()],
  ["torus", {}, new three.TorusGeometry()],
  ["torus", { torusRadius: 2, tube: 0.1, torusSegments: 7 }, new three.TorusGeometry(2, 0.1, 12, 7)],
  ["plane", { height: 2 }, new three.PlaneGeometry(1, 2)],
  ["capsule", {}, new three.CapsuleGeometry()],
  ["tetrahedron", {}, new three.TetrahedronGeometry()],
  ["tetrahedron", { detail: 3 }, new three.TetrahedronGeometry(1, 3)],
  ["dodecahedron", {}, new three.DodecahedronGeometry()],
  ["dodecahedron", { radius: 2, detail: 2 }, new three.DodecahedronGeometry(2, 2)],
];

/**
 * The triangles that have an area.
 * @param {ArrayLike<number>} positions
 * @param {ArrayLike<number>} [indices]
 */
function triangles(positions, indices = Array.from({ length: positions.length / 3 }, (_, index) => index)) {
  const corners = Array.from(indices, (index) => new three.Vector3().fromArray(positions, index * 3));
  const all = Array.from({ length: corners.length / 3 }, (_, at) => new three.Triangle(...corners.slice(at * 3, at * 3 + 3)));
  return all.filter((triangle) => triangle.getArea() > 1e-9);
}

const [verb, path] = process.argv.slice(2);
if (verb === "write") {
  const objects = Object.fromEntries(SHAPES.map(([type, geometry], at) => [at, { id: `${at}`, type, geometry }]));
  writeFileSync(path, JSON.stringify({ objects, objectOrder: Object.keys(objects) }));
} else {
  const { scene, meshes } = decodeProject(readFileSync(path));
  SHAPES.forEach(([type, , geometry], at) => {
    const mesh = meshes[scene.entities[at].components.MeshRenderer.mesh];
    const ours = triangles(mesh.positions, mesh.indices);
    const theirs = triangles(geometry.getAttribute("position").array, geometry.getIndex()?.array);
    assert.equal(ours.length, theirs.length, `the triangles of the ${type}`);
    // A flat quad may be cut along either diagonal, so each of their triangles is sought as a part of our surface.
    for (const triangle of theirs) {
      const [middle, normal] = [triangle.getMidpoint(new three.Vector3()), triangle.getNormal(new three.Vector3())];
      const covers = (/** @type {three.Triangle} */ own) =>
        own.closestPointToPoint(middle, new three.Vector3()).distanceTo(middle) < 2e-4 &&
        own.getNormal(new three.Vector3()).dot(normal) > 0.999;
      assert(ours.some(covers), `the ${type} has no face at ${middle.toArray()}`);
    }
  });
}
