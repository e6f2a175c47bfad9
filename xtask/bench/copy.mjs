// The baseline for importing a Draco model: copy.mjs IN OUT
//
// This is the work of `gltf-transform copy`, which drops the compression so as not to lose precision twice.
import { NodeIO } from "@gltf-transform/core";
import { KHRDracoMeshCompression } from "@gltf-transform/extensions";
import draco3d from "draco3dgltf";

const [from, to] = process.argv.slice(2);
const io = new NodeIO().registerExtensions([KHRDracoMeshCompression]);
const document = await io.registerDependencies({ "draco3d.decoder": await draco3d.createDecoderModule() }).read(from);
document.disposeExtension(KHRDracoMeshCompression.EXTENSION_NAME);
await io.write(to, document);
