// Runs each case as tsc compiles it and as it was shipped, and prints the results: scripts-tsc.mjs FOLDER
// FOLDER/CASE holds main.ts and the scripts that it imports, and a NAME.json for each way in which it shipped.
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { inspect } from "node:util";
import vm from "node:vm";
import ts from "typescript";

if (!vm.SourceTextModule) {
  execFileSync(process.execPath, ["--experimental-vm-modules", "--no-warnings", ...process.argv.slice(1)], { stdio: "inherit" });
  process.exit();
}

/** @param {string} folder */
function compile(folder) {
  /** @type {Record<string, string>} */
  const compiled = {};
  const files = readdirSync(folder).filter((name) => name.endsWith(".ts"));
  const options = { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.ES2022, noLib: true, types: [] };
  const program = ts.createProgram(files.map((name) => join(folder, name)), { ...options, baseUrl: folder });
  program.emit(undefined, (file, text) => (compiled[basename(file, ".js")] = text));
  return compiled;
}

/** The `result` of the script `main`, in a realm of its own. @param {Record<string, string>} compiled */
async function run(compiled) {
  const context = vm.createContext();
  /** @type {Map<string, vm.SourceTextModule>} */
  const modules = new Map();
  /** @param {string} path @returns {vm.SourceTextModule} */
  const load = (path) => {
    const id = basename(path);
    const module = modules.get(id) ?? new vm.SourceTextModule(compiled[id], { context, importModuleDynamically: load });
    modules.set(id, module);
    return module;
  };
  try {
    const main = load("main");
    await main.link(load);
    await main.evaluate();
    return inspect(Reflect.get(main.namespace, "result"), { depth: null, breakLength: Infinity });
  } catch (error) {
    return `throws ${error}`;
  }
}

/** @type {Record<string, Record<string, string>>} */
const results = {};
for (const name of readdirSync(process.argv[2])) {
  const folder = join(process.argv[2], name);
  for (const game of readdirSync(folder).filter((file) => file.endsWith(".json"))) {
    results[name] ??= { tsc: await run(compile(folder)) };
    results[name][basename(game, ".json")] = await run(JSON.parse(readFileSync(join(folder, game), "utf8")).compiled);
  }
}
console.log(JSON.stringify(results));
