// What a page fetches, and when.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { withPage } from "./browser.mjs";
import { TESTDATA } from "./setting.mjs";

const MAX_GZIPPED_BYTES = 1_000_000;

test("a page fetches at most 1 MB to open, diff and merge, and each other module when it is used", async (t) => {
  copyFileSync(join(TESTDATA, "demo.awaken"), "new.awaken");
  copyFileSync(join(TESTDATA, "projects/demo-v03.awaken"), "old.awaken");
  await withPage(async (page, requested) => {
    const modules = () => requested.filter((path) => path.endsWith(".wasm")).map((path) => basename(path, ".wasm"));
    const changes = await page.evaluate(async () => {
      const awaken = await import("awaken-toolkit");
      const [old, next] = await Promise.all(["old.awaken", "new.awaken"].map(async (name) => (await fetch(name)).blob()));
      const project = await awaken.Project.open(next);
      Object.assign(globalThis, { awaken, project });
      await awaken.merge(old, project.saveFolder(), old);
      return (await awaken.diff(old, project)).changes.length;
    });
    assert(changes > 0);
    assert.deepEqual(modules(), ["base"]);
    const fetched = requested.filter((path) => path.startsWith("/node_modules/"));
    const bytes = fetched.reduce((sum, path) => sum + gzipSync(readFileSync(`.${path}`)).length, 0);
    t.diagnostic(`${fetched.length} files, ${bytes} bytes gzipped`);
    assert(bytes <= MAX_GZIPPED_BYTES, `${bytes} bytes`);

    await page.evaluate(() => globalThis.project.set("Sun", { "Light.intensity": 2 }));
    assert.deepEqual(modules(), ["base", "edit"]);
    await page.evaluate(async () => void (await globalThis.awaken.convert(globalThis.project, "level.glb")));
    assert.deepEqual(modules(), ["base", "edit", "convert"]);
    await page.evaluate(() => globalThis.project.setAssets("scripts:pickup", { source: "export let n: number;" }));
    assert.deepEqual(modules(), ["base", "edit", "convert", "ship"]);
  });
});

test("a module that cannot be fetched is an error that names it, and the next call tries again", () =>
  withPage(async (page) => {
    await page.route("**/base.wasm", (route) => route.fulfill({ status: 503 }), { times: 1 });
    const create = async () => (await import("awaken-toolkit")).Project.create().then(({ name }) => name, ({ code, message }) => `${code}: ${message}`);
    assert.match(await page.evaluate(create), /^io: cannot load base\.wasm .*503/);
    assert.equal(await page.evaluate(create), "project.awaken");
  }));
