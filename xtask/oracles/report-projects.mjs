// Writes a project that is hard on the report page: report-projects.mjs huge|levels|names OUT
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { encodeProject } from "../reference/project.mjs";

export const HUGE_ENTITIES = 200_000;
export const MARKUP = ["</script><marquee>", "<!--<script>", "</SCRIPT ><script>console.log(1)</script>", "{{script}}{{data}}", "&amp;\"'`"];
export const LONG_NAME = `Gate/North ${"of the very long wall ".repeat(8)}end`;
export const CRATES = 7;
export const ROCKS = 60;

/**
 * Each is listed before its parent, so that no entity's row is its position in the file.
 * @param {[name: string, parent: number | null, components?: object][]} entities
 */
function sceneOf(entities) {
  const records = entities.map(([name, parent, components], id) => ({ id, name, parent, components: { Transform: {}, ...components } }));
  return { version: 4, entities: [...records.filter(({ parent }) => parent !== null), ...records.filter(({ parent }) => parent === null)] };
}

/**
 * @param {number} length
 * @param {(index: number) => Parameters<typeof sceneOf>[0][0]} make
 */
function many(length, make) {
  return Array.from({ length }, (_, index) => make(index));
}

/** @param {(id: number) => number | null} parentOf */
function hugeScene(parentOf) {
  const entity = (/** @type {number} */ id) => ({ id, name: `entity ${id}`, parent: parentOf(id), components: { Transform: {} } });
  return { version: 4, entities: Array.from({ length: HUGE_ENTITIES }, (_, id) => entity(id)) };
}

/** @type {Record<string, () => any>} */
const PROJECTS = {
  huge() {
    const wide = hugeScene(() => null);
    return { scene: wide, scenes: { wide, deep: hugeScene((id) => (id ? id - 1 : null)) } };
  },
  levels() {
    const Meadow = sceneOf([
      ["Rocks", null],
      ["Lamp", null, { Light: {} }],
      [LONG_NAME, null, { MeshRenderer: { mesh: "cube" }, Light: {} }],
      ...many(ROCKS, (index) => [`Rock ${index}`, 0]),
    ]);
    const Cave = sceneOf([
      ["Store", null],
      ["Wall", null, { MeshRenderer: { mesh: "cube", material: "damp" }, Drip: {} }],
      ["Lamp", 1, { Light: {} }],
      ...many(CRATES, () => ["Crate", 0, { MeshRenderer: { mesh: "crate" } }]),
    ]);
    // Two chains with the same names, too deep for a path to spell out.
    const chain = (/** @type {number} */ first) => many(14, (depth) => [`d${depth}`, depth ? first + depth - 1 : null]);
    const pixel = { width: 1, height: 1, pixels: new Uint8Array(4) };
    const textures = Object.fromEntries(["moss", ...Array.from({ length: 30 }, (_, index) => `spare ${index}`)].map((id) => [id, pixel]));
    const scenes = { Meadow, Cave, Shaft: sceneOf([...chain(0), ...chain(14)]) };
    return { scene: Meadow, scenes, textures, materials: [{ id: "damp", albedo: "moss" }] };
  },
  names() {
    const entities = MARKUP.map((name, id) => ({ id, name, parent: null, components: { MeshRenderer: { mesh: name } } }));
    const scene = { version: 4, entities };
    const textures = Object.fromEntries(MARKUP.map((name) => [name, { width: 1, height: 1, pixels: new Uint8Array(4) }]));
    return { scene, scenes: { [MARKUP[0]]: scene }, textures, appSettings: { title: MARKUP.join("") } };
  },
};

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(process.argv[3], encodeProject(PROJECTS[process.argv[2]]()));
