// Usage: gltf-render.mjs CHROMIUM FILE.glb OUT.png [NODE]. Draws the scene, or one node, with three.js, and prints what it drew.
import { readFile, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const [executablePath, file, picture, focus] = process.argv.slice(2);
const three = new URL("..", import.meta.resolve("three"));
const imports = { three: `${three}build/three.module.js`, "three/addons/": `${three}examples/jsm/` };
const page = resolve(`${picture}.html`);
await writeFile(page, `<!doctype html><script type="importmap">${JSON.stringify({ imports })}</script><body style="margin:0">`);

const args = ["--allow-file-access-from-files", "--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
const browser = await chromium.launch({ executablePath, args });
try {
  const tab = await browser.newPage({ viewport: { width: 1280, height: 720 }, offline: true });
  await tab.goto(pathToFileURL(page).href);
  const job = { viewer: import.meta.resolve("./gltf-viewer.js"), model: await readFile(file, "base64"), focus };
  const drawn = await tab.evaluate(async ({ viewer, model, focus }) => (await import(viewer)).draw(model, focus), job);
  await tab.screenshot({ path: picture });
  console.log(JSON.stringify(drawn));
} finally {
  await browser.close();
}
