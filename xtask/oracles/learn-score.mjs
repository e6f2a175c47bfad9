// Scores `learn --history` on each game's scenes with bare ids, in the current folder: learn-score.mjs AWAKEN CASES
// Each case is one file of the game's repository, which two branches change. It prints one JSON object.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { LINKS, SIDES, readGames, refsAsIntegers } from "./merge-cases.mjs";

const [awaken, folder] = process.argv.slice(2);
const env = { ...process.env, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" };

const ids = { right: 0, undecided: 0 };
const numbers = { right: 0, undecided: 0 };
const wrong = [];

for (const [game, cases] of [...readGames(folder)].entries()) {
  const cwd = `game-${game}`;
  const run = (/** @type {string} */ program, /** @type {string[]} */ args) =>
    execFileSync(program, args, { cwd, env, encoding: "utf8", maxBuffer: 1 << 28 });
  const git = (/** @type {string[]} */ ...args) =>
    run("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args]);
  const files = cases.map((_, index) => `${index}.json`);
  mkdirSync(cwd);
  git("init", "-q");
  for (const side of SIDES) {
    git("checkout", "-q", "-b", side, ...(side === "base" ? [] : ["base"]));
    for (const [index, one] of cases.entries()) {
      writeFileSync(join(cwd, files[index]), JSON.stringify(refsAsIntegers(one[side].scene)));
    }
    git("add", ".");
    git("commit", "-q", "-m", side);
  }

  const { described, undecided } = JSON.parse(run(awaken, ["learn", ...files, "--history", "--json"]));
  for (const { component } of undecided) (component.startsWith(LINKS) ? ids : numbers).undecided++;
  for (const { component, field, type } of described) {
    const isId = component.startsWith(LINKS);
    if (type === (isId ? "entityRef" : "number")) (isId ? ids : numbers).right++;
    else wrong.push(`${cwd}: ${component}.${field} as ${type}`);
  }
}
console.log(JSON.stringify({ ids, numbers, wrong }));
