// One tree that holds the rows of two versions of a scene. It touches no DOM, so a worker can use it.

/** @typedef {import("./columns.js").SceneColumns} SceneColumns */

/**
 * Each row keeps the path that it has in its own version. The result can be posted from a worker.
 * @param {[SceneColumns, SceneColumns]} scenes the label is the second one's
 * @param {{ version: 0 | 1, row: number, depth: number }[]} rows each parent just before its children
 * @returns {SceneColumns}
 */
export function joinScenes(scenes, rows) {
  const [first, second] = scenes;
  // The second version's tables follow the first one's, so its positions in them shift.
  const shifted = (/** @type {number[]} */ assets) => assets.map((asset) => first.assetIds.length + asset);
  return {
    label: second.label,
    ids: rows.map(({ version, row }) => scenes[version].ids[row]),
    names: rows.map(({ version, row }) => scenes[version].names[row]),
    steps: rows.map(({ version, row }) => scenes[version].steps[row]),
    elisions: {},
    maxSteps: Math.max(first.maxSteps, second.maxSteps),
    depths: rows.map(({ depth }) => depth),
    kinds: rows.map(({ version, row }) => version * first.kindNames.length + scenes[version].kinds[row]),
    kindNames: first.kindNames.concat(second.kindNames),
    uses: rows.map(({ version, row }) => version * first.useLists.length + scenes[version].uses[row]),
    useLists: first.useLists.concat(second.useLists.map(shifted)),
    assetIds: first.assetIds.concat(second.assetIds),
    assetNeeds: first.assetNeeds.concat(second.assetNeeds.map(shifted)),
    origins: { scenes, versions: rows.map(({ version }) => version), rows: rows.map(({ row }) => row) },
  };
}
