// Usage: compressed-make.mjs OUT MODEL... Writes OUT/INDEX/WAY/model.glb and OUT/INDEX/WAY-decoded/model.glb for each
// model and way, and prints which extensions, modes and filters they hold.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unpartition } from "@gltf-transform/functions";
import { WAYS, decoded, io, split } from "./compression.mjs";

const [out, ...models] = process.argv.slice(2);
/** @param {string} folder @param {Uint8Array} glb */
function write(folder, glb) {
  mkdirSync(join(out, folder), { recursive: true });
  writeFileSync(join(out, folder, "model.glb"), glb);
}

const seen = new Set();
for (const [index, model] of models.entries()) {
  const plain = await io.writeBinary(await (await io.read(model)).transform(unpartition()));
  for (const [way, compress] of Object.entries(WAYS)) {
    const glb = await compress(plain);
    write(`${index}/${way}`, glb);
    write(`${index}/${way}-decoded`, await decoded(glb));
    const { json } = split(glb);
    for (const name of json.extensionsRequired ?? []) seen.add(name);
    for (const view of json.bufferViews ?? []) {
      for (const { mode, filter = "NONE" } of Object.values(view.extensions ?? {})) seen.add(mode).add(filter);
    }
  }
}
console.log(JSON.stringify([...seen]));
