// The scenes' tree beside the selected entity, and the links that lead to it.

import { report } from "./data.js";
import { linkedPath } from "./entities.js";
import { remember } from "./memory.js";
import { drawSelected } from "./selected.js";
import { findPath } from "./shared/columns.js";
import { element } from "./shared/dom.js";
import { SceneBrowser } from "./shared/scenes.js";

/** @param {HTMLElement} section */
export function showScenes(section) {
  if (!report.scenes.length) return section.append(element("p", "quiet", "The project has no scene."));
  const panel = Object.assign(element("div", "selected"), { role: "region", ariaLabel: "The selected entity" });
  const browser = new SceneBrowser({ onScene: (scene) => describe(scene, -1), onSelect: describe });
  let shownPath = "";

  /**
   * @param {number} scene
   * @param {number} row
   */
  function describe(scene, row) {
    shownPath = row < 0 ? report.scenes[scene].label : browser.pathOf(scene, row);
    panel.replaceChildren(drawSelected(scene, row));
  }

  /** @param {string} path */
  function showPath(path) {
    const { scene, row } = findPath(report.scenes, path) ?? { scene: 0, row: -1 };
    browser.select(scene, row);
    describe(scene, row);
    if (shownPath !== path) panel.prepend(element("p", "warning", "This report has no ", element("code", "", path), "."));
  }

  function followAddress() {
    const path = linkedPath(location.hash);
    if (path === null) return;
    browser.query = "";
    showPath(path);
    section.scrollIntoView();
    browser.focus();
  }

  section.append(element("div", "explorer", browser.root, panel));
  browser.show(report.scenes);
  describe(0, -1);
  const saved = remember("scenes", () => ({ query: browser.query, path: shownPath, hash: location.hash }));
  if (saved?.hash === location.hash) {
    browser.query = saved.query;
    showPath(saved.path);
  } else {
    followAddress();
  }
  addEventListener("hashchange", followAddress);
  // A link to the address that the page already has changes nothing, so no event tells of it.
  document.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLAnchorElement && target.hash === location.hash) followAddress();
  });
}
