// The job of `place --from`, and its judge.
//   placements.mjs make BASE COUNT world|empty   writes in.awaken, which is BASE with a prefab, and list.json
//   placements.mjs check BEFORE AFTER            fails unless AFTER is BEFORE with list.json placed, and nothing else
import { deepStrictEqual, ok } from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { decodeProject, encodeProject } from "../reference/project.mjs";

const PER_GROUP = 20;
const ROOT_SCALE = 0.5;

/**
 * A turret whose parts name each other, with ids from `first`.
 * @param {number} first @param {number | null} parent @returns {any[]}
 */
function turret(first, parent) {
  const at = (/** @type {number} */ y) => ({ position: { x: 0, y, z: 0 } });
  const MeshRenderer = { mesh: "cube", material: "ground" };
  const scale = { x: ROOT_SCALE, y: ROOT_SCALE, z: ROOT_SCALE };
  const Script = { scripts: [{ name: "spin", params: { speed: 1.5 }, enabled: true, refs: { barrel: first + 2, eye: first + 3 } }] };
  return [
    { id: first, name: "Turret", parent, components: { Transform: { scale }, MeshRenderer, Script } },
    { id: first + 1, name: "Head", parent: first, components: { Transform: at(1), MeshRenderer } },
    { id: first + 2, name: "Barrel", parent: first + 1, components: { Transform: at(0.25), MeshRenderer } },
    { id: first + 3, name: "Eye", parent: first + 1, components: { Transform: at(0.5), Camera: { follow: first + 2 } } },
  ];
}

/**
 * Every twentieth placement starts a group, under a root of the old scene if it has any; the others hang from it.
 * @param {any[]} old @param {number} count @returns {{ item: any, root: any, leader: number }[]}
 */
function plan(old, count) {
  const seen = new Map();
  const roots = old.filter(({ parent }) => parent === null).map(({ id, name }) => {
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return { id, path: `Main/${name}[${seen.get(name)}]` };
  });
  return Array.from({ length: count }, (_, index) => {
    const leader = index - (index % PER_GROUP), root = roots[(leader * 7) / PER_GROUP % roots.length];
    const place = index === leader ? { name: `Group ${leader}`, parent: root?.path } : { parent: `Group ${leader}` };
    const item = { prefab: "Turret", at: [index / 8, 0, -1 - (index % 97)], rotate: [0, 1 + (index % 179), 0], scale: 3 + (index % 3), ...place };
    return { item, root, leader };
  });
}

/** @param {string} base @param {string} count @param {string} start */
function make(base, count, start) {
  const project = decodeProject(readFileSync(base));
  if (start === "empty") project.scene.entities = [];
  project.prefabs = { Turret: { version: 4, entities: turret(0, null) } };
  writeFileSync("in.awaken", encodeProject(project));
  writeFileSync("list.json", JSON.stringify(plan(project.scene.entities, Number(count)).map(({ item }) => item)));
}

/** @param {string} before @param {string} after */
function check(before, after) {
  const [old, found] = [before, after].map((path) => decodeProject(readFileSync(path)));
  const first = old.scene.entities.length, size = turret(0, null).length;
  const added = found.scenes.Main.entities.splice(first);
  const planned = plan(old.scene.entities, JSON.parse(readFileSync("list.json", "utf8")).length);
  ok(planned.length > 0 && added.length === planned.length * size, `${added.length} entities were added`);
  ok(JSON.stringify(old) === JSON.stringify(found), "what was there has changed");
  for (const [index, { item, root, leader }] of planned.entries()) {
    const expected = turret(first + index * size, index === leader ? (root?.id ?? null) : first + leader * size);
    const copy = added.slice(index * size, (index + 1) * size);
    const { rotation } = copy[0].components.Transform, half = (item.rotate[1] * Math.PI) / 360;
    ok(Math.hypot(rotation.x, rotation.y - Math.sin(half), rotation.z, rotation.w - Math.cos(half)) < 1e-12, `rotation ${index}`);
    const [x, y, z] = item.at, factor = item.scale * ROOT_SCALE;
    expected[0].name = item.name ?? "Turret";
    expected[0].components.Transform = { position: { x, y, z }, rotation, scale: { x: factor, y: factor, z: factor } };
    deepStrictEqual(copy, expected);
  }
}

const [job, ...words] = process.argv.slice(2);
if (job === "make") make(words[0], words[1], words[2]);
else check(words[0], words[1]);
