// Comparing two files or revisions.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { fixture } from "../../awaken-toolkit/test/setting.mjs";
import { browse, isAmber, isBlue, isGreen, isRed, isViolet } from "./browsing.mjs";
import { cube, sceneOf, yard } from "./games.mjs";
import { Sandbox, repository } from "./viewing.mjs";

test("what was added, removed, moved and changed each has its colour, and a click on it selects its change", async (t) => {
  const sandbox = new Sandbox(t);
  const old = [cube(0, "Gone", -6), cube(1, "Mover", -3), cube(2, "Same", 0), cube(3, "Lamp", 3)];
  const next = [cube(0, "Mover", -3, "", 3), cube(1, "Same", 0), { ...cube(2, "Lamp", 3), static: true }, cube(3, "New", 6)];
  delete old[0].components.MeshRenderer.material;
  next[3].components.Collider = {};
  writeFileSync(sandbox.path("old.json"), sceneOf(old));
  writeFileSync(sandbox.path("new.json"), sceneOf(next));
  await browse((await sandbox.view("old.json", "new.json")).url, async (viewer) => {
    assert.deepEqual(await viewer.options(), sandbox.awaken(["diff", "old.json", "new.json"], 1).trimEnd().split("\n"));
    for (const [colour, name, mark] of [[isGreen, "New", "added"], [isRed, "Gone", "removed"], [isViolet, "Mover", "moved"], [isAmber, "Lamp", "changed"]]) {
      await viewer.clickOn(colour);
      assert.match(await viewer.text("#details h2"), new RegExp(`^${name} ?${mark}`));
      assert.match(await viewer.text(".option[aria-selected=true]"), new RegExp(name));
    }
    await viewer.click("button", "Before");
    assert.equal((await viewer.points(isGreen)).length, 0);
    await viewer.click("button", "Side by side");
    assert.equal(await viewer.text(".captions"), "Before: old.json After: new.json");

    await viewer.click("tab", "Scene");
    const rows = await viewer.page.getByRole("treeitem").evaluateAll((rows) => rows.map((row) => row.ariaLabel.replace(/, MeshRenderer.*/, "")));
    assert.deepEqual(rows, ["Gone, removed", "Mover, moved", "Same", "Lamp, changed", "New, added"]);
  });
});

test("an asset is shown before and after, also under a new name", async (t) => {
  const sandbox = new Sandbox(t);
  for (const name of ["old.awaken", "new.awaken"]) writeFileSync(sandbox.path(name), await yard([["Crate", 0, "red"]]));
  sandbox.awaken(["rename", "new.awaken", "materials:red", "paint"]);
  sandbox.awaken(["set", "new.awaken", "--asset", "materials:paint", "color=[0,1,0,1]"]);
  await browse((await sandbox.view("old.awaken", "new.awaken")).url, async (viewer) => {
    await viewer.click("option", /color/);
    assert.match(await viewer.text("#details"), /Before 1 0 0 1 After 0 1 0 1/);
    const [red, green] = [await viewer.points(isRed), await viewer.points(isGreen)];
    assert(red.length > 2000 && green.length > 2000);
    assert(red.at(-1).x < green[0].x || red.at(-1).y < green[0].y, "the older is not first");
  });
});

test("a revision is compared with the work tree, anew at each load", async (t) => {
  const sandbox = repository(t, "game");
  sandbox.awaken(["delete", "game", "Level 2/Spire"]);
  sandbox.awaken(["set", "game", "--asset", "scripts:dice", "source=export const sides = 20;\n"]);
  sandbox.awaken(["remove", "game", "textures:sketch", "--force"]);
  sandbox.commit();
  const body = async (viewer) => {
    assert.equal(await viewer.text("h1"), "HEAD~1:game → game");
    await viewer.click("option", /Spire removed/);
    assert.match(await viewer.text("#details"), /Level 2\/Spire .*mesh spire/);
    await viewer.click("option", /dice/);
    assert.equal(await viewer.text("#details pre .added"), "+export const sides = 20; ");
    await viewer.click("option", /^removed textures:sketch/);
    assert.match(await viewer.text(".flat"), /\d+ × \d+ This version does not have it/);

    sandbox.awaken(["place", "game", "--scene", "Level 3", "--new-scene", "--name", "Gate"]);
    await viewer.page.reload();
    await viewer.settled();
    await viewer.click("option", /Level 3 added/);
    await viewer.click("tab", "Scene");
    assert.match(await viewer.page.getByRole("treeitem").getAttribute("aria-label"), /^Gate, added/);
  };
  await browse((await sandbox.view("HEAD~1:game", "game")).url, body, { webgl: false });
});

test("of two dropped files the older is first, until they are swapped", async (t) => {
  const body = async (viewer) => {
    const crate = await yard([["Crate", 0, "blue"]]);
    await viewer.drop(["b.awaken", crate, 2000], ["a.awaken", await yard([]), 1000]);
    assert.match((await viewer.options()).join(), /^Crate added/);
    await viewer.click("button", "Swap");
    assert.match((await viewer.options()).join(), /^Crate removed/);
    await viewer.click("button", "Before");
    assert((await viewer.points(isBlue)).length > 500);
    await viewer.drop(["b.awaken", crate], ["c.awaken", crate]);
    assert.equal(await viewer.text("#summary"), "No changes");
  };
  await browse((await new Sandbox(t).view()).url, body);
});

test("a file that a revision lacks is all added", async (t) => {
  const sandbox = repository(t, "game.awaken");
  for (const [path, entity] of [["content/torch.awakenprefab", /^Torch, added/], ["ship/demo-v2.awks", /^Player, added/]]) {
    const name = path.split("/")[1];
    writeFileSync(sandbox.path(name), fixture(path));
    const body = async (viewer) => {
      await viewer.click("tab", "Scene");
      assert.match(await viewer.page.getByRole("treeitem").first().getAttribute("aria-label"), entity);
    };
    await browse((await sandbox.view(`HEAD:${name}`, name)).url, body, { webgl: false });
  }
});

test("two models are compared by their content, whatever their files are called", async (t) => {
  const sandbox = new Sandbox(t);
  const model = fixture("compressed/plain.glb");
  for (const name of ["one.glb", "two.glb"]) writeFileSync(sandbox.path(name), model);
  const body = async (viewer) => {
    assert.equal(await viewer.text("#summary"), "No changes");
    await viewer.drop(["a.glb", model], ["b.glb", model]);
    assert.deepEqual([await viewer.text("h1"), await viewer.text("#summary")], ["a.glb → b.glb", "No changes"]);
    await viewer.drop(["a.glb", model], ["game.awks", fixture("ship/demo-v2.awks")]);
    assert.match(await viewer.text("#failure"), /^a\.glb and game\.awks: the files are not of one kind/);
  };
  await browse((await sandbox.view("one.glb", "two.glb")).url, body, { webgl: false });
});
