// Headless Chromium, and a server on this machine for the current folder.
import { once } from "node:events";
import { existsSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { filesUnder, requireTool } from "./setting.mjs";

export const ENTRY = "/node_modules/awaken-toolkit/dist/index.js";
const PAGE = `<!doctype html><link rel="icon" href="data:,"><script type="importmap">{"imports":{"awaken-toolkit":"${ENTRY}"}}</script>`;

/** Runs `body` with a page, and the paths that it has asked the server for. A folder is served as its list of files. */
export async function withPage(body) {
  const requested = [];
  const server = createServer((request, response) => {
    const path = decodeURIComponent(new URL(request.url, "http://localhost").pathname);
    requested.push(path);
    const file = join(".", path);
    if (path === "/") return response.setHeader("content-type", "text/html").end(PAGE);
    if (!existsSync(file)) return response.writeHead(404).end();
    if (statSync(file).isDirectory()) return response.setHeader("x-folder", "yes").end(JSON.stringify(filesUnder(file)));
    if ([".js", ".mjs"].includes(extname(path))) response.setHeader("content-type", "text/javascript");
    response.end(readFileSync(file));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    const browser = await requireTool("playwright-core").chromium.launch({ executablePath: findChromium() });
    try {
      const page = await browser.newPage();
      await page.goto(`http://127.0.0.1:${server.address().port}/`);
      return await body(page, requested);
    } finally {
      await browser.close();
    }
  } finally {
    server.close();
  }
}

export function findChromium() {
  const folders = process.env.PATH.split(delimiter);
  const found = folders.flatMap((folder) => ["chromium", "chrome.exe"].map((name) => join(folder, name))).find(existsSync);
  if (!found) throw new Error("chromium is not on the PATH");
  return found;
}
