// A scene's entities in columns, and what follows from them. Nothing here recurses or touches the DOM.

/**
 * `SceneOutline` of the crate `awaken-toolkit`, which describes these fields. A row is an index into the columns, and each
 * parent stands just before those under it.
 * @typedef {object} SceneColumns
 * @property {string} label
 * @property {(number | null)[]} ids
 * @property {string[]} names
 * @property {string[]} steps
 * @property {Partial<Record<number, string>>} elisions
 * @property {number} maxSteps
 * @property {number[]} depths
 * @property {number[]} kinds
 * @property {string[]} kindNames
 * @property {number[]} uses
 * @property {number[][]} useLists
 * @property {string[]} assetIds
 * @property {number[][]} assetNeeds
 * @property {Mark[]} [marks] how each row differs between two versions
 * @property {string} [note] a few words after the label
 * @property {Origins} [origins] in a tree of two versions, where each row came from, and so has its path
 *
 * @typedef {"added" | "removed" | "moved" | "changed" | ""} Mark
 * @typedef {{ scenes: [SceneColumns, SceneColumns], versions: number[], rows: number[] }} Origins
 *
 * @typedef {object} Shape
 * @property {Int32Array} parents -1 for a root
 * @property {Int32Array} ends for each row, the first one after it that is not under it
 */

/** @type {WeakMap<number[], Shape>} */
const shapes = new WeakMap();

/** @param {SceneColumns} scene */
export function shapeOf({ depths }) {
  let shape = shapes.get(depths);
  if (!shape) {
    const parents = new Int32Array(depths.length);
    const ends = new Int32Array(depths.length).fill(depths.length);
    /** @type {number[]} */
    const above = [];
    for (let row = 0; row < depths.length; row++) {
      while (above.length && depths[above[above.length - 1]] >= depths[row]) ends[above.pop() ?? 0] = row;
      parents[row] = above.at(-1) ?? -1;
      above.push(row);
    }
    shape = { parents, ends };
    shapes.set(depths, shape);
  }
  return shape;
}

/**
 * For each row, whether one of `rows` is under it.
 * @param {SceneColumns} scene
 * @param {Uint8Array} rows
 */
export function ancestorsOf(scene, rows) {
  const { parents } = shapeOf(scene);
  const ancestors = new Uint8Array(parents.length);
  for (let row = parents.length - 1; row >= 0; row--) {
    if (parents[row] >= 0 && (rows[row] || ancestors[row])) ancestors[parents[row]] = 1;
  }
  return ancestors;
}

/**
 * One of `kindNames` without `Transform`, which nearly every entity has.
 * @param {string} kindName
 */
export function briefKind(kindName) {
  const names = kindName.split(", ");
  return names.filter((name) => name !== "Transform").join(", ");
}

/**
 * As a diff prints it and a selector takes it, such as `Level 1/Meadow/Platform[2]`.
 * @param {SceneColumns} scene
 * @param {number} row
 * @returns {string}
 */
export function pathOfRow(scene, row) {
  const { origins } = scene;
  if (origins) return pathOfRow(origins.scenes[origins.versions[row]], origins.rows[row]);
  const { parents } = shapeOf(scene);
  const steps = [];
  for (let above = row; above >= 0 && steps.length < scene.maxSteps; above = parents[above]) {
    steps.push(scene.steps[above] || scene.names[above]);
  }
  const elision = scene.elisions[row];
  if (elision) steps.push(elision);
  return [scene.label, ...steps.reverse()].join("/");
}

/**
 * The scene and row that have this path. A scene's own path gives row -1.
 * @param {SceneColumns[]} scenes
 * @param {string} path
 */
export function findPath(scenes, path) {
  let found = null;
  for (const [scene, columns] of scenes.entries()) {
    if (path !== columns.label && !path.startsWith(`${columns.label}/`)) continue;
    const row = columns.names.findIndex((name, row) => path.endsWith(columns.steps[row] || name) && pathOfRow(columns, row) === path);
    if (row >= 0 || path === columns.label) return { scene, row };
    found ??= { scene, row };
  }
  return found;
}
