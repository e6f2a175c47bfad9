// The viewer's page in headless Chromium. Every test also fails on an error in the page, and on a request to another address.
import assert from "node:assert/strict";
import { after } from "node:test";
import { findChromium } from "../../awaken-toolkit/test/browser.mjs";
import { requireTool } from "../../awaken-toolkit/test/setting.mjs";

const { PNG } = requireTool("pngjs");
let browser;
after(() => browser?.close());

/** Notes each call that draws, and without `webgl` takes WebGL away. */
function instrument(webgl) {
  globalThis.drawn = [];
  for (const name of ["drawElements", "drawArrays", "drawElementsInstanced", "drawArraysInstanced"]) {
    const draw = WebGL2RenderingContext.prototype[name];
    WebGL2RenderingContext.prototype[name] = function (...args) {
      globalThis.drawn.push(name.endsWith("Instanced") ? args.at(-1) : 1);
      draw.apply(this, args);
    };
  }
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    return !webgl && kind.startsWith("webgl") ? null : getContext.call(this, kind, ...rest);
  };
}

/** Runs `body` with the page at `url`. Nothing moves by itself, unless `reducedMotion` says otherwise. */
export async function browse(url, body, { webgl = true, ...settings } = {}) {
  browser ??= await requireTool("playwright-core").chromium.launch({ executablePath: findChromium(), args: ["--enable-unsafe-swiftshader"] });
  const context = await browser.newContext({ viewport: { width: 1100, height: 560 }, reducedMotion: "reduce", ...settings });
  // Drawing in software, beside another job, is slow.
  context.setDefaultTimeout(120_000);
  const faults = [];
  try {
    const page = await context.newPage();
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Content Security|THREE\./.test(message.text()) && faults.push(message.text()));
    context.on("request", (request) => [url, "blob:", "data:"].some((start) => request.url().startsWith(start)) || faults.push(request.url()));
    await page.addInitScript(instrument, webgl);
    await page.goto(url);
    await body(await Viewer.of(page));
  } finally {
    await context.close();
  }
  assert.deepEqual(faults, []);
}

class Viewer {
  static async of(page) {
    const viewer = Object.assign(new Viewer(), { page });
    await viewer.settled();
    return viewer;
  }

  async settled() {
    await this.page.waitForSelector("body:not([data-busy])");
    await this.page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  }

  async click(role, name) {
    await this.page.getByRole(role, { name }).first().click();
    await this.settled();
  }

  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.settled();
    }
  }

  /** Presses Tab until the focus is on what `selector` matches. */
  async tabTo(selector) {
    for (let presses = 0; presses < 40; presses++) {
      await this.page.keyboard.press("Tab");
      if (await this.page.locator(selector).and(this.page.locator(":focus")).count()) return;
    }
    assert.fail(`Tab never reaches ${selector}`);
  }

  /** Drops files, each as a name, its bytes, and when it was saved. */
  async drop(...files) {
    const encoded = files.map(([name, content, lastModified = 0]) => [name, Buffer.from(content).toString("base64"), lastModified]);
    await this.page.evaluate((encoded) => {
      const dataTransfer = new DataTransfer();
      for (const [name, text, lastModified] of encoded) dataTransfer.items.add(new File([Uint8Array.fromBase64(text)], name, { lastModified }));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, encoded);
    await this.settled();
  }

  /** What can be read there, on one line; empty if it is hidden. */
  async text(selector) {
    return (await this.page.locator(selector).filter({ visible: true }).allInnerTexts()).join(" ").replace(/\s+/g, " ");
  }

  options() {
    return this.page.getByRole("option").and(this.page.locator(".option")).locator(".grow").allInnerTexts();
  }

  /** The pixels of the view, without its legend and captions. */
  async picture() {
    const clip = await this.page.locator("#viewport").boundingBox();
    Object.assign(clip, { y: clip.y + 45, height: clip.height - 130 });
    return Object.assign(PNG.sync.read(await this.page.screenshot({ clip })), { clip });
  }

  /** The points of the page at which the view has a colour that `isWanted`. */
  async points(isWanted) {
    const { data, width, clip } = await this.picture();
    const points = [];
    for (let at = 0; at < data.length / 4; at++) {
      if (isWanted(...data.subarray(4 * at, 4 * at + 3))) points.push({ x: clip.x + (at % width), y: clip.y + Math.floor(at / width) });
    }
    return points;
  }

  /** Clicks in the midst of a patch. */
  async clickOn(isWanted) {
    const points = await this.points(isWanted);
    assert(points.length > 20, "that colour is not in the view");
    const middle = (axis) => points.map((point) => point[axis]).sort((a, b) => a - b)[points.length >> 1];
    await this.page.mouse.click(middle("x"), middle("y"));
    await this.settled();
  }
}

export const isRed = (r, g, b) => r > g + 40 && r > b + 40 && Math.abs(g - b) < 25;
export const isGreen = (r, g, b) => g > r + 40 && g > b + 25;
export const isBlue = (r, g, b) => b > r + 60 && b > g + 60 && Math.abs(r - g) < 25;
export const isViolet = (r, g, b) => b > r + 25 && r > g + 25;
export const isAmber = (r, g, b) => r > g + 20 && g > b + 40;
