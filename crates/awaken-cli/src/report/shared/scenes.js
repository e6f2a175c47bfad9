// A project's scenes: a chooser, a search of them all, and the tree of one.
//
// Invariant: an event tells of what a person did, never of a call.

import { pathOfRow } from "./columns.js";
import { button, checkBox, counted, dropDown, element, number, searchBox } from "./dom.js";
import { Folding } from "./folding.js";
import { searchScene } from "./search.js";
import { TreeView } from "./tree.js";

/**
 * @typedef {import("./columns.js").SceneColumns} SceneColumns
 *
 * @typedef {object} SceneEvents
 * @property {(scene: number) => void} [onScene] another scene is shown, with nothing selected unless `onSelect` follows
 * @property {(scene: number, row: number) => void} [onSelect]
 * @property {(scene: number, row: number) => void} [onActivate] Enter, or a double click
 */

/** @param {Uint8Array} flags */
function countFlags(flags) {
  let count = 0;
  for (let index = 0; index < flags.length; index++) count += flags[index];
  return count;
}

export class SceneBrowser {
  #events;
  /** @type {SceneColumns[]} */
  #scenes = [];
  #scene = 0;
  /** It outlasts a search that shows another scene. */
  #selection = { scene: 0, row: -1 };
  /** @type {Folding[]} of each scene that has been shown without a search */
  #foldings = [];
  /** @type {{ matches: import("./search.js").Matches, count: number, folding?: Folding }[] | null} by scene */
  #results = null;

  #chooser = dropDown("Scene", () => this.#visit(this.#chooser.selectedIndex, -1));
  #box = searchBox("Name, path, component or asset", () => this.#refine());
  #onlyChanges = checkBox(() => this.#refine());
  #onlyChangesLabel = element("label", "", this.#onlyChanges, "Only changes");
  #previous = button("↑", () => this.#step(-1), "Previous match");
  #next = button("↓", () => this.#step(1), "Next match");
  #status = Object.assign(element("p", "quiet grow"), { role: "status" });
  #tree = new TreeView({
    onSelect: (row) => this.#visit(this.#scene, row),
    onActivate: (row) => this.#events.onActivate?.(this.#scene, row),
  });

  /** @param {SceneEvents} events */
  constructor(events) {
    this.#events = events;
    this.#box.ariaLabel = "Search every scene by name, path, component or asset";
    this.#box.addEventListener("keydown", (event) => {
      if (event.isComposing || !["Enter", "ArrowDown", "ArrowUp"].includes(event.key)) return;
      event.preventDefault();
      this.#step(event.shiftKey || event.key === "ArrowUp" ? -1 : 1);
    });
    const search = Object.assign(element("div", "search", this.#box, this.#previous, this.#next), { role: "search" });
    const foot = element("div", "foot", this.#status, this.#onlyChangesLabel);
    /** A flex column, whose tree fills the height that it is given. */
    this.root = element("div", "scene-browser", element("div", "controls", this.#chooser, search), this.#tree.root, foot);
    this.show([]);
  }

  /**
   * Selects nothing, and keeps the search.
   * @param {SceneColumns[]} scenes
   * @param {number} scene
   */
  show(scenes, scene = 0) {
    this.#scenes = scenes;
    this.#foldings = [];
    this.#chooser.replaceChildren();
    for (const { label } of scenes) this.#chooser.append(new Option(label));
    this.#chooser.disabled = this.#box.disabled = !scenes.length;
    const hasMarks = scenes.some(({ marks }) => marks?.some(Boolean));
    this.#onlyChangesLabel.hidden = !hasMarks;
    this.#onlyChanges.checked &&= hasMarks;
    this.#find();
    this.select(scenes[scene] ? scene : 0, -1);
  }

  /**
   * Shows that scene, and unfolds and scrolls to the row, even if the search does not find it.
   * @param {number} scene
   * @param {number} row -1 for none
   */
  select(scene, row) {
    if (this.#scenes.length && !this.#scenes[scene]) return;
    this.#scene = scene;
    this.#selection = { scene, row: this.#scenes[scene]?.names[row] === undefined ? -1 : row };
    this.#folding()?.reveal(this.#selection.row);
    this.#draw();
  }

  /**
   * @param {number} scene
   * @param {number} row
   */
  pathOf(scene, row) {
    return pathOfRow(this.#scenes[scene], row);
  }

  /** The text of the search. Setting it stays in the scene. */
  get query() {
    return this.#box.value;
  }

  set query(text) {
    this.#box.value = text;
    this.#find();
    this.#draw();
  }

  /** Moves the keyboard's focus to the tree. */
  focus() {
    this.#tree.root.focus({ preventScroll: true });
  }

  #folding() {
    const scene = this.#scenes[this.#scene];
    if (!scene) return null;
    const result = this.#results?.[this.#scene];
    if (result) return (result.folding ??= new Folding(scene, result.matches));
    return (this.#foldings[this.#scene] ??= new Folding(scene, null));
  }

  #selectedRow() {
    return this.#selection.scene === this.#scene ? this.#selection.row : -1;
  }

  #find() {
    const query = this.#box.value.trim().toLowerCase();
    const onlyChanges = this.#onlyChanges.checked;
    const search = (/** @type {SceneColumns} */ scene) => {
      const matches = searchScene(scene, query);
      if (onlyChanges) matches.rows = matches.rows.map((isMatch, row) => (scene.marks?.[row] ? isMatch : 0));
      return { matches, count: countFlags(matches.rows) };
    };
    this.#results = query || onlyChanges ? this.#scenes.map(search) : null;
    [...this.#chooser.options].forEach((option, scene) => {
      const { label, note } = this.#scenes[scene];
      const count = this.#results?.[scene].count;
      const notes = [note, count && counted(count, "match", "matches")].filter(Boolean);
      const text = notes.length ? `${label} (${notes.join("; ")})` : label;
      // A project can have thousands of prefabs, and changing an option is slow.
      if (option.textContent !== text) option.textContent = text;
    });
    this.#previous.disabled = this.#next.disabled = !this.#results?.some(({ count }) => count);
  }

  /** The person changed the search. That selects nothing, so clearing it leads back to what was selected. */
  #refine() {
    this.#find();
    const [before, results, { scene, row }] = [this.#scene, this.#results, this.#selection];
    if (!results && row >= 0) {
      this.#scene = scene;
      this.#folding()?.reveal(row);
    } else if (results && !results[before]?.count && results.some(({ count }) => count)) {
      this.#scene = results.findIndex(({ count }) => count);
    }
    this.#draw();
    if (this.#scene === before) return;
    this.#events.onScene?.(this.#scene);
    if (this.#selectedRow() >= 0) this.#events.onSelect?.(scene, row);
  }

  /**
   * @param {number} scene
   * @param {number} row
   */
  #visit(scene, row) {
    const isElsewhere = scene !== this.#scene;
    this.select(scene, row);
    if (isElsewhere) this.#events.onScene?.(scene);
    if (row >= 0) this.#events.onSelect?.(scene, row);
  }

  /**
   * Selects the next or previous match, going on through the other scenes and round again.
   * @param {1 | -1} direction
   */
  #step(direction) {
    const results = this.#results;
    if (!results?.length) return;
    for (let turn = 0; turn <= results.length; turn++) {
      const scene = (this.#scene + direction * turn + results.length) % results.length;
      const { rows } = results[scene].matches;
      const from = turn === 0 ? this.#selectedRow() : -1;
      const row = direction > 0 ? rows.indexOf(1, from + 1) : rows.subarray(0, from < 0 ? rows.length : from).lastIndexOf(1);
      if (row >= 0) return this.#visit(scene, row);
    }
  }

  #draw() {
    const [folding, row] = [this.#folding(), this.#selectedRow()];
    this.#chooser.selectedIndex = this.#scene;
    this.#status.textContent = this.#describe();
    this.#tree.show(folding, row, folding?.isShown(row) ? row : (folding?.matches?.rows.indexOf(1) ?? -1));
  }

  #describe() {
    const results = this.#results;
    if (!this.#scenes.length) return "There is no scene";
    if (!results) return counted(this.#scenes[this.#scene].names.length, "entity", "entities");
    const countBefore = (/** @type {number} */ end) => results.slice(0, end).reduce((sum, { count }) => sum + count, 0);
    const [total, row, here] = [countBefore(results.length), this.#selectedRow(), results[this.#scene]];
    if (!total) return "No match in any scene";
    const scenes = results.filter(({ count }) => count).length;
    const where = !here.count ? ", none in this scene" : scenes > 1 ? ` in ${number(scenes)} scenes` : "";
    const position = countBefore(this.#scene) + countFlags(here.matches.rows.subarray(0, row + 1));
    return `${here.matches.rows[row] ? `${number(position)} of ` : ""}${counted(total, "match", "matches")}${where}`;
  }
}
