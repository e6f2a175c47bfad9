// Usage: compressed-odd.mjs flat SIDE OUT, for a flat grid at Draco's best;
// or compressed-odd.mjs triangle|place|pose|uvs MODEL OUT, for a model that is compressed after that was spoiled.
import { writeFileSync } from "node:fs";
import { WAYS, io } from "./compression.mjs";
import { grid } from "./grid.mjs";

/** @import { Accessor, Document } from "@gltf-transform/core" */

const [kind, from, out] = process.argv.slice(2);

/** @param {Accessor | null | undefined} accessor @param {(array: any) => any} change */
const edit = (accessor, change) => accessor?.setArray(change(accessor.getArray()));

/** @param {Document} document */
function spoil(document) {
  const root = document.getRoot();
  const primitives = root.listMeshes().flatMap((mesh) => mesh.listPrimitives());
  if (kind === "triangle") edit(primitives[0].getIndices(), (corners) => corners.slice(3));
  if (kind === "place") edit(primitives[0].getAttribute("POSITION"), (all) => all.map((/** @type {number} */ part) => 1.02 * part));
  if (kind === "uvs") edit(primitives[0].getAttribute("TEXCOORD_0"), (all) => all.map((/** @type {number} */ part) => 0.9 * part));
  if (kind === "pose") root.listAnimations()[0].listChannels()[0].dispose();
  return document;
}

const document = kind === "flat" ? grid(Number(from), () => 0) : spoil(await io.read(from));
writeFileSync(out, await WAYS["draco-slowest"](await io.writeBinary(document)));
