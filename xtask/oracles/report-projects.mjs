// Writes a project that is hard on the report page: report-projects.mjs huge|names OUT
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { encodeProject } from "../reference/project.mjs";

export const HUGE_ENTITIES = 200_000;
export const MARKUP = ["</script><marquee>", "<!--<script>", "</SCRIPT ><script>console.log(1)</script>", "{{script}}{{data}}", "&amp;\"'`"];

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
  names() {
    const entities = MARKUP.map((name, id) => ({ id, name, parent: null, components: { MeshRenderer: { mesh: name } } }));
    const scene = { version: 4, entities };
    const textures = Object.fromEntries(MARKUP.map((name) => [name, { width: 1, height: 1, pixels: new Uint8Array(4) }]));
    return { scene, scenes: { [MARKUP[0]]: scene }, textures, appSettings: { title: MARKUP.join("") } };
  },
};

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(process.argv[3], encodeProject(PROJECTS[process.argv[2]]()));
