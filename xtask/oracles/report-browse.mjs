// Uses a page of `awaken report` in Chromium, as a reader would: report-browse.mjs CHROMIUM PAGE JOURNEY
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { Reader } from "./report-page.mjs";
import { SECTION_JOURNEYS } from "./report-sections.mjs";
import { TREE_JOURNEYS } from "./report-tree.mjs";

const [executablePath, file, journey] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const permissions = ["clipboard-read", "clipboard-write"];
const page = await browser.newPage({ offline: true, viewport: { width: 1200, height: 900 }, permissions });
const url = pathToFileURL(file).href;

/** @type {string[]} */
const problems = [];
page.on("request", (request) => request.url().split("#")[0] !== url && problems.push(`a request for ${request.url()}`));
page.on("pageerror", (error) => problems.push(error.message));
page.on("console", (message) => problems.push(message.text()));

try {
  await page.goto(url);
  await { ...SECTION_JOURNEYS, ...TREE_JOURNEYS }[journey](new Reader(page));
  assert.deepEqual(problems, []);
} finally {
  await browser.close();
}
