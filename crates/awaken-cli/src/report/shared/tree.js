// The rows of a scene that are in view, and the clicks and keys that act on them.
//
// Only those rows exist as elements, so neither size nor depth slows the page.

import { element } from "./dom.js";
import { drawRow } from "./row.js";

/** @typedef {import("./folding.js").Folding} Folding */

/** Browsers cut off an element much taller than this. */
const MAX_SCROLL = 8e6;
/** The tree has this many pixels of width for each level that it indents. */
const WIDTH_PER_INDENT = 40;

let treeCount = 0;

export class TreeView {
  /** @param {{ onSelect(row: number): void, onActivate(row: number): void }} events */
  constructor(events) {
    this.events = events;
    /** @type {Folding | null} */
    this.folding = null;
    /** -1 for none. It may be folded away. */
    this.selected = -1;
    /** The line to scroll to once the tree has a height. */
    this.pendingLine = -1;
    this.idPrefix = `tree${++treeCount}-row`;
    this.window = Object.assign(element("div", "window"), { role: "none" });
    this.extent = Object.assign(element("div", "", this.window), { role: "none" });
    this.root = Object.assign(element("div", "tree", this.extent), { role: "tree", ariaLabel: "Entities", tabIndex: 0 });
    this.root.addEventListener("scroll", () => this.draw());
    this.root.addEventListener("keydown", (event) => {
      // Alt with an arrow is the browser's Back and Forward.
      if (!event.altKey && !event.ctrlKey && !event.metaKey && this.press(event.key)) event.preventDefault();
    });
    new ResizeObserver(() => this.update(this.pendingLine)).observe(this.root);
  }

  /**
   * @param {Folding | null} folding
   * @param {number} selected
   * @param {number} inView the row to scroll to, or -1
   */
  show(folding, selected, inView) {
    if (folding !== this.folding) this.root.scrollTop = 0;
    this.folding = folding;
    this.selected = selected;
    this.update(folding?.lineOf(inView) ?? -1);
  }

  /** In pixels. `scale` is how far the tree scrolls for each pixel that the rows move. */
  measure() {
    const rowHeight = parseFloat(getComputedStyle(this.root).lineHeight) || 1;
    const height = this.root.clientHeight;
    const overflow = Math.max((this.folding?.rows.length ?? 0) * rowHeight - height, 0);
    return { rowHeight, height, overflow, scale: Math.min(MAX_SCROLL / overflow, 1) };
  }

  /** @param {number} line to scroll to, or -1 */
  update(line) {
    const { rowHeight, height, overflow, scale } = this.measure();
    this.window.style.height = `${height}px`;
    this.extent.style.height = `${height + Math.ceil(overflow * scale)}px`;
    this.pendingLine = height ? -1 : line;
    if (line >= 0) {
      const [least, most] = [((line + 1) * rowHeight - height) * scale, line * rowHeight * scale];
      const top = this.root.scrollTop;
      // After a jump, the rows around it are worth seeing too.
      const isFar = top < least - height || top > most + height;
      this.root.scrollTop = isFar ? (least + most) / 2 : Math.min(Math.max(top, Math.ceil(least)), Math.floor(most));
    }
    this.draw();
  }

  draw() {
    const { folding } = this;
    this.root.removeAttribute("aria-activedescendant");
    if (!folding) return this.window.replaceChildren();
    const { rowHeight, height, overflow, scale } = this.measure();
    const top = Math.min(Math.max(this.root.scrollTop / scale, 0), overflow);
    const rows = folding.rows.slice(Math.floor(top / rowHeight), Math.ceil((top + height) / rowHeight));
    const { depths } = folding.scene;
    // Deep rows move to the left together, so that their names keep some room.
    const maxIndents = Math.floor(this.root.clientWidth / WIDTH_PER_INDENT);
    const unindented = Math.max(...rows.map((row) => depths[row] - maxIndents), 0);
    const drawn = rows.map((row) => {
      const item = drawRow(folding, row, Math.max(depths[row] - unindented, 0));
      item.addEventListener("click", (event) => this.click(row, event));
      return Object.assign(item, { id: this.idPrefix + row, ariaSelected: String(row === this.selected) });
    });
    if (drawn.length) drawn[0].style.marginTop = `${-(top % rowHeight)}px`;
    this.window.replaceChildren(...drawn);
    if (rows.includes(this.selected)) this.root.setAttribute("aria-activedescendant", this.idPrefix + this.selected);
  }

  /**
   * @param {number} row
   * @param {MouseEvent} event
   */
  click(row, event) {
    if (!this.folding) return;
    const isArrow = event.target instanceof Element && event.target.classList.contains("arrow");
    if (isArrow && this.folding.descendants(row)) return this.toggle(row);
    this.moveTo(this.folding.lineOf(row));
    // The first click has replaced the element, so a `dblclick` cannot be relied on.
    if (event.detail === 2) this.events.onActivate(row);
  }

  /** @param {number} row */
  toggle(row) {
    this.folding?.toggle(row);
    this.update(this.folding?.lineOf(row) ?? -1);
  }

  /** @param {number} wanted a line, which may lie past either end */
  moveTo(wanted) {
    if (!this.folding) return;
    const { rows } = this.folding;
    const line = Math.max(Math.min(wanted, rows.length - 1), 0);
    const isNew = rows[line] !== this.selected;
    this.selected = rows[line];
    this.update(line);
    if (isNew) this.events.onSelect(this.selected);
  }

  /**
   * @param {string} key
   * @returns whether the key is one of the tree's
   */
  press(key) {
    const { folding, selected: row } = this;
    if (!folding?.rows.length) return false;
    const line = folding.lineOf(row);
    const { rowHeight, height } = this.measure();
    const page = Math.max(Math.floor(height / rowHeight) - 1, 1);
    // While the selection is not on show, a key starts from the row before it.
    const isShown = folding.isShown(row);
    const isOpen = isShown && folding.open[row] === 1;
    const parent = folding.shape.parents[row];
    switch (key) {
      case "ArrowDown":
        this.moveTo(line + 1);
        break;
      case "ArrowUp":
        this.moveTo(isShown ? line - 1 : line);
        break;
      case "PageDown":
        this.moveTo(Math.max(line, 0) + page);
        break;
      case "PageUp":
        this.moveTo(line - page);
        break;
      case "Home":
        this.moveTo(0);
        break;
      case "End":
        this.moveTo(Infinity);
        break;
      case "ArrowRight":
        if (isShown && !isOpen) this.toggle(row);
        else this.moveTo(isOpen ? line + 1 : line);
        break;
      case "ArrowLeft":
        if (isOpen) this.toggle(row);
        else this.moveTo(isShown && parent >= 0 ? folding.lineOf(parent) : line);
        break;
      case " ":
        if (isShown) this.toggle(row);
        else this.moveTo(line);
        break;
      case "Enter":
        if (isShown) this.events.onActivate(row);
        else this.moveTo(line);
        break;
      default:
        return false;
    }
    return true;
  }
}
