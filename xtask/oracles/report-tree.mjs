// The journeys of report-browse.mjs through the scenes' tree.
import assert from "node:assert/strict";
import { PHONE } from "./report-page.mjs";
import { CRATES, HUGE_ENTITIES, LONG_NAME, ROCKS } from "./report-projects.mjs";

/** @type {import("./report-page.mjs").Journeys} */
export const TREE_JOURNEYS = {
  async huge(reader) {
    const { page } = reader;
    const last = `entity ${HUGE_ENTITIES - 1}`;
    await page.focus(".tree");
    await reader.press("End");
    assert.equal((await reader.entities()).at(-1), last);
    await page.locator(".tree").evaluate((tree) => tree.scrollTo(0, 24 * 1000));
    await page.getByText("entity 1000", { exact: true }).waitFor();
    await reader.search("ENTITY 12345");
    assert.equal(await reader.status(), "22 matches in 2 scenes");

    await reader.search("");
    await page.selectOption("#scenes select", { label: "deep" });
    assert.deepEqual(await reader.entities(), ["entity 0", "entity 1"]);
    await reader.search(last);
    assert.deepEqual(await reader.texts(".match"), [last]);
    assert((await page.locator(".match").boundingBox())?.width, "the deepest entity has no room");
    assert((await page.locator("*").count()) < 1000, "the page holds more elements than it shows");
  },

  async search(reader) {
    /**
     * The path of each match, by stepping through them until they come round again.
     * @param {string} query
     */
    async function matches(query) {
      await reader.search(query);
      const paths = new Set();
      for (await reader.press("Enter"); !paths.has(await reader.path()); await reader.press("Enter")) paths.add(await reader.path());
      return [...paths].sort();
    }
    await reader.search("crate");
    assert.deepEqual(await reader.entities(), ["Store", ...Array(CRATES).fill("Crate")]);
    assert.deepEqual(await reader.texts("#scenes option"), ["Meadow", `Cave (${CRATES} matches)`, "Shaft"]);

    const gate = `Meadow/${LONG_NAME.replace("/", "\\/")}`;
    assert.deepEqual(await matches("LAMP"), ["Cave/Wall/Lamp", "Meadow/Lamp"]);
    assert.deepEqual(await matches("drip"), ["Cave/Wall"]);
    assert.deepEqual(await matches("all/la"), ["Cave/Wall/Lamp"]);
    assert.deepEqual(await matches("gate/north"), [gate]);
    assert.deepEqual(await matches("meshes:cube"), ["Cave/Wall", gate]);
    assert.deepEqual(await matches("moss"), ["Cave/Wall"], "a texture is found through its material");
    const deep = "Shaft/…[2]/d2/d3/d4/d5/d6/d7/d8/d9/d10/d11/d12/d13";
    for (const path of ["Cave/Store/Crate[3]", gate, deep]) assert.deepEqual(await matches(path), [path]);

    await reader.search("crate");
    await reader.page.getByLabel("Previous match").click();
    await reader.page.getByLabel("Previous match").click();
    await reader.page.getByLabel("Next match").click();
    assert.deepEqual([await reader.status(), await reader.path()], ["7 of 7 matches", "Cave/Store/Crate[7]"]);
    // Clearing keeps the selection: also after a search that led to another scene, or found nothing.
    for (const query of ["crate", "rock", "no such thing"]) {
      await reader.search(query);
      await reader.search("");
      assert.deepEqual([await reader.scene(), await reader.selected(), await reader.path()], ["Cave", "Crate", "Cave/Store/Crate[7]"]);
    }
  },

  async keys(reader) {
    const { page } = reader;
    await page.focus(".tree");
    await reader.press("Home", "ArrowRight", "PageDown");
    assert.equal(await reader.selected(), "Rock 10");
    await reader.press("PageDown", "PageDown", "PageUp");
    assert.equal(await reader.selected(), "Rock 21");
    const active = page.locator(`#${await page.getAttribute(".tree", "aria-activedescendant")}`);
    const aria = await Promise.all(["label", "level", "posinset", "setsize"].map((name) => active.getAttribute(`aria-${name}`)));
    assert.deepEqual(aria, ["Rock 21", "2", "22", String(ROCKS)]);

    const folded = ["Rocks", "Lamp", LONG_NAME];
    await reader.press("ArrowLeft", "ArrowLeft");
    assert.deepEqual([await reader.selected(), await reader.entities()], ["Rocks", folded]);
    await page.locator(".entity", { hasText: "Lamp" }).click();
    await page.locator(".entity", { hasText: "Rocks" }).click();
    assert.deepEqual([await reader.selected(), await reader.entities()], ["Rocks", folded]);
    await page.locator(".entity .arrow").first().click();
    await reader.press("ArrowRight");
    assert.equal(await reader.path(), "Meadow/Rocks/Rock 0");
  },

  async selected(reader) {
    const { page } = reader;
    await page.setViewportSize(PHONE);
    await page.focus(".tree");
    await reader.press("End");
    const fields = [LONG_NAME, `Meadow/${LONG_NAME.replace("/", "\\/")}`, "Transform, MeshRenderer, Light", "meshes:cube"];
    assert.deepEqual(await reader.texts(".selected dd"), fields);
    const isCut = await page.locator(".selected, .selected *").evaluateAll((all) => all.some((one) => one.scrollWidth > one.clientWidth));
    assert(!isCut && (await reader.pageWidth()) === PHONE.width, "something is cut off, or the page scrolls sideways");
    for (const [index, field] of fields.entries()) {
      await reader.press("Tab", "Enter");
      await page.locator(".selected dt").nth(index).getByText("Copied").waitFor();
      assert.equal(await page.evaluate(() => navigator.clipboard.readText()), field);
    }
  },
};
