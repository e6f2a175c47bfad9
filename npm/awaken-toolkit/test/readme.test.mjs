// The programs of the package's README compile with `tsc --strict`, and run.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { withPage } from "./browser.mjs";
import { TOOLS, fixture, requireTool } from "./setting.mjs";

const readme = readFileSync("node_modules/awaken-toolkit/README.md", "utf8");
const programs = Array.from(readme.matchAll(/^```ts\r?\n(.*?)^```/gms), ([, code], index) => ({ code, path: `readme/${index}` }));
mkdirSync("readme", { recursive: true });
for (const { code, path } of programs) writeFileSync(`${path}.mts`, code);
writeFileSync("game.awaken", fixture("demo.awaken"));

function tsc(...args) {
  const options = ["--strict", "--target", "es2022", "--module", "nodenext", "--typeRoots", join(TOOLS, "@types"), "--types", "node"];
  return spawnSync(process.execPath, [requireTool.resolve("typescript/bin/tsc"), ...options, ...args], { encoding: "utf8" });
}

test("they pass tsc --strict, and so do the package's declarations", () => {
  assert(programs.length >= 5);
  const { stdout, status } = tsc(...programs.map(({ path }) => `${path}.mts`));
  assert.deepEqual({ stdout, status }, { stdout: "", status: 0 });
});

test("the types refuse what the module would", () => {
  const mistakes = [
    'await project.ship({ format: "zip" });',
    'await project.place({ at: "1,2,3" });',
    'const name: number = project.get("materials:gold").name;',
    '(await project.find("Sun")).entites;',
  ];
  writeFileSync("readme/wrong.mts", ['import { Project } from "awaken-toolkit"; const project = await Project.create();', ...mistakes].join("\n"));
  const { stdout } = tsc("--noEmit", "--skipLibCheck", "readme/wrong.mts");
  assert.deepEqual(Array.from(stdout.matchAll(/wrong\.mts\((\d+),/g), ([, line]) => Number(line)), [2, 3, 4, 5]);
});

for (const { code, path } of programs) {
  test(`${path} runs`, async () => {
    if (code.startsWith("// In a page.")) {
      await withPage((page) => page.evaluate(async (path) => void (await import(path)), `/${path}.mjs`));
    } else {
      const { status, stdout, stderr } = spawnSync(process.execPath, [`${path}.mjs`], { encoding: "utf8" });
      assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
      assert.doesNotMatch(stdout, /undefined|^$/);
    }
  });
}
