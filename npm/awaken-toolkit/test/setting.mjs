// What `cargo xtask npm --check` gives the tests, which run in a folder where the packages are installed.
import { readFileSync, readdirSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join, sep } from "node:path";

export const { AWAKEN, AWAKEN_TESTDATA: TESTDATA, AWAKEN_TOOLS: TOOLS } = process.env;

/** Imports one of the pinned development packages. */
export const requireTool = createRequire(join(TOOLS, "index.js"));

export const fixture = (path) => readFileSync(join(TESTDATA, path));

/** The files under a folder, with `/` in their paths. */
export function filesUnder(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());
  return files.map((path) => path.replaceAll(sep, "/")).sort();
}

/** A file's bytes, or a folder as a map whose paths start with `prefix`. */
export function readPath(path, prefix = "") {
  if (statSync(path).isFile()) return readFileSync(path);
  return new Map(filesUnder(path).map((file) => [prefix + file, readFileSync(join(path, file))]));
}
