// Scores merges against each entity's true identity, in the current folder: merge-score.mjs AWAKEN CASES MODE
// MODE is described, plain, bare-ids, or git for `git merge-file` on the plain cases. It prints one JSON object.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { text } from "node:stream/consumers";
import { meaning, merge, toTable } from "../reference/merge.mjs";
import { SIDES, integersAsRefs, integersAsText, readGames, refsAsIntegers } from "./merge-cases.mjs";

const [awaken, folder, mode] = process.argv.slice(2);

/** @param {string} program @param {string[]} args @param {number} highestStatus Any higher one is a failure. */
async function run(program, args, highestStatus) {
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "inherit"] });
  const [stdout, [status]] = await Promise.all([text(child.stdout), once(child, "close")]);
  if (status === null || status > highestStatus) throw new Error(`${program} exited with ${status}: ${stdout}`);
  return { isClean: status === 0, stdout };
}

/** Both tools write the result over ours. @param {string[]} files */
async function mergeFiles([base, ours, theirs]) {
  if (mode === "git") return { ...(await run("git", ["merge-file", "-q", ours, base, theirs], 127)), questions: 0 };
  const { isClean, stdout } = await run(awaken, ["merge", base, ours, theirs, "--json"], 1);
  return { isClean, questions: JSON.parse(stdout).conflicts.length };
}

/** @param {string} file @param {unknown} expected */
function means(file, expected) {
  try {
    const scene = JSON.parse(readFileSync(file, "utf8"));
    const table = toTable({ scene: mode === "bare-ids" ? integersAsRefs(scene) : scene, keys: undefined });
    return meaning(table) === meaning(expected);
  } catch {
    return false; // broken JSON, an id used twice, or one that leads nowhere
  }
}

/** @type {Record<string, string[]>} */
const names = { right: [], conflict: [], needless: [], wrong: [], missed: [] };
let needlessQuestions = 0;

/** @param {import("./merge-cases.mjs").Case} one @param {number} worker */
async function score(one, worker) {
  const versions = SIDES.map((side) => one[side]).map(({ scene, keys }) => ({
    scene: mode === "described" ? integersAsText(scene) : scene,
    keys,
  }));
  const files = SIDES.map((side) => `${side}-${worker}.json`);
  for (const [index, { scene }] of versions.entries()) {
    writeFileSync(files[index], JSON.stringify(mode === "bare-ids" ? refsAsIntegers(scene) : scene, null, 2) + "\n");
  }
  const [base, ours, theirs] = versions.map(toTable);
  const truth = merge(base, ours, theirs);
  const { isClean, questions } = await mergeFiles(files);
  if (truth.conflicts.length) return isClean ? "missed" : "conflict";
  if (isClean) return means(files[1], truth.table) ? "right" : "wrong";
  needlessQuestions += questions;
  return "needless";
}

const cases = [...readGames(folder)].flat().values();
await Promise.all(Array.from({ length: availableParallelism() }, async (_, worker) => {
  for (const one of cases) {
    const verdict = await score(one, worker);
    names[verdict].push(one.name);
  }
}));
console.log(JSON.stringify({ ...names, needlessQuestions }));
