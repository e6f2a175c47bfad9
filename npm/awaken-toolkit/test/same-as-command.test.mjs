// The module gives the command's bytes, results and errors.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as awaken from "awaken-toolkit";
import { withPage } from "./browser.mjs";
import { casesOf, outcomeOf, summaryOf } from "./cases.mjs";
import { AWAKEN, TESTDATA, filesUnder, readPath } from "./setting.mjs";

const fixtures = filesUnder(TESTDATA);
const cases = casesOf(fixtures);
const expected = [];
rmSync("cases", { recursive: true, force: true });
for (const [index, job] of cases.entries()) expected.push(await expectedOf(job, join("cases", `${index}`)));

/** Leaves the inputs of a case in `folder`, and runs its command in a copy. */
async function expectedOf(job, folder) {
  const run = (words, cwd) => spawnSync(AWAKEN, [...words, "--json"], { cwd, encoding: "utf8" });
  const write = (texts) => Object.entries(texts ?? {}).map(([name, text]) => writeFileSync(join(folder, name), text));
  mkdirSync(folder, { recursive: true });
  for (const [name, path] of Object.entries(job.inputs)) cpSync(join(TESTDATA, path), join(folder, name), { recursive: true });
  write(job.text);
  for (const words of job.before ?? []) {
    const { status, stdout } = run(words, folder);
    assert.equal(status, 0, `${job.name}: ${words.join(" ")}: ${stdout}`);
  }
  write(job.textAfter);

  const copy = `${folder}-command`;
  cpSync(folder, copy, { recursive: true });
  const { status, stdout } = run(job.command, copy);
  assert.equal(status, job.status ?? status, `${job.name}: ${stdout}`);
  const json = JSON.parse(stdout);
  return status === 2 ? { error: json.error } : summaryOf(job, json, job.out && readPath(join(copy, job.out)));
}

/** The command adds its flags to a remedy, so only the causes are compared. */
function withoutRemedies(outcome) {
  return JSON.parse(JSON.stringify(outcome), (_, value) => {
    if (!value?.severity) return value;
    const { remedy, message, ...others } = value;
    return { ...others, message: remedy ? message.slice(0, -remedy.length - 2) : message };
  });
}

function assertSame(outcome, index) {
  assert.deepEqual(withoutRemedies(outcome), withoutRemedies(expected[index]));
}

test("the cases are of both kinds", () => {
  const failing = cases.filter((_, index) => expected[index].error).map(({ name }) => name);
  assert(failing.includes("open bad/cut-in-json.awaken"));
  assert.deepEqual(failing.filter((name) => /^(save|ship|merge) projects\/demo|^(convert|import|merge)/.test(name)), []);
});

for (const [index, job] of cases.entries()) {
  test(`in Node: ${job.name}`, async () => {
    assertSame(await outcomeOf(job, awaken, (path, prefix) => readPath(join("cases", `${index}`, path), prefix)), index);
  });
}

const IN_BROWSER = {
  page: async (fixtures) => (await import("/test/in-browser.mjs")).outcomesOf(fixtures),
  worker: (fixtures) =>
    new Promise((resolve, reject) => {
      const worker = new Worker("/test/in-browser.mjs", { type: "module" });
      worker.onmessage = ({ data }) => (Array.isArray(data) ? resolve(data) : reject(new Error(data)));
      worker.onerror = reject;
      worker.postMessage(fixtures);
    }),
};

for (const [place, run] of Object.entries(IN_BROWSER)) {
  test(`in Chromium's ${place}`, async (t) => {
    const outcomes = await withPage((page) => page.evaluate(run, fixtures));
    for (const [index, job] of cases.entries()) await t.test(job.name, () => assertSame(outcomes[index], index));
  });
}
