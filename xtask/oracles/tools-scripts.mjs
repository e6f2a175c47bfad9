// Imports and runs the platformer's compiled scripts: tools-scripts.mjs SHIP
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const { compiled } = JSON.parse(readFileSync(process.argv[2], "utf8"));
/** @param {string} id */
const load = (id) => import(`data:text/javascript,${encodeURIComponent(compiled[id])}`);

const { addScore } = await load("score");
assert.deepEqual([addScore(2), addScore(3)], [2, 5]);

const { Controller } = await load("controller");
assert.equal(new Controller().speed, 4);
const controller = new Controller(7);
assert.deepEqual([controller.speed, controller.state], [7, 0]);
/** @type {string[]} */
const played = [];
controller.update({ input: { axis: () => 1, pressed: () => true }, play: (/** @type {string} */ id) => played.push(id) }, 0.1);
assert.deepEqual([controller.state, played], [1, ["jump"]]);

assert.match(compiled.pickup, /from "score"/);
