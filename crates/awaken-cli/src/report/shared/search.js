// Which rows of a scene a search finds: by name, path, component or asset.

import { briefKind, shapeOf } from "./columns.js";

/**
 * @typedef {import("./columns.js").SceneColumns} SceneColumns
 *
 * @typedef {object} Matches
 * @property {string} query
 * @property {Uint8Array} rows whether each row matches
 * @property {(string | undefined)[]} assets for each of `useLists`, an asset that matches and that it leads to
 */

/** @type {WeakMap<string[], string[]>} */
const lowerCased = new WeakMap();

/** @param {string[]} column */
function lowerCase(column) {
  let lower = lowerCased.get(column);
  if (!lower) lowerCased.set(column, (lower = column.map((text) => text.toLowerCase())));
  return lower;
}

/**
 * For each of `useLists`, an asset whose id holds `query` and that the list has or needs.
 * @param {SceneColumns} scene
 * @param {string} query
 */
function matchAssets({ assetIds, assetNeeds, useLists }, query) {
  /** @type {number[][]} */
  const neededBy = assetIds.map(() => []);
  assetNeeds.forEach((needs, asset) => needs.forEach((needed) => neededBy[needed].push(asset)));
  /** @type {Map<number, string>} */
  const found = new Map();
  lowerCase(assetIds).forEach((id, asset) => {
    // Without a colon the table's name is left out, or `rial` would find whatever has a material.
    if (id.includes(query, query.includes(":") ? 0 : id.indexOf(":"))) found.set(asset, assetIds[asset]);
  });
  // A map's loop also visits what is added during it.
  for (const [asset, id] of found) {
    for (const user of neededBy[asset]) if (!found.has(user)) found.set(user, id);
  }
  return useLists.map((list) => found.get(list.find((asset) => found.has(asset)) ?? -1));
}

/**
 * A test of whether `query` stands in a row's path and ends in its last step. It builds no path, which can be long.
 * @param {SceneColumns} scene
 * @param {string} query
 * @returns {(row: number) => boolean}
 */
function pathTest(scene, query) {
  const { origins } = scene;
  if (origins) {
    const tests = origins.scenes.map((version) => pathTest(version, query));
    return (row) => tests[origins.versions[row]](origins.rows[row]);
  }
  const [names, steps, label] = [lowerCase(scene.names), lowerCase(scene.steps), scene.label.toLowerCase()];
  const { parents } = shapeOf(scene);

  /**
   * Whether the path of `row`, without its last step and the slash before that, ends with `text`.
   * @param {number} row
   * @param {string} text
   */
  function follows(row, text) {
    for (let above = parents[row], count = 1; above >= 0; above = parents[above], count++) {
      if (count === scene.maxSteps) return `${label}/${scene.elisions[row]}`.endsWith(text);
      const step = steps[above] || names[above];
      if (text.length <= step.length) return step.endsWith(text);
      if (!text.endsWith(step) || text[text.length - step.length - 1] !== "/") return false;
      text = text.slice(0, -step.length - 1);
    }
    return label.endsWith(text);
  }

  // A name can hold a slash too, so any slash may be the one before the last step.
  const cuts = [...query.matchAll(/\//g)].map(({ index }) => [query.slice(0, index), query.slice(index + 1)]);
  return (row) => {
    const step = steps[row] || names[row];
    return step.includes(query) || cuts.some(([before, last]) => step.startsWith(last) && follows(row, before));
  };
}

/**
 * @param {SceneColumns} scene
 * @param {string} query in lower case; every row matches an empty one
 * @returns {Matches}
 */
export function searchScene(scene, query) {
  const rows = new Uint8Array(scene.names.length);
  if (!query) return { query, rows: rows.fill(1), assets: [] };
  const names = lowerCase(scene.names);
  // A part of that word, such as `tra`, would find nearly everything.
  const kinds = scene.kindNames.map((kind) => (query === "transform" ? kind : briefKind(kind)).toLowerCase().includes(query));
  const assets = matchAssets(scene, query);
  const isInPath = pathTest(scene, query);
  // A diff prints a field after the path, and a scene's own name stands for its roots.
  const fieldStart = query.lastIndexOf(": ");
  const isOwner = query.includes("/") && fieldStart > 0 ? pathTest(scene, query.slice(0, fieldStart)) : () => false;
  const isScene = query === scene.label.toLowerCase();
  for (let row = 0; row < rows.length; row++) {
    if (isOwner(row) || (isScene && scene.depths[row] === 0)) rows[row] = 1;
    if (kinds[scene.kinds[row]] || assets[scene.uses[row]] || names[row].includes(query) || isInPath(row)) rows[row] = 1;
  }
  return { query, rows, assets };
}
