// The lists of textures, of unused assets, and of all assets with why each ships.

import { report, totalBytes } from "./data.js";
import { entityLink } from "./entities.js";
import { list } from "./lists.js";
import { counted, element, size } from "./shared/dom.js";

/** @typedef {import("./data.js").Asset} Asset */

/** A thumbnail this small is its texture, enlarged. */
const PIXEL_ART_SIDE = 64;

export const unusedAssets = report.assets.filter((asset) => asset.unused);

/**
 * The filters and the summary of a list whose items are assets.
 * @template Item
 * @param {string} noun
 * @param {(item: Item) => Asset} assetOf
 */
function byShipping(noun, assetOf) {
  return {
    filters: {
      "What ships": (/** @type {Item} */ item) => assetOf(item).ships,
      "What does not ship": (/** @type {Item} */ item) => !assetOf(item).ships,
    },
    summarize: (/** @type {Item[]} */ items) => `${counted(items.length, noun)}, ${size(totalBytes(items.map(assetOf)))}`,
  };
}

/** @param {import("./data.js").Texture} texture */
function drawTexture({ asset, width, height, thumbnail }) {
  const { id, bytes, ships } = report.assets[asset];
  const className = Math.max(width, height) <= PIXEL_ART_SIDE ? "picture pixels" : "picture";
  const picture = thumbnail
    ? Object.assign(element("img", className), { src: `data:image/png;base64,${thumbnail}`, alt: "" })
    : element("div", "picture quiet", "no preview");
  const facts = element("div", "quiet", `${width}×${height}, ${size(bytes)}`);
  const stays = ships ? "" : element("div", "warning", "does not ship");
  return element("figure", "", picture, element("figcaption", "", id.slice(id.indexOf(":") + 1), facts, stays));
}

export function drawTextures() {
  const assetOf = (/** @type {import("./data.js").Texture} */ { asset }) => report.assets[asset];
  const text = (/** @type {import("./data.js").Texture} */ texture) => assetOf(texture).id;
  return list("textures", report.textures, { draw: drawTexture, text, empty: "There are none.", ...byShipping("texture", assetOf) });
}

/**
 * The steps from what always ships to `asset`.
 * @param {Asset} asset
 */
function drawChain(asset) {
  const steps = element("ol", "");
  for (let step = /** @type {Asset | undefined} */ (asset); step; step = report.assets[step.via ?? -1]) {
    const link = step.entity ? element("div", "", entityLink(step.entity)) : "";
    steps.prepend(element("li", "", element("code", "", step.id), " ", element("span", "quiet", step.reason), link));
  }
  return steps;
}

/** @param {Asset} asset */
function drawAsset(asset) {
  const reason = element("span", `reason clipped ${asset.ships ? "quiet" : "warning"}`, asset.reason);
  const head = element("summary", "line", element("code", "fold", asset.id), reason, element("span", "number", size(asset.bytes)));
  const row = element("details", "row", head);
  row.addEventListener("toggle", () => row.append(drawChain(asset)), { once: true });
  return row;
}

export function drawAssets() {
  return list("assets", report.assets, {
    draw: drawAsset,
    text: ({ id, reason }) => `${id} ${reason}`,
    empty: "There are no assets.",
    ...byShipping("asset", (/** @type {Asset} */ asset) => asset),
  });
}

export function drawUnused() {
  return list("unused assets", unusedAssets, {
    draw: ({ id, bytes }) => element("div", "row line", element("code", "grow", id), element("span", "number", size(bytes))),
    text: ({ id }) => id,
    empty: "Everything ships.",
  });
}
