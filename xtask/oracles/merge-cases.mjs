// The corpus's merges, and the forms in which they are given to the command.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

/** @typedef {{ scene: any, keys: string[] }} Version A scene, and the true identity of each of its entities. */
/** @typedef {{ name: string, base: Version, ours: Version, theirs: Version }} Case */

export const SIDES = /** @type {const} */ (["base", "ours", "theirs"]);

/** Starts the name of each component whose integers are entity ids, in the form `bare-ids`. No other integer is one. */
export const LINKS = "LinksOf";

/** The cases of each game. @param {string} folder @returns {Generator<Case[]>} */
export function* readGames(folder) {
  for (const file of readdirSync(folder).filter((name) => name.endsWith(".jsonl.gz")).sort()) {
    const lines = gunzipSync(readFileSync(join(folder, file))).toString().split("\n");
    yield lines.filter(Boolean).map((line) => JSON.parse(line));
  }
}

/** A copy with `change` applied to each entity's components. @param {any} scene @param {(components: any) => void} change */
function rewritten(scene, change) {
  const copy = structuredClone(scene);
  for (const entity of copy.entities) change(entity.components);
  return copy;
}

/** No integer is left that could be an id, as if the team had described every component. @param {any} scene */
export function integersAsText(scene) {
  return rewritten(scene, (components) => {
    for (const fields of Object.values(components)) {
      for (const [field, value] of Object.entries(fields)) if (Number.isInteger(value)) fields[field] = `n${value}`;
    }
  });
}

/** Each script's `refs` become plain integers in an unknown component. @param {any} scene */
export function refsAsIntegers(scene) {
  return rewritten(scene, (components) => {
    for (const { name, refs } of components.Script?.scripts ?? []) components[LINKS + name] = refs;
    delete components.Script;
  });
}

/** The inverse of `refsAsIntegers`. @param {any} scene */
export function integersAsRefs(scene) {
  return rewritten(scene, (components) => {
    for (const [key, refs] of Object.entries(components).filter(([key]) => key.startsWith(LINKS))) {
      (components.Script ??= { scripts: [] }).scripts.push({ name: key.slice(LINKS.length), refs });
      delete components[key];
    }
  });
}
