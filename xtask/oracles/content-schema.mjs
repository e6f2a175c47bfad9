// Holds ajv's verdict on a file against that of `awaken validate`: content-schema.mjs AWAKEN SCHEMA FILE [--damage]
// With --damage the file must be valid, and each of its values is also removed, and given another type, in turn.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { Ajv } from "ajv";

/** The faults that a schema can express. Order, references and ranges that are clamped are not among them. */
const SHAPE_CODES = ["wrong-type", "missing-field", "wrong-kind", "unknown-value"];
/** A file's own id and name overwrite these, so a reader does not mind what they hold. */
const OVERWRITTEN = /^(effect|graph)\/(id|name)$/;

const [awaken, schemaFile, file, damage] = process.argv.slice(2);
const ajv = new Ajv({ strict: true, strictRequired: false, strictTypes: false });
const isValid = ajv.compile(JSON.parse(readFileSync(schemaFile, "utf8")));
const sample = JSON.parse(new TextDecoder().decode(readFileSync(file)));

/**
 * @param {any} value
 * @param {string[]} path
 * @returns {string[][]} the path of everything inside `value`
 */
function pathsIn(value, path = []) {
  if (value === null || typeof value !== "object") return [];
  return Object.keys(value).flatMap((key) => [[...path, key], ...pathsIn(value[key], [...path, key])]);
}

/**
 * @param {string[]} path
 * @param {(holder: any, key: string) => void} change
 */
function changed(path, change) {
  const copy = structuredClone(sample);
  change(path.slice(0, -1).reduce((value, key) => value[key], copy), path[path.length - 1]);
  return copy;
}

/** @type {{ label: string, value: unknown }[]} */
const cases = [{ label: "as it is", value: sample }];
// An older scene is held only to its outline, and a reader checks it after migrating it.
const scene = "entities" in sample ? sample : sample.scene;
const isOld = scene !== undefined && scene.version !== 4;
for (const path of damage && !isOld ? pathsIn(sample) : []) {
  const label = path.join("/");
  if (OVERWRITTEN.test(label) || label === "scene/version") continue;
  // Without its tag, a prefab has the shape of a ship file.
  if (scene && label === "awaken") continue;
  const retype = changed(path, (holder, key) => (holder[key] = typeof holder[key] === "string" ? 7 : "text"));
  const remove = changed(path, (holder, key) => Array.isArray(holder) || delete holder[key]);
  cases.push({ label: `${label} retyped`, value: retype }, { label: `${label} removed`, value: remove });
}

const names = cases.map((_, index) => `case-${index}.json`);
cases.forEach(({ value }, index) => writeFileSync(names[index], JSON.stringify(value)));
/** @type {{ findings: { file: string, code: string, message: string }[] }} */
const { findings } = JSON.parse(spawnSync(awaken, ["validate", "--json", ...names], { encoding: "utf8" }).stdout);

const disagreements = cases.flatMap(({ label, value }, index) => {
  const fault = findings.find((finding) => finding.file === names[index] && SHAPE_CODES.includes(finding.code));
  if (isValid(value) ? !fault || isOld : fault) return [];
  return [`${label}: ajv says "${ajv.errorsText(isValid.errors)}", and awaken "${fault?.message ?? "no fault"}"`];
});
assert.deepEqual(disagreements, [], `${file}:\n${disagreements.join("\n")}`);
if (damage) assert.ok(isValid(sample), `${file} is not valid`);
