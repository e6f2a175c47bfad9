// Which rows of a scene are shown. A *line* is a position among those.

import { ancestorsOf, shapeOf } from "./columns.js";

export class Folding {
  /**
   * It starts with the way to each match unfolded, or without a search the way to each mark.
   * @param {import("./columns.js").SceneColumns} scene
   * @param {import("./search.js").Matches | null} matches leaves out the rows that lead to none of these
   */
  constructor(scene, matches) {
    const count = scene.names.length;
    this.scene = scene;
    this.matches = matches;
    this.shape = shapeOf(scene);
    this.hasMarkBelow = scene.marks ? ancestorsOf(scene, Uint8Array.from(scene.marks, (mark) => (mark ? 1 : 0))) : new Uint8Array(count);
    this.open = matches ? ancestorsOf(scene, matches.rows) : this.hasMarkBelow.slice();
    // A model has one root, which alone says nothing.
    if (!matches && this.shape.ends[0] === count) this.open[0] = 1;
    /** Whether a row is shown once its ancestors are unfolded. */
    this.listed = matches ? matches.rows.map((isMatch, row) => isMatch | this.open[row]) : new Uint8Array(count).fill(1);
    /** @type {number[]} the row on each line */
    this.rows = [];
    /** For each shown row, which of its shown siblings it is, from 1. */
    this.ordinals = new Int32Array(count);
    /** How many children are shown: first of the scene itself, then of each row. */
    this.childCounts = new Int32Array(count + 1);
    this.layOut();
  }

  layOut() {
    const { parents, ends } = this.shape;
    this.rows = [];
    this.childCounts.fill(0);
    for (let row = 0; row < ends.length; row = this.listed[row] && this.open[row] ? row + 1 : ends[row]) {
      if (!this.listed[row]) continue;
      this.rows.push(row);
      this.ordinals[row] = ++this.childCounts[parents[row] + 1];
    }
  }

  /** @param {number} row */
  descendants(row) {
    return this.shape.ends[row] - row - 1;
  }

  /** @param {number} row */
  siblings(row) {
    return this.childCounts[this.shape.parents[row] + 1];
  }

  /**
   * The line of `row`, or if that is not shown, of the last shown row before it; -1 if there is none.
   * @param {number} row
   */
  lineOf(row) {
    let [low, high] = [0, this.rows.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.rows[middle] <= row) low = middle + 1;
      else high = middle;
    }
    return low - 1;
  }

  /** @param {number} row */
  isShown(row) {
    return this.rows[this.lineOf(row)] === row;
  }

  /** @param {number} row */
  toggle(row) {
    if (!this.descendants(row)) return;
    this.open[row] ^= 1;
    // Whoever unfolds a row with no match in it wants to see all that it holds.
    const below = this.listed.subarray(row + 1, this.shape.ends[row]);
    if (!below.includes(1)) below.fill(1);
    this.layOut();
  }

  /**
   * Shows `row`, whether or not it matches.
   * @param {number} row
   */
  reveal(row) {
    if (row < 0 || this.isShown(row)) return;
    const { parents } = this.shape;
    this.listed[row] = 1;
    for (let above = parents[row]; above >= 0; above = parents[above]) this.listed[above] = this.open[above] = 1;
    this.layOut();
  }
}
