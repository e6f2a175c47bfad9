// Memory is freed without the caller's help, and running out of it loses nothing.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { randomFillSync } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { Project, inspect } from "awaken-toolkit";
import { withPage } from "./browser.mjs";
import { fixture } from "./setting.mjs";

const SOUND_BYTES = 150e6;
// Together they are more than one instance can address.
const ROUNDS = 40;

async function largeProject() {
  const project = await Project.open(fixture("demo.awaken"));
  const sound = randomFillSync(Buffer.alloc(SOUND_BYTES));
  sound.write("RIFF....WAVEfmt ");
  sound.writeUInt32LE(SOUND_BYTES - 8, 4);
  await project.import({ "noise.wav": sound });
  return project.save();
}

const large = await largeProject();
after(() => rmSync("large.awaken", { force: true }));

test("in Node, a 150 MB project is opened and dropped again and again, with no turn of the event loop", async (t) => {
  assert(large.length > SOUND_BYTES);
  let peak = 0;
  for (let round = 0; round < ROUNDS; round++) {
    assert((await Project.open(large)).assets().includes("sounds:noise"));
    peak = Math.max(peak, process.memoryUsage.rss());
  }
  t.diagnostic(`at most ${Math.round(peak / 1e6)} MB were resident`);
  assert(peak < 15 * SOUND_BYTES, `${peak} bytes`);
});

test("in Chromium, a 150 MB project is opened and dropped again and again", async () => {
  writeFileSync("large.awaken", large);
  const openOften = async (rounds) => {
    const { Project } = await import("awaken-toolkit");
    const bytes = await (await fetch("large.awaken")).arrayBuffer();
    for (let round = 1; round < rounds; round++) await Project.open(bytes);
    return (await Project.open(bytes)).save().length;
  };
  assert.equal(await withPage((page) => page.evaluate(openOften, ROUNDS)), large.length);
});

test("in Chromium, a thousand small projects are open at once", async () => {
  const openMany = async () => {
    const { Project } = await import("awaken-toolkit");
    const projects = await Promise.all(Array.from({ length: 1000 }, (_, index) => Project.create({ scene: `${index}` })));
    return projects.map((project) => project.assets()[0]).at(-1);
  };
  assert.equal(await withPage((page) => page.evaluate(openMany)), "scenes:999");
});

test("a job that runs out of memory is an error, and the edits before it can be saved", async () => {
  const [project, neighbour] = await Promise.all([Project.create(), Project.create()]);
  for (const it of [project, neighbour]) await it.import({ "wobble.ts": fixture("content/wobble.ts") });
  const saved = project.save();
  await assert.rejects(project.import({ "huge.wav": new Uint8Array(2 ** 31) }), { name: "AwakenError", code: "limit" });
  assert.deepEqual([project.save(), neighbour.save()], [saved, saved]);
  await project.import({ "red.awakenfx": fixture("content/red.awakenfx") });
  assert.equal((await inspect(project)).counts.particleEffects, 1);
});

test("an edit that fills the whole memory bit by bit leaves each project whole", () => {
  const program = `
    import assert from "node:assert/strict";
    import { readFileSync } from "node:fs";
    import { Project } from "awaken-toolkit";
    const demo = readFileSync(process.env.AWAKEN_TESTDATA + "/demo.awaken");
    const projects = [await Project.open(demo), await Project.open((await Project.open(demo)).saveFolder())];
    for (const project of projects) await project.set("Sun", "Light.intensity=8");
    const saved = projects[0].save();
    await assert.rejects(projects[0].place(Array(60000).fill({ prefab: "Coin", scene: "Level 1" })), { code: "limit" });
    for (const project of projects) {
      assert.deepEqual(project.save(), saved);
      await project.ship();
      await project.set("Sun", "Light.intensity=9");
    }`;
  const { status, stderr } = spawnSync(process.execPath, ["--wasm-max-mem-pages=1100", "--input-type=module", "--eval", program]);
  assert.equal(status, 0, `${stderr}`);
});
