// node xtask/npm/build-viewer.mjs OUT [--quick]
//
// Makes the package awaken-viewer in the folder OUT, against the built awaken-toolkit beside it. `cargo xtask npm` runs this. With
// a project's node_modules/awaken-viewer as OUT, it renews the installed viewer. `--quick` checks no types and does not minify.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const SOURCE = join(ROOT, "npm", "awaken-viewer");
/** The `node_modules` of the pinned packages. */
const TOOLS = resolve(process.env.AWAKEN_TOOLS ?? join(process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"), "npm", "node_modules"));

/** @param {string} folder */
function manifestIn(folder) {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}

/**
 * The sources have no `node_modules` above them, so tsc is told where each package is.
 * @param {string} toolkit
 */
function hasSoundTypes(toolkit) {
  const three = join(TOOLS, "@types", "three");
  const paths = {
    "awaken-toolkit": [join(toolkit, "dist", "index.d.ts")],
    "three": [join(three, "index.d.ts")],
    "three/addons/*": [join(three, "examples", "jsm", "*")],
    "three/*": [join(three, "*")],
  };
  const folder = mkdtempSync(join(tmpdir(), "awaken-tsc-"));
  try {
    const config = { extends: join(SOURCE, "tsconfig.json"), compilerOptions: { paths, typeRoots: [join(TOOLS, "@types")] } };
    writeFileSync(join(folder, "tsconfig.json"), JSON.stringify(config));
    const args = [join(TOOLS, "typescript", "bin", "tsc"), "--project", folder];
    return spawnSync(process.execPath, args, { cwd: ROOT, stdio: "inherit" }).status === 0;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/**
 * @param {string} dist
 * @param {boolean} minify
 * @returns {Promise<string[]>} The files that went into the page.
 */
async function bundle(dist, minify) {
  /** @type {typeof import("esbuild")} */
  const esbuild = createRequire(join(TOOLS, "index.js"))("esbuild");
  /** @type {import("esbuild").BuildOptions} */
  const common = { absWorkingDir: SOURCE, bundle: true, format: "esm", logLevel: "warning" };
  await esbuild.build({ ...common, entryPoints: { server: "src/server/main.ts" }, outdir: dist, platform: "node", target: "node20" });
  const { metafile } = await esbuild.build({
    ...common,
    entryPoints: { main: "src/page/main.ts", worker: "src/worker/main.ts" },
    outdir: join(dist, "page"),
    target: "es2022",
    nodePaths: [TOOLS],
    minify,
    metafile: true,
    plugins: [{ name: "toolkit", setup: (build) => build.onResolve({ filter: /^awaken-toolkit$/ }, () => ({ path: "./toolkit/index.js", external: true })) }],
  });
  cpSync(join(SOURCE, "src", "page", "index.html"), join(dist, "page", "index.html"));
  return Object.keys(metafile.inputs);
}

/**
 * The licence of each package of which a file was bundled.
 * @param {string[]} inputs
 */
function noticesFor(inputs) {
  const names = new Set(inputs.flatMap((path) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []));
  let notices = "The code in dist/page/ holds the packages below.\n";
  for (const name of [...names].sort()) {
    const folder = join(TOOLS, name);
    const file = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
    if (!file) throw new Error(`the package ${name} has no licence file`);
    const { version, license } = manifestIn(folder);
    notices += `\n${"=".repeat(80)}\n${name} ${version} (${license})\n${"-".repeat(80)}\n\n${readFileSync(join(folder, file), "utf8")}`;
  }
  return notices;
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { quick: { type: "boolean" } } });
const out = resolve(positionals[0] ?? "");
const toolkit = join(out, "..", "awaken-toolkit");
if (basename(out) !== "awaken-viewer" || !existsSync(join(toolkit, "dist"))) {
  throw new Error("name a folder awaken-viewer that lies beside a built awaken-toolkit");
}

mkdirSync(out, { recursive: true });
rmSync(join(out, "dist"), { recursive: true, force: true });
const inputs = await bundle(join(out, "dist"), !values.quick);
writeFileSync(join(out, "THIRD-PARTY-NOTICES"), noticesFor(inputs));
for (const name of readdirSync(SOURCE).filter((name) => ["bin", "README.md"].includes(name))) {
  cpSync(join(SOURCE, name), join(out, name), { recursive: true });
}
const { version } = manifestIn(toolkit);
const manifest = { ...manifestIn(SOURCE), version, dependencies: { "awaken-toolkit": version } };
writeFileSync(join(out, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
if (!values.quick && !hasSoundTypes(toolkit)) process.exitCode = 1;
