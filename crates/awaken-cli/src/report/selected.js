// All that the report knows of the selected entity, none of it cut off.

import { report } from "./data.js";
import { pathOfRow } from "./shared/columns.js";
import { button, element } from "./shared/dom.js";

const COPIED_MILLISECONDS = 1500;

const missingIds = new Set(report.missing.map(({ id }) => id));

/**
 * @param {string} label
 * @param {HTMLElement} value
 */
function drawField(label, value) {
  const outcome = Object.assign(element("span", "quiet"), { ariaLive: "polite" });
  async function copy() {
    try {
      await navigator.clipboard.writeText(value.textContent ?? "");
      outcome.textContent = "Copied";
    } catch {
      // A page from a plain http address, or in a frame, may not write to the clipboard.
      getSelection()?.selectAllChildren(value);
      outcome.textContent = "Selected, for you to copy";
    }
    setTimeout(() => (outcome.textContent = ""), COPIED_MILLISECONDS);
  }
  const title = element("dt", "", element("span", "quiet grow", label), outcome, button("Copy", copy, `Copy the ${label.toLowerCase()}`));
  return value.textContent ? [title, element("dd", "", value)] : [];
}

/**
 * @param {number} scene
 * @param {number} row -1 for none
 */
export function drawSelected(scene, row) {
  if (row < 0) return element("p", "quiet", "Select an entity to see its whole name, path, components and assets.");
  const columns = report.scenes[scene];
  const assets = element("code", "");
  columns.useLists[columns.uses[row]].forEach((asset, index) => {
    const id = columns.assetIds[asset];
    assets.append(index ? "\n" : "", element("span", missingIds.has(id) ? "error missing" : "", id));
  });
  return element(
    "dl",
    "",
    ...drawField("Name", element("bdi", "", columns.names[row])),
    ...drawField("Path", element("code", "", pathOfRow(columns, row))),
    ...drawField("Components", element("span", "", columns.kindNames[columns.kinds[row]])),
    ...drawField("Assets", assets),
  );
}
