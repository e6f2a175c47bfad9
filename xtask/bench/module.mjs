// Does a job with the npm package's module: module.mjs PACKAGE save|save-direct|ship IN OUT | merge BASE OURS THEIRS OUT
import { fstatSync, openSync, readFileSync, readSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [folder, job, ...files] = process.argv.slice(2);
const { Project, merge } = await import(pathToFileURL(join(folder, "dist/node.js")).href);
const output = openSync(files[files.length - 1], "w");
const write = (/** @type {Uint8Array} */ bytes) => writeFileSync(output, bytes);
const inputs = () => files.slice(0, -1).map((file) => readFileSync(file));

/** @type {Record<string, () => Promise<void>>} */
const JOBS = {
  save: async () => write((await Project.open(...inputs())).save()),
  async "save-direct"() {
    const input = openSync(files[0], "r");
    const read = (/** @type {Uint8Array} */ into, /** @type {number} */ position) => readSync(input, into, { position });
    (await Project.open({ size: fstatSync(input).size, read })).saveTo(write);
  },
  merge: async () => write((await merge(...inputs())).bytes),
  ship: async () => write((await (await Project.open(...inputs())).ship()).bytes),
};

await JOBS[job]();
