// The journeys of report-browse.mjs through the sizes, the lists and the page as a whole.
import assert from "node:assert/strict";
import { PHONE } from "./report-page.mjs";
import { CRATES, MARKUP } from "./report-projects.mjs";

/** @type {import("./report-page.mjs").Journeys} */
export const SECTION_JOURNEYS = {
  async demo(reader) {
    const { page } = reader;
    assert((await reader.texts("#unused code")).includes("sounds:gong"));
    assert((await page.locator(".track i").count()) > 10);
    assert.match((await reader.texts("#download")).join(), /Optimizing makes it \d+ B larger.*meshes.*Worst clip error/s);
    const widths = await page.locator("#textures img").evaluateAll((images) =>
      Promise.all(images.map((image) => createImageBitmap(/** @type {HTMLImageElement} */ (image)).then(({ width }) => width))),
    );
    assert(widths.length > 1 && widths.every((width) => width > 0 && width <= 128), `thumbnails of widths ${widths}`);

    await page.fill("#assets input", "sounds:step1");
    await page.click("#assets summary");
    await page.waitForSelector("#assets li");
    assert.match((await reader.texts("#assets li")).join("\n"), /scenes:.*\nscripts:.*Level 1\/Player\nsounds:step1 .*line \d+/);

    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await page.emulateMedia({ colorScheme: "dark" });
    assert.notEqual(await background(), light);
    await page.evaluate(() => (document.documentElement.dataset.theme = "light"));
    assert.equal(await background(), light);
  },

  async names(reader) {
    const { page } = reader;
    assert.deepEqual(await reader.entities(), MARKUP);
    assert.deepEqual(await reader.texts("h1"), [MARKUP.join("")]);
    assert.deepEqual(await reader.texts("#scenes option"), [MARKUP[0].replace("/", "\\/")]);
    assert.deepEqual((await reader.texts("#missing code")).sort(), MARKUP.map((name) => `meshes:${name}`).sort());
    assert.deepEqual((await reader.texts("#unused code")).sort(), MARKUP.map((name) => `textures:${name}`).sort());
    assert((await reader.texts("#findings .row")).some((finding) => finding.includes("<marquee>")));
    assert.match((await reader.texts("#download")).join(), /cannot ship/);
    for (const name of MARKUP) {
      await page.locator("#missing .row", { has: page.getByText(`meshes:${name}`, { exact: true }) }).locator("a").click();
      await page.locator(".selected").getByText(name, { exact: true }).waitFor();
    }
    assert.deepEqual([await page.locator("script").count(), await page.locator("marquee").count()], [2, 0]);
  },

  async sizes(reader) {
    const { page } = reader;
    const data = JSON.parse((await reader.texts("#data"))[0]);
    const kilobytes = (/** @type {number} */ bytes) => `${(bytes / 1000).toFixed(1)} kB`;
    assert.equal((await reader.texts("nav a"))[0], `${kilobytes(data.download.bytes)}shipped, gzipped`);
    assert.equal(await page.locator("section").first().getAttribute("id"), "download");
    const meshes = data.shares.find((/** @type {{ name: string }} */ { name }) => name === "meshes");
    const meshSizes = await page.locator("#bytes .bar", { hasText: /^meshes/ }).locator(".number").allInnerTexts();
    assert.deepEqual(meshSizes, [kilobytes(meshes.shipped), kilobytes(meshes.bytes)]);

    await page.fill("#assets input", "sounds:");
    await page.selectOption("#assets select", "What does not ship");
    assert.deepEqual(await reader.texts("#assets summary code"), ["sounds:gong"]);
    await page.selectOption("#assets select", "What ships");
    const shipping = await reader.texts("#assets summary code");
    assert(shipping.length === 4 && !shipping.includes("sounds:gong"), `${shipping}`);
    await page.selectOption("#textures select", "What does not ship");
    assert.match((await reader.texts("#textures figure")).join("|"), /^sketch[^|]*$/);

    await page.setViewportSize(PHONE);
    assert.equal(await reader.pageWidth(), PHONE.width);
    for (const section of ["#download", "#bytes"]) {
      const width = (await page.locator(`${section} .track`).first().boundingBox())?.width ?? 0;
      assert(width > 0.75 * PHONE.width, `the bars of ${section} have ${width} px`);
    }
  },

  async back(reader) {
    const { page } = reader;
    await page.selectOption("#scenes select", { index: 1 });
    await page.fill("#assets input", "spare 1");
    await page.fill("#unused input", "spare 2");
    await page.click("#textures .more");
    const look = async () => ({
      scene: await reader.scene(),
      entities: await reader.entities(),
      path: await reader.path(),
      controls: await page.locator("input, select").evaluateAll((all) => all.map((one) => /** @type {HTMLInputElement} */ (one).value)),
      lists: await reader.texts("#assets summary code, #unused code, figcaption"),
    });
    async function leaveAndComeBack() {
      const before = await look();
      await page.goto("about:blank");
      await page.goBack();
      assert.deepEqual(await look(), before);
    }
    await leaveAndComeBack();
    assert.deepEqual([await reader.scene(), await reader.entities()], ["Cave", ["Store", "Wall"]]);

    await page.selectOption("#textures select", "What ships");
    await reader.search("crate");
    await reader.press("Enter", "Enter");
    await leaveAndComeBack();
    assert.equal(await reader.path(), "Cave/Store/Crate[2]");
  },

  async links(reader) {
    const { page } = reader;
    const paths = Array.from({ length: CRATES }, (_, index) => `Cave/Store/Crate[${index + 1}]`);
    assert.deepEqual(await reader.texts("#findings a"), [...paths, "Cave/Wall"]);
    await page.click("#missing .more:visible");
    assert.deepEqual(await reader.texts("#missing .user"), paths.map((path) => `${path} MeshRenderer.mesh`));
    assert.deepEqual(await reader.texts("#download a"), [paths[0]]);

    /**
     * @param {string} section
     * @param {string} path
     */
    async function follow(section, path) {
      await page.locator(section).getByRole("link", { name: path }).click();
      await page.locator(".selected").getByText(path).waitFor();
      const top = (await page.locator('.tree:focus .entity[aria-selected="true"]').boundingBox())?.y ?? -1;
      assert(top >= 0 && top < 900, `the row of ${path} is out of view`);
      assert.equal(await reader.scene(), "Cave");
    }
    await reader.search("rock");
    await follow("#missing", paths[6]);
    await reader.press("Home");
    await follow("#missing", paths[6]);
    await follow("#findings", "Cave/Wall");
    await page.goBack();
    await page.locator(".selected").getByText(paths[6]).waitFor();

    const address = page.url();
    await page.goto("about:blank");
    await page.goto(address);
    assert.equal(await reader.path(), paths[6]);
    await page.goto(address.replace("Store", "Shop"));
    await page.getByText("This report has no Cave/Shop/Crate[7].").waitFor();
  },
};
