// What is the package's own: the order of calls, the forms of arguments, and stored data.
import assert from "node:assert/strict";
import { test } from "node:test";
import { AwakenError, Project, convert, diff, inspect, merge, validate } from "awaken-toolkit";
import { TESTDATA, fixture, readPath } from "./setting.mjs";

const demo = fixture("demo.awaken");
const usage = (message) => ({ name: "AwakenError", code: "usage", message });

test("an error has the diagnostic's place, and the next call works", async () => {
  const error = await Project.open(fixture("bad/unaligned-span.awaken"), { name: "a.awaken" }).catch((error) => error);
  assert(error instanceof AwakenError && error instanceof Error);
  assert.deepEqual([error.code, error.file], ["bad-span", "a.awaken"]);
  assert.equal(error.pointer, "/sounds/hum/data");
  assert(error.message.startsWith("a.awaken: ") && error.message.includes(error.pointer));
  assert.deepEqual((await Project.open(demo)).save(), new Uint8Array(demo));
});

test("a failed export has all its errors", async () => {
  const error = await (await Project.open(demo)).ship({ exclude: ["meshes:coin", "sounds:*"] }).catch((error) => error);
  assert(error.others.some(({ severity }) => severity === "error"));
});

test("bytes may be a view, a buffer, a Blob or a File, and are not kept", async () => {
  const padded = new Uint8Array(demo.length + 3);
  padded.set(demo, 3);
  const file = new File([demo], "mine.awaken");
  const sources = [padded.subarray(3), new DataView(padded.buffer, 3), padded.slice(3).buffer, new Blob([demo]), file];
  const projects = await Promise.all(sources.map((source) => Project.open(source)));
  padded.fill(0);
  for (const project of projects) assert.deepEqual(project.save(), new Uint8Array(demo));
  assert.equal(projects.at(-1).name, "mine.awaken");
});

test("a folder may be a Map, an object with texts, or the files of an input", async () => {
  const folder = (await Project.open(demo)).saveFolder();
  const object = { ...Object.fromEntries(folder), "project.json": new TextDecoder().decode(folder.get("project.json")) };
  const picked = Array.from(folder, ([path, bytes]) => Object.assign(new File([bytes], "any"), { webkitRelativePath: `game/${path}` }));
  for (const files of [folder, object, picked]) assert.deepEqual((await Project.open(files)).save(), new Uint8Array(demo));
});

test("a model finds its files in a map", async () => {
  const files = readPath(`${TESTDATA}/reimport/first`, "art/");
  assert.equal((await inspect(files, { main: "art/crate.gltf" })).kind, "gltf");
  const text = await convert(demo, "level.gltf");
  assert(text.beside.size > 0);
  assert.deepEqual(await validate(new Map([["level.gltf", text.bytes], ...text.beside]), { main: "level.gltf" }), []);
  assert.notDeepEqual(await validate(text.bytes), []);
});

test("wrong arguments are refused, and say what is wrong", async () => {
  const project = await Project.open(demo);
  await assert.rejects(Project.open("game.awaken"), usage(/not its path/));
  await assert.rejects(Project.open(undefined), usage(/Undefined/));
  await assert.rejects(Project.open(Promise.resolve(demo)), usage(/Promise/));
  await assert.rejects(Project.open(demo, { limits: { textureSize: 1 } }), usage(/textureSize/));
  await assert.rejects(project.prune({ kep: "sounds:*" }), usage(/`kep`/));
  await assert.rejects(project.ship({ optimise: true }), usage(/optimise/));
  await assert.rejects(project.ship({ maxTexture: 4 }), usage(/optimize/));
  await assert.rejects(project.ship({ optimize: true, maxTexture: "512" }), usage(/maxTexture/));
  await assert.rejects(project.import(demo), usage(/no name/));
  for (const values of [{}, undefined, Promise.resolve({ name: "x" })]) await assert.rejects(project.set("Sun", values), { code: "usage" });
  await assert.rejects(project.delete([]), usage(/empty/));
  await assert.rejects(project.rename("gold", 7), usage(/string/));
  await assert.rejects(merge(demo, demo, demo, { prefer: "mine" }), usage(/mine/));
  await assert.rejects(diff(demo, demo, { tolerance: -1 }), usage(/tolerance/));
  for (const value of [NaN, Infinity, undefined, { intensity: NaN }]) await assert.rejects(project.set("Sun", { Light: value }), { code: "usage" });
  assert.deepEqual(project.save(), new Uint8Array(demo));
});

test("limits hold in every module", async () => {
  const project = await Project.open(demo, { limits: { textureSide: 1 } });
  await project.set("Sun", { active: false });
  assert((await validate(project)).some(({ code }) => code === "limit"));
});

test("calls run in the order in which they were made, and a save does not pass an edit", async () => {
  const project = await Project.open(demo);
  const calls = [
    project.import({ "torch.awakenprefab": new Blob([fixture("content/torch.awakenprefab")]) }),
    project.place({ scene: "Level 1", name: "A" }),
    project.set("Nothing", { name: "B" }),
    diff(demo, project),
    project.set("A", { name: "B" }),
  ];
  assert.throws(() => project.save(), usage(/await it/));
  const all = Promise.allSettled(calls);
  await project.settled();
  assert.equal(project.scene("Level 1").entities.at(-1).name, "B");
  const results = await all;
  assert.deepEqual(results.map(({ status }) => status), ["fulfilled", "fulfilled", "rejected", "fulfilled", "fulfilled"]);
  assert(results[3].value.changes.some(({ text }) => text.startsWith("Level 1/A added")));
});

test("an old project keeps its version through calls that only read", async () => {
  const project = await Project.open(fixture("projects/demo-v03.awaken"));
  await project.find("**");
  assert.deepEqual([project.storedVersion, (await inspect(project)).version], [3, 3]);
});

test("stored data is a copy, with bytes for its spans", async () => {
  const project = await Project.open(demo);
  const sound = project.get("sounds:jump");
  const bytes = Object.values(sound).find((value) => value instanceof Uint8Array);
  assert.equal(new TextDecoder().decode(bytes.subarray(0, 4)), "RIFF");
  bytes.fill(0);
  project.scene("Level 1").entities.length = 0;
  assert.deepEqual(project.save(), new Uint8Array(demo));
  assert.equal(project.settings().entry, "Level 1");
  assert.equal(project.scene("prefabs:Coin").entities.length, 2);
  assert.throws(() => project.get("sounds:jmup"), { code: "not-found", message: /jump/ });
});

test("what is not understood outlasts an edit in every module", async () => {
  const unfamiliar = fixture("projects/unfamiliar-v15.awaken");
  const project = await Project.open(unfamiliar);
  await project.import({ "wobble.ts": fixture("content/wobble.ts") }, { force: true });
  await project.remove("scripts:wobble");
  assert.deepEqual((await diff(unfamiliar, project)).changes, []);
});

test("a file that both sides added has no base", async () => {
  const merged = await merge(null, demo, demo);
  assert.deepEqual([merged.conflicts, merged.bytes], [[], new Uint8Array(demo)]);
});

test("a deep script compiles, and a deeper one is refused without a trap", async () => {
  const findings = async (source) => {
    const project = await Project.create();
    await project.import({ "deep.ts": `let a = 0;\n${source}` });
    return (await validate(project)).map(({ code }) => code);
  };
  const chain = (length) => `${"if (a) a++; else ".repeat(length)}a--;`;
  for (const source of [chain(900), `${"if (a) ".repeat(450)}a++;`, `${"namespace N { export ".repeat(100)}let b = 1;${"}".repeat(100)}`]) {
    assert.deepEqual(await findings(source), []);
  }
  assert.deepEqual(await findings(chain(5000)), ["limit"]);
});

test("what `find` gave is changed and deleted in one call, however the paths shift", async () => {
  const project = await Project.create();
  await project.place([0, 1, 2, 3].map((x) => ({ name: "Z", at: { x, y: 0, z: 0 } })));
  const { entities } = await project.find("Z");
  await project.set(entities[3], new Map([["name", "Last"]]));
  await project.delete(entities.slice(0, 2));
  const left = project.scene("Main").entities.map(({ name, components }) => `${name} ${components.Transform.position.x}`);
  assert.deepEqual(left, ["Z 2", "Last 3"]);
});

test("a folder with a stray file does not ship, edited or not, and an import onto that file can be undone", async () => {
  const folder = (await Project.open(demo)).saveFolder();
  const [first, second] = Array.from(folder).filter(([path]) => path.endsWith(".png")).map(([, bytes]) => bytes);
  const project = await Project.open(folder.set("textures/stray.png", first));
  await assert.rejects(project.ship(), { code: "stray-file" });
  await project.import({ "stray.png": second });
  await project.remove("textures:stray");
  await assert.rejects(project.ship(), { code: "stray-file" });
  assert.deepEqual(project.saveFolder().get("textures/stray.png"), first);
});

test("own components are known beside a main file, and after their bytes have changed", async () => {
  const description = JSON.stringify({ components: [{ name: "Checkpoint", fields: [] }] });
  const unknown = async (source, options) => (await inspect(source, options)).unrecognised;
  assert.deepEqual(await unknown(demo), ["component:Checkpoint"]);
  assert.deepEqual(await unknown({ "a/game.awaken": demo, "a/awaken.components.json": description }, { main: "a/game.awaken" }), []);
  const components = new TextEncoder().encode(description);
  const project = await Project.open(demo, { components });
  components.fill(0);
  assert.deepEqual(await unknown(project), []);
});

test("a file is read and written piece by piece, and a failure of either is the caller's to see", async () => {
  const read = (into, position) => demo.copy(into, 0, position, position + 1000);
  const project = await Project.open({ size: demo.length, read });
  const pieces = [];
  project.saveTo((piece) => pieces.push(piece.slice()));
  assert.deepEqual(Buffer.concat(pieces), demo);

  await assert.rejects(Project.open({ size: demo.length + 1, read }), { code: "io", message: /ends after/ });
  assert.throws(() => project.saveTo(() => assert.fail("the disk is full")), /the disk is full/);
  assert.throws(() => project.saveTo(async () => {}), usage(/promise/));
  assert.deepEqual(project.save(), new Uint8Array(demo));
});
