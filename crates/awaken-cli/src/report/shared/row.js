// One row of the tree, as it looks and as a screen reader says it.

import { briefKind } from "./columns.js";
import { element, number } from "./dom.js";

/** A mark is never told by its colour alone. */
export const MARK_SIGNS = { added: "+", removed: "−", moved: "→", changed: "~" };

/**
 * @param {import("./folding.js").Folding} folding
 * @param {number} row
 * @param {number} indents
 */
export function drawRow(folding, row, indents) {
  const { scene, matches } = folding;
  const name = scene.names[row] || scene.steps[row];
  const kind = briefKind(scene.kindNames[scene.kinds[row]]);
  const mark = scene.marks?.[row] ?? "";
  const below = folding.descendants(row);
  const hidesMark = folding.hasMarkBelow[row] && !folding.open[row];
  // A row that matches only by an asset names it, or nothing would say why it is listed.
  const asset = matches?.rows[row] && !name.toLowerCase().includes(matches.query) ? matches.assets[scene.uses[row]] : undefined;

  const arrow = element("span", "arrow");
  arrow.style.marginLeft = `${indents * 0.9}rem`;
  const drawn = element(
    "div",
    `entity ${mark}`,
    scene.marks ? element("span", "sign", mark && MARK_SIGNS[mark]) : "",
    arrow,
    element("bdi", `clipped ${matches?.rows[row] ? "match" : ""} ${scene.names[row] ? "" : "quiet"}`, name),
    below ? element("span", "quiet below", number(below)) : "",
    hidesMark ? element("span", "hidden-mark", "●") : "",
    element("span", "quiet clipped kind", asset ?? kind),
  );
  return Object.assign(drawn, {
    role: "treeitem",
    title: [name, mark, kind].filter(Boolean).join("\n"),
    ariaLabel: [name, mark, hidesMark && "has changes inside", kind, asset].filter(Boolean).join(", "),
    ariaLevel: String(scene.depths[row] + 1),
    ariaPosInSet: String(folding.ordinals[row]),
    ariaSetSize: String(folding.siblings(row)),
    ariaExpanded: below ? String(folding.open[row] === 1) : null,
  });
}
