// The baseline for importing a model: quantize.mjs IN OUT
import { NodeIO } from "@gltf-transform/core";
import { KHRMeshQuantization } from "@gltf-transform/extensions";
import { quantize } from "@gltf-transform/functions";

const [from, to] = process.argv.slice(2);
const io = new NodeIO().registerExtensions([KHRMeshQuantization]);
await io.write(to, await (await io.read(from)).transform(quantize()));
