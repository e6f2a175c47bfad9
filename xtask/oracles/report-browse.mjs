// Uses a page of `awaken report` in Chromium, as a reader would: report-browse.mjs CHROMIUM PAGE demo|huge|names
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { HUGE_ENTITIES, MARKUP } from "./report-projects.mjs";

const [executablePath, file, journey] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ offline: true, viewport: { width: 1200, height: 900 } });
const url = pathToFileURL(file).href;

/** @type {string[]} */
const problems = [];
page.on("request", (request) => request.url() !== url && problems.push(`a request for ${request.url()}`));
page.on("pageerror", (error) => problems.push(error.message));
page.on("console", (message) => problems.push(message.text()));

const texts = (/** @type {string} */ selector) => page.locator(selector).allTextContents();
const entities = () => texts(".entity bdi");
const searchScene = (/** @type {string} */ query) => page.fill("#scenes input", query);
const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);

/** @type {Record<string, () => Promise<void>>} */
const JOURNEYS = {
  async demo() {
    assert((await texts("#unused code")).includes("sounds:gong"));
    assert((await page.locator(".track i").count()) > 10);
    assert.match((await texts("#download")).join(), /[\d.]+ kB before optimizing.*meshes.*Worst clip error/s);
    const widths = await page.locator("#textures img").evaluateAll((images) =>
      Promise.all(images.map((image) => createImageBitmap(/** @type {HTMLImageElement} */ (image)).then(({ width }) => width))),
    );
    assert(widths.length > 1 && widths.every((width) => width > 0 && width <= 128), `thumbnails of widths ${widths}`);

    await page.fill("#assets input", "sounds:step1");
    await page.click("#assets summary");
    await page.waitForSelector("#assets li");
    assert.match((await texts("#assets li")).join("\n"), /scenes:.*\nscripts:.*\nsounds:step1 .*line \d+/);

    const folded = await entities();
    await page.locator('.entity[aria-expanded="false"]').first().click();
    assert.notDeepEqual(await entities(), folded);
    await page.keyboard.press("ArrowLeft");
    assert.deepEqual(await entities(), folded);

    const light = await background();
    await page.emulateMedia({ colorScheme: "dark" });
    assert.notEqual(await background(), light);
    await page.setViewportSize({ width: 380, height: 700 });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 380);
  },

  async huge() {
    const last = `entity ${HUGE_ENTITIES - 1}`;
    await page.focus(".tree");
    await page.keyboard.press("End");
    assert.equal((await entities()).at(-1), last);
    await page.locator(".tree").evaluate((tree) => tree.scrollTo(0, 24 * 1000));
    await page.getByText("entity 1000", { exact: true }).waitFor();
    await searchScene("ENTITY 12345");
    assert.deepEqual(await texts("#scenes [role=status]"), ["11 of 200,000 entities"]);

    await searchScene("");
    await page.selectOption("#scenes select", { label: "scenes:deep" });
    assert.deepEqual(await entities(), ["entity 0"]);
    await searchScene(last);
    assert.deepEqual(await texts(".match"), [last]);
    assert((await page.locator(".match").boundingBox())?.width, "the deepest entity has no room");
    assert((await page.locator("*").count()) < 1000, "the page holds more elements than it shows");
  },

  async names() {
    assert.deepEqual(await entities(), MARKUP);
    assert.deepEqual(await texts("h1"), [MARKUP.join("")]);
    assert.deepEqual(await texts("option"), [`scenes:${MARKUP[0]}`]);
    assert.deepEqual((await texts("#missing code")).sort(), MARKUP.map((name) => `meshes:${name}`).sort());
    assert.deepEqual((await texts("#unused code")).sort(), MARKUP.map((name) => `textures:${name}`).sort());
    assert((await texts("#findings .row")).some((finding) => finding.includes("<marquee>")));
    assert.match((await texts("#download")).join(), /cannot ship/);
    assert.deepEqual([await page.locator("script").count(), await page.locator("marquee").count()], [2, 0]);
  },
};

try {
  await page.goto(url);
  await JOURNEYS[journey]();
  assert.deepEqual(problems, []);
} finally {
  await browser.close();
}
