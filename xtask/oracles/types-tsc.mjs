// Compiles values as literals that must satisfy the generated types: types-tsc.mjs VALUES PROJECT...
// VALUES is a JSON list of { name, type, value }. The current folder has stored.ts and results.ts.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import ts from "typescript";
import { readContainer } from "../reference/container.mjs";

const [values, ...projects] = process.argv.slice(2);

// A program of a user's, in which each wrong line must be an error.
const USE = `
interface Door { open: boolean }
declare module "awaken-toolkit" {
  interface Components { Door?: Door }
}
declare const entity: SceneEntity;
entity.components?.Door?.open satisfies boolean | undefined;
({ type: "area", glow: 1 }) satisfies Light;
// @ts-expect-error
({ id: 0, components: { Door: { open: 1 } } }) satisfies SceneEntity;
// @ts-expect-error
({ id: 0, components: { Transform: { position: { x: "1" } } } }) satisfies SceneEntity;
// @ts-expect-error
({ name: "no id" }) satisfies SceneEntity;
// @ts-expect-error
({ data: [0, 4] }) satisfies Records["sounds"];
// @ts-expect-error
({ fovDeg: 60, near: 1, far: 9, follow: null }) satisfies CompleteCamera;
// @ts-expect-error
"mesh:cube" satisfies AssetId;
// @ts-expect-error
({ id: 0, path: "Sun" }) satisfies EntityName;
// @ts-expect-error
({ scene: null, prefab: null, id: 0, path: "Sun" }) satisfies EntityName;
// @ts-expect-error
({ scene: null, id: 0, path: "Sun", name: "Sun" }) satisfies EntityName;
`;

/** @param {unknown} value @returns {string} */
function literal(value) {
  if (value instanceof Uint8Array) return "new Uint8Array()";
  if (Array.isArray(value)) return `[${value.map(literal)}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  return `{${Object.entries(value).map(([key, member]) => `${JSON.stringify(key)}: ${literal(member)}`)}}`;
}

/** @type {{ name: string, type: string, value: unknown }[]} */
const cases = JSON.parse(readFileSync(values, "utf8"));
for (const name of projects) {
  const type = "Settings & { [T in Table]?: Record<string, Records[T]> }";
  cases.push({ name, type, value: readContainer(readFileSync(name)).meta });
}

const generated = readFileSync("stored.ts", "utf8") + readFileSync("results.ts", "utf8");
const names = [...generated.matchAll(/^export \w+ (\w+)/gm)].map((match) => match[1]);
// A line each, so that an error's line tells its case.
const lines = cases.map(({ type, value }) => `(${literal(value)}) satisfies ${type};`);
writeFileSync("index.ts", 'export type * from "./stored.js";\nexport type * from "./results.js";\n');
writeFileSync("cases.ts", `${lines.join("\n")}\nimport type { ${names} } from "awaken-toolkit";\n${USE}`);

const program = ts.createProgram(["cases.ts"], {
  strict: true,
  exactOptionalPropertyTypes: true,
  noEmit: true,
  skipDefaultLibCheck: true,
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  types: [],
  paths: { "awaken-toolkit": [resolve("index.ts")] },
});
const errors = ts.getPreEmitDiagnostics(program).map(({ file, start, messageText }) => {
  const line = file?.getLineAndCharacterOfPosition(start ?? 0).line ?? 0;
  const place = file?.fileName === "cases.ts" && line < cases.length ? cases[line].name : `${file?.fileName}:${line + 1}`;
  return `${place}: ${ts.flattenDiagnosticMessageText(messageText, "\n")}`;
});
assert.ok(errors.length === 0, errors.join("\n"));

// Where a user forgets to import such a name, the global's type would silently apply.
const isGlobal = (/** @type {string} */ name) => program.getTypeChecker().resolveName(name, undefined, ts.SymbolFlags.All, false);
assert.ok(isGlobal("Animation") && isGlobal("Record"), "the globals of the DOM and of ES are not loaded");
assert.deepEqual(names.filter(isGlobal), [], "these types have the names of globals");
