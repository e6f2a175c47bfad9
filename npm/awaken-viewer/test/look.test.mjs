// Looking at one file.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { convert } from "awaken-toolkit";
import { fixture } from "../../awaken-toolkit/test/setting.mjs";
import { browse, isBlue, isRed } from "./browsing.mjs";
import { cube, sceneOf, yard } from "./games.mjs";
import { Sandbox } from "./viewing.mjs";

const SELECTED = "[role=treeitem][aria-selected=true]";

test("the view, the tree and the fields follow each other, in light and dark", async (t) => {
  const sandbox = new Sandbox(t);
  writeFileSync(sandbox.path("yard.awaken"), await yard([["Crate", -2, "red"], ["Barrel", 2, "blue"]]));
  await browse((await sandbox.view("yard.awaken")).url, async (viewer) => {
    await viewer.clickOn(isBlue);
    assert.match(await viewer.text(SELECTED), /^Barrel/);
    assert.match(await viewer.text("#details"), /Yard\/Barrel .*position x 2 y 0\.5 z 0 .*material blue/);

    const far = (await viewer.points(isRed)).length;
    await viewer.click("treeitem", /^Crate/);
    assert.match(await viewer.text("#details"), /Yard\/Crate .*material red/);
    await viewer.press("Enter");
    assert.notEqual((await viewer.points(isRed)).length, far, "Enter did not move the camera");

    const isDark = (...channels) => channels.every((channel) => channel < 45);
    const light = (await viewer.points(isDark)).length;
    await viewer.click("button", "Dark theme");
    assert((await viewer.points(isDark)).length > light + 50_000);

    await viewer.click("button", "materials:red");
    assert.match(await viewer.text("#details"), /^materials:red .*color 1 0 0 1/);
    assert((await viewer.points(isRed)).length > 5000);
    assert.equal((await viewer.points(isBlue)).length, 0);
  });
});

test("an animation plays until it is paused, and the keyboard moves the camera", async (t) => {
  const { url } = await new Sandbox(t).addDemo("game").view("game");
  await browse(url, async (viewer) => {
    const isStill = async () => (await viewer.picture()).data.equals((await viewer.picture()).data);
    await viewer.click("treeitem", /^Guide/);
    await viewer.press("Enter");
    assert(await isStill());
    assert.deepEqual(await viewer.page.getByLabel("Clip").locator("option").allInnerTexts(), ["As the game starts", "sway", "skip", "crouch", "nod"]);
    await viewer.click("button", "Play");
    assert(!(await isStill()));
    await viewer.click("button", "Pause");
    assert(await isStill());

    const before = await viewer.picture();
    await viewer.tabTo("canvas");
    await viewer.page.keyboard.press("ArrowLeft", { delay: 300 });
    await viewer.settled();
    assert(!(await viewer.picture()).data.equals(before.data));
  });
});

test("without WebGL and without a mouse, the lists and fields work", async (t) => {
  const { url } = await new Sandbox(t).addDemo("game.awaken").view("game.awaken");
  const body = async (viewer) => {
    assert.match(await viewer.text("#viewport"), /no WebGL/);
    await viewer.tabTo("input[type=search]");
    await viewer.page.keyboard.type("spire");
    await viewer.press("Enter");
    assert.match(await viewer.text("#details"), /Level 2\/Spire .*mesh spire/);

    await viewer.tabTo("#tab-Scene");
    await viewer.press("ArrowRight", "Tab");
    await viewer.page.keyboard.type("textures:checker");
    await viewer.press("Tab", "ArrowDown");
    assert.match(await viewer.text("#details"), /^textures:checker/);
    assert(await viewer.page.getByRole("img", { name: "The texture" }).isVisible());
  };
  await browse(url, body, { webgl: false });
});

test("each kind of file can be dropped, and one that cannot be read leaves the last in place", async (t) => {
  const sandbox = new Sandbox(t).addDemo("game");
  const body = async (viewer) => {
    assert.match(await viewer.text("main"), /Drop a game/);
    const cases = [["projects/demo-v03.awaken", /Island/], ["ship/demo-v2.awks", /Island/], ["content/torch.awakenprefab", /Torch/]];
    for (const [path, expected] of [...cases, ["content/flicker.awakenscript", /scripts/], ["scenes/level-v1.json", /Player/]]) {
      await viewer.drop([path.split("/")[1], fixture(path)]);
      assert.equal(await viewer.text("#failure"), "", path);
      assert.match(await viewer.text("#lists"), expected, path);
    }

    const { bytes, beside } = await convert(fixture("demo.awaken"), "level.gltf");
    assert(beside.size > 0);
    await viewer.drop(["level.gltf", bytes]);
    assert.match(await viewer.text("#failure"), /level\.bin/);
    assert.equal(await viewer.text("h1"), "level-v1.json");
    await viewer.click("treeitem", /^Player/);
    assert.match(await viewer.text("#details"), /Transform/);
    await viewer.drop(...beside, ["level.gltf", bytes]);
    assert.deepEqual([await viewer.text("h1"), await viewer.text("#failure")], ["level.gltf", ""]);

    const bg2 = await convert(fixture("demo.awaken"), "level.vitscnj");
    await viewer.drop(...bg2.beside, ["level.vitscnj", bg2.bytes]);
    assert.deepEqual([await viewer.text("h1"), await viewer.text("#failure")], ["level.vitscnj", ""]);

    await viewer.page.locator("input[webkitdirectory]").setInputFiles(sandbox.path("game"));
    await viewer.page.getByRole("heading", { name: "game", exact: true }).waitFor();
    assert.match(await viewer.text("#lists"), /Island/);
  };
  await browse((await sandbox.view()).url, body, { webgl: false });
});

test("a name stays text, and a missing mesh is listed as a problem", async (t) => {
  const name = '<img src="x" onerror="document.title = 1">';
  const entity = cube(0, name, 0);
  entity.components.MeshRenderer.mesh = name;
  const body = async (viewer) => {
    await viewer.drop([`${name}.json`, sceneOf([entity])]);
    await viewer.click("treeitem", /img/);
    await viewer.click("tab", /^Problems/);
    for (const part of ["h1", "#details h2", "#panel-Problems"]) assert((await viewer.text(part)).includes(name), part);
    assert.equal(await viewer.page.locator("img").count(), 0);
  };
  await browse((await new Sandbox(t).view()).url, body, { webgl: false });
});

const field = (count) => sceneOf(Array.from({ length: count }, (_, id) => cube(id, `Rock ${id}`, 2 * (id % 200), "", 2 * Math.floor(id / 200))));

test("20,000 entities take a handful of draw calls", async (t) => {
  await browse((await new Sandbox(t).view()).url, async (viewer) => {
    await viewer.drop(["field.json", field(20_000)]);
    await viewer.page.evaluate(() => (globalThis.drawn.length = 0));
    await viewer.click("button", "Dark theme");
    const drawn = await viewer.page.evaluate(() => globalThis.drawn);
    assert(drawn.reduce((sum, instances) => sum + instances, 0) >= 20_000);
    assert(drawn.length < 100, `${drawn.length} calls`);
  });
});

test("the tree of 200,000 entities draws only the rows in view, and shows progress on the way", async (t) => {
  const sandbox = new Sandbox(t);
  writeFileSync(sandbox.path("field.json"), field(200_000));
  const body = async (viewer) => {
    await viewer.page.locator("input[multiple]").setInputFiles(sandbox.path("field.json"));
    await viewer.page.locator("#progress", { hasText: /entities/ }).waitFor();
    await viewer.settled();
    await viewer.tabTo("[role=tree]");
    await viewer.press("End");
    assert.match(await viewer.text("#details"), /Rock 199999/);
    assert((await viewer.page.getByRole("treeitem").count()) < 50);
  };
  await browse((await sandbox.view()).url, body, { webgl: false });
});
