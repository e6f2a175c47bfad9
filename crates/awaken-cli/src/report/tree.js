// A scene's entities as a tree that can be folded and searched.
//
// Only the rows in view exist as elements, and nothing recurses, so neither size nor depth slows the page.

import { element, number, searchBox } from "./dom.js";

/**
 * The entities of a scene in columns, each parent just before those under it.
 * @typedef {object} SceneColumns
 * @property {string} label
 * @property {string[]} names
 * @property {number[]} depths
 * @property {number[]} kinds for each entity, an index into `kindNames`
 * @property {string[]} kindNames each distinct list of components
 */

/** As in the style sheet. */
const ROW_HEIGHT = 24;
const ROWS_DRAWN = 15;
const MAX_INDENTS = 12;
/** Browsers cut off an element much taller than this. */
const MAX_HEIGHT = 8e6;

/** Which entities of a scene are shown. */
class Outline {
  /** @param {SceneColumns} scene */
  constructor(scene) {
    const count = scene.names.length;
    this.scene = scene;
    this.parents = new Int32Array(count);
    /** For each entity, the first one after it that is not under it. */
    this.ends = new Int32Array(count).map((_, entity) => entity + 1);
    this.open = new Uint8Array(count);
    this.matches = new Uint8Array(count);
    /** Whether it, or anything under it, matches. */
    this.leads = new Uint8Array(count);
    /** @type {number[]} */
    this.rows = [];
    this.query = "";
    /** @type {number[]} */
    const lastAtDepth = [];
    scene.depths.forEach((depth, entity) => {
      lastAtDepth[depth] = entity;
      this.parents[entity] = lastAtDepth[depth - 1] ?? -1;
    });
    this.childrenFirst((entity, parent) => (this.ends[parent] = Math.max(this.ends[parent], this.ends[entity])));
  }

  /** @param {(entity: number, parent: number) => void} visit */
  childrenFirst(visit) {
    for (let entity = this.parents.length - 1; entity >= 0; entity--) {
      if (this.parents[entity] >= 0) visit(entity, this.parents[entity]);
    }
  }

  /** @param {number} entity */
  descendants(entity) {
    return this.ends[entity] - entity - 1;
  }

  /**
   * Opens the way to each entity whose name or components hold `query`, and folds the rest.
   * @param {string} query
   */
  search(query) {
    const { names, kinds, kindNames } = this.scene;
    const kindMatches = kindNames.map((kind) => kind.toLowerCase().includes(query));
    this.query = query;
    names.forEach((name, entity) => {
      this.matches[entity] = Number(query !== "" && (kindMatches[kinds[entity]] || name.toLowerCase().includes(query)));
    });
    this.leads.set(this.matches);
    this.open.fill(0);
    this.childrenFirst((entity, parent) => {
      if (this.leads[entity]) this.leads[parent] = this.open[parent] = 1;
    });
    this.layOut();
  }

  /** @param {number} entity */
  toggle(entity) {
    this.open[entity] ^= 1;
    // Whoever unfolds an entity wants to see all that is in it, whatever the search.
    this.leads.fill(1, entity, this.ends[entity]);
    this.layOut();
  }

  layOut() {
    this.rows = [];
    for (let entity = 0; entity < this.ends.length; ) {
      const shown = this.query === "" || this.leads[entity];
      if (shown) this.rows.push(entity);
      entity = shown && this.open[entity] ? entity + 1 : this.ends[entity];
    }
  }

  status() {
    const count = this.ends.length;
    const all = `${number(count)} ${count === 1 ? "entity" : "entities"}`;
    return this.query ? `${number(this.matches.reduce((sum, match) => sum + match, 0))} of ${all}` : all;
  }
}

/** Draws the part of an outline that is in view, and takes clicks and keys. */
class TreeView {
  /** @param {Outline} outline */
  constructor(outline) {
    this.outline = outline;
    /** The row that the keys act on. */
    this.current = 0;
    this.window = element("div", "window");
    this.extent = element("div", "", this.window);
    this.root = Object.assign(element("div", "tree", this.extent), { role: "tree", ariaLabel: "Entities", tabIndex: 0 });
    this.root.addEventListener("scroll", () => this.draw());
    this.root.addEventListener("keydown", (event) => this.press(event.key) && event.preventDefault());
  }

  /** @param {Outline} outline */
  show(outline) {
    this.outline = outline;
    this.moveTo(Math.max(outline.rows.findIndex((entity) => outline.matches[entity]), 0));
  }

  /** How far the tree scrolls for each row. */
  step() {
    return Math.min(ROW_HEIGHT, MAX_HEIGHT / this.outline.rows.length);
  }

  rowsInView() {
    return Math.floor(this.root.clientHeight / ROW_HEIGHT) || ROWS_DRAWN;
  }

  /** @param {number} row */
  moveTo(row) {
    const { length } = this.outline.rows;
    const hidden = Math.max(length - this.rowsInView(), 0);
    this.extent.style.height = `${this.root.clientHeight + Math.ceil(hidden * this.step())}px`;
    this.current = Math.max(Math.min(row, length - 1), 0);
    const [least, most] = [this.current - this.rowsInView() + 1, this.current].map((first) => first * this.step());
    this.root.scrollTop = Math.min(Math.max(this.root.scrollTop, least), most);
    this.draw();
  }

  draw() {
    const first = Math.round(this.root.scrollTop / this.step());
    const entities = this.outline.rows.slice(first, first + Math.max(this.rowsInView() + 1, ROWS_DRAWN));
    const deepest = Math.max(...entities.map((entity) => this.outline.scene.depths[entity]));
    const unindented = Math.max(deepest - MAX_INDENTS, 0);
    this.window.replaceChildren(...entities.map((_, index) => this.drawRow(first + index, unindented)));
    this.root.setAttribute("aria-activedescendant", `entity-${this.outline.rows[this.current]}`);
  }

  /**
   * @param {number} row
   * @param {number} unindented the depth that stands at the left edge
   */
  drawRow(row, unindented) {
    const { scene, rows, open, matches } = this.outline;
    const entity = rows[row];
    const [name, kind] = [scene.names[entity], scene.kindNames[scene.kinds[entity]]];
    const under = this.outline.descendants(entity);
    const drawn = element(
      "div",
      "entity",
      element("bdi", `clipped ${matches[entity] ? "match" : ""} ${name ? "" : "quiet"}`, name || "(no name)"),
      element("span", "quiet", under ? `(${number(under)})` : ""),
      element("span", "quiet grow clipped", kind),
    );
    drawn.style.paddingLeft = `${0.5 + Math.max(scene.depths[entity] - unindented, 0)}rem`;
    drawn.addEventListener("click", () => this.toggle(row));
    return Object.assign(drawn, {
      id: `entity-${entity}`,
      role: "treeitem",
      title: `${name}\n${kind}`,
      ariaLevel: String(scene.depths[entity] + 1),
      ariaSelected: String(row === this.current),
      ariaExpanded: under ? String(open[entity] === 1) : null,
    });
  }

  /** @param {number} row */
  toggle(row) {
    this.outline.toggle(this.outline.rows[row]);
    this.moveTo(row);
  }

  /**
   * @param {string} key
   * @returns whether the key is one of the tree's
   */
  press(key) {
    const { rows, open, parents } = this.outline;
    if (!rows.length) return false;
    const [row, entity] = [this.current, rows[this.current]];
    const isOpen = open[entity] === 1 && this.outline.descendants(entity) > 0;
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowDown: () => this.moveTo(row + 1),
      ArrowUp: () => this.moveTo(row - 1),
      ArrowRight: () => (isOpen ? this.moveTo(row + 1) : this.toggle(row)),
      ArrowLeft: () => (isOpen ? this.toggle(row) : this.moveTo(parents[entity] < 0 ? row : rows.indexOf(parents[entity]))),
      Enter: () => this.toggle(row),
      Home: () => this.moveTo(0),
      End: () => this.moveTo(rows.length),
    };
    actions[key]?.();
    return key in actions;
  }
}

/**
 * @param {HTMLElement} section
 * @param {SceneColumns[]} scenes
 */
export function showScenes(section, scenes) {
  if (!scenes.length) {
    section.append(element("p", "quiet", "The project has no scene."));
    return;
  }
  const chooser = Object.assign(element("select", ""), { ariaLabel: "Scene" });
  scenes.forEach((scene, index) => chooser.append(new Option(scene.label, String(index))));
  const status = Object.assign(element("p", "quiet"), { role: "status" });
  const view = new TreeView(new Outline(scenes[0]));

  /**
   * @param {Outline} outline
   * @param {string} query
   */
  function show(outline, query) {
    outline.search(query);
    status.textContent = outline.status();
    view.show(outline);
  }

  const box = searchBox("Search names and components", (query) => show(view.outline, query));
  chooser.addEventListener("change", () => show(new Outline(scenes[chooser.selectedIndex]), view.outline.query));
  section.append(element("div", "controls", chooser, box), view.root, status);
  show(view.outline, "");
}
