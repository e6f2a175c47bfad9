// Checks a ship file against its version 15 project, and prints the assets left out: project-ship.mjs PROJECT SHIP
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { EDITOR_ONLY, shipFile } from "../fixtures/ship.mjs";

const SETTINGS = ["scene", "entry", "render", "appSettings", "projectSettings", "plugins"];
const BUILT_IN = /^(builtin:.*|cube|sphere|capsule|cylinder|cone|plane|quad|)$/;

/** The tables in which a field of this name finds its asset. @type {Record<string, string[]>} */
const TARGETS = {
  mesh: ["meshes"], material: ["materials", "shaders"], skin: ["skins"], skeleton: ["skeletons"], graph: ["animGraphs"],
  effect: ["particleEffects"], sound: ["sounds"], font: ["fonts"], image: ["uiImages"], clip: ["clips", "uiClips"],
  terrain: ["terrains"], computeShader: ["computeShaders"], albedo: ["textures"], normal: ["textures"], texture: ["textures"],
};

const [projectPath, shipPath] = process.argv.slice(2);
const ship = JSON.parse(readFileSync(shipPath, "utf8"));

/** @param {unknown} id @param {string[]} tables */
function requireShipped(id, tables) {
  if (typeof id !== "string" || BUILT_IN.test(id)) return;
  assert.ok(tables.some((table) => ship[table]?.[id]), `${tables[0]}:${id} is referred to, but not shipped`);
}

/** @param {any} value */
function requireTargets(value) {
  if (!value || typeof value !== "object") return;
  for (const [key, inner] of Object.entries(value)) {
    if (Object.hasOwn(TARGETS, key)) requireShipped(inner, TARGETS[key]);
    if (key === "Script") for (const { name } of inner.scripts) requireShipped(name, ["scripts"]);
    if (key === "uses") for (const name of inner) requireShipped(name, ["scripts"]);
    requireTargets(inner);
  }
}

const { version, title, ...project } = JSON.parse(shipFile(readFileSync(projectPath)));
assert.deepEqual([ship.version, ship.title], [version, title]);
requireTargets(ship);
for (const mesh of Object.keys(ship.meshes)) requireShipped(project.meshMaterials[mesh], TARGETS.material);
for (const key of EDITOR_ONLY) assert.ok(!(key in ship), `${key} is only for the editor`);
for (const [key, value] of Object.entries(project)) {
  if (SETTINGS.includes(key)) assert.deepEqual(ship[key], value, `${key} changed`);
  else {
    for (const [id, record] of Object.entries(value)) {
      if (ship[key]?.[id] === undefined) console.log(`${key}:${id}`);
      else assert.deepEqual(ship[key][id], record, `${key}:${id} changed`);
    }
  }
}
