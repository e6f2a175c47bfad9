// This package and the toolkit, where npm has put them.

import { readFileSync, readdirSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, extname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";

/** The server is bundled into `dist/`. */
const VIEWER = fileURLToPath(new URL("..", import.meta.url));

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export interface ServedFile {
  path: string;
  type: string;
}

export function versionOf(folder: string = VIEWER): string {
  return (JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) as { version: string }).version;
}

/** The folder of `awaken-toolkit`. The viewer uses hidden parts of its command, so only the same version will do. */
export function findToolkit(): string {
  const remedy = `run \`npm install awaken-toolkit@${versionOf()}\`, or install its tarball`;
  let folder;
  try {
    folder = dirname(createRequire(import.meta.url).resolve("awaken-toolkit/package.json"));
  } catch {
    throw new Error(`error[io]: awaken-toolkit is not installed; ${remedy}`);
  }
  if (versionOf(folder) !== versionOf()) {
    throw new Error(`error[io]: awaken-viewer is ${versionOf()}, but awaken-toolkit is ${versionOf(folder)}; ${remedy}`);
  }
  return folder;
}

/** The page's code, by its address. It is listed once, so that no request's text becomes a path. */
export function pageFiles(toolkit: string): Map<string, ServedFile> {
  const files = new Map([...filesUnder(join(VIEWER, "dist", "page"), ""), ...filesUnder(join(toolkit, "dist"), "toolkit/")]);
  const index = files.get("index.html");
  return index ? files.set("", index) : files;
}

function* filesUnder(folder: string, prefix: string): Generator<[string, ServedFile]> {
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    const [path, type] = [join(folder, name), TYPES[extname(name)]];
    if (type && statSync(path).isFile()) yield [prefix + name.replaceAll(sep, "/"), { path, type }];
  }
}
