// Settling a merge at which git has really stopped.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Project } from "awaken-toolkit";
import { readPath } from "../../awaken-toolkit/test/setting.mjs";
import { browse } from "./browsing.mjs";
import { EDITS, stoppedMerge } from "./viewing.mjs";

async function valuesIn(path) {
  const { entities } = (await Project.open(readPath(path))).scene("Level 1");
  const of = (name) => entities.find((entity) => entity.name === name).components;
  return [of("Sun").Light.intensity, of("Flag").Transform.position.y, of("Camera").Camera.fovDeg];
}

test("each side is shown in place, and only finishing writes what was taken", async (t) => {
  const sandbox = stoppedMerge(t, "game.awaken");
  const state = () => [readPath(sandbox.path("game.awaken")), sandbox.git(["status", "--porcelain"])];
  const before = state();
  const server = await sandbox.view("--merge", "game.awaken");
  await browse(server.url, async (viewer) => {
    const finish = viewer.page.getByRole("button", { name: "Finish merge" });
    assert.equal(await viewer.text(".captions"), "ours (main) theirs (other)");
    await viewer.click("option", /Flag/);
    assert.match(await viewer.text("#conflict"), /ours \(main\) Take ours x 3 y 3 z -1 theirs \(other\) Take theirs x 3 y 0\.25/);
    await viewer.click("button", /^Ours$/);
    const ours = await viewer.picture();
    await viewer.click("button", /^Theirs$/);
    assert(!(await viewer.picture()).data.equals(ours.data));

    await viewer.click("button", "Take theirs");
    assert.match(await viewer.text("#conflict h2"), /Sun/);
    assert(await finish.isDisabled());
    await viewer.page.reload();
    await viewer.settled();
    assert.match(await viewer.text("#summary"), /^1 of 2 conflicts left/);
    await viewer.click("button", "Take theirs");
    await viewer.click("option", /Sun/);
    await viewer.click("button", "Take ours");
    assert.deepEqual(state(), before);

    await viewer.click("button", "Finish merge");
    assert.match(await viewer.text("#conflict"), /The merge is written no conflict is left; run `git add "game\.awaken"/);
  });
  assert.equal((await server.ended).status, 0);
  assert.deepEqual(await valuesIn(sandbox.path("game.awaken")), [4, 0.25, 42]);
  sandbox.commit();
});

test("a folder is merged by keyboard and without WebGL, and not past an edit that the page has not shown", async (t) => {
  const sandbox = stoppedMerge(t, "game");
  const server = await sandbox.view("--merge", "game");
  const body = async (viewer) => {
    for (const side of ["theirs", "ours"]) {
      await viewer.tabTo(`button:text("Take ${side}")`);
      await viewer.press("Enter");
    }
    sandbox.awaken(["set", "game", "--asset", "materials:gold", "roughness=0.75"]);
    await viewer.tabTo("button.primary");
    await viewer.press("Enter");
    assert.notEqual(await viewer.text("#failure"), "");
    assert.match(await viewer.text("#summary"), /Nothing is written/);
    await viewer.press("Enter");
    assert.equal(await viewer.text("#summary"), "The merge is written");
  };
  await browse(server.url, body, { webgl: false });
  assert.equal((await server.ended).status, 0);
  assert.deepEqual(await valuesIn(sandbox.path("game")), [5, 3, 42]);
  assert.equal((await Project.open(readPath(sandbox.path("game")))).get("materials:gold").roughness, 0.75);
  sandbox.commit();
});

test("an edit by hand that a choice would replace is shown before anything is written", async (t) => {
  const sandbox = stoppedMerge(t, "game.awaken", { ours: EDITS.ours.slice(0, 1), theirs: EDITS.theirs.slice(0, 1) });
  const body = async (viewer) => {
    await viewer.click("button", "Take theirs");
    sandbox.awaken(["set", "game.awaken", "Level 1/Sun", "Light.intensity=77"]);
    await viewer.page.getByRole("button", { name: "Finish merge" }).dblclick();
    await viewer.settled();
    assert.match(await viewer.text("#failure"), /nothing was written/);
    assert.match(await viewer.text("#conflict"), /Finishing replaces this edit by hand.* Light\.intensity 77/);
    await viewer.click("option", /Sun/);
    assert.match(await viewer.text("#conflict"), /Taking a side replaces .* 77/);
  };
  await browse((await sandbox.view("--merge", "game.awaken")).url, body, { webgl: false });
  assert.equal((await valuesIn(sandbox.path("game.awaken")))[0], 77);
});

test("a long value is told by what each side did to it, and keys run ahead of the pictures", async (t) => {
  const script = (line) => ["set", "--asset", "scripts:dice", `source=export const sides = ${line};\nexport const dice = 1;\n`];
  const ours = [["delete", "Level 1/Flag", "--force"], script(8), EDITS.ours[0]];
  const sandbox = stoppedMerge(t, "game.awaken", { ours, theirs: [...EDITS.theirs, script(12)] });
  const body = async (viewer) => {
    await viewer.click("option", /Flag/);
    assert.match(await viewer.text("#conflict"), /Take ours removed it .*Take theirs .*position\.y 0\.5 → 0\.25 before/);
    assert.match(await viewer.text("#details h2"), /^Flag ?only in theirs/);
    for (const key of ["Home", "ArrowDown", "ArrowDown"]) await viewer.page.keyboard.press(key, { delay: 100 });
    await viewer.settled();
    assert.match(await viewer.text(".option[aria-selected=true]"), /scripts:dice/);
    assert.match(await viewer.text("#conflict .added"), /sides = 8;.*sides = 12;/);

    await viewer.page.getByRole("button", { name: "Take ours" }).click();
    await viewer.click("option", /dice/);
    for (const part of [".option[aria-selected=true]", "#conflict:not([inert]) h2"]) assert.match(await viewer.text(part), /scripts:dice/);
  };
  await browse((await sandbox.view("--merge", "game.awaken")).url, body, { webgl: false });
});
