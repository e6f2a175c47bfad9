// The ways in which people compress a model, and the same tools' decoders.
import { Logger, NodeIO } from "@gltf-transform/core";
import { ALL_EXTENSIONS } from "@gltf-transform/extensions";
import { draco, meshopt } from "@gltf-transform/functions";
import draco3d from "draco3dgltf";
import { pack } from "gltfpack";
import { MeshoptDecoder, MeshoptEncoder } from "meshoptimizer";

/** @import { AnimationChannel, Document, Transform } from "@gltf-transform/core" */

const DRACO = "KHR_draco_mesh_compression";
const MESHOPT = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

await Promise.all([MeshoptDecoder.ready, MeshoptEncoder.ready]);
export const io = new NodeIO()
  .setLogger(new Logger(Logger.Verbosity.ERROR))
  .registerExtensions(ALL_EXTENSIONS)
  .registerDependencies({
    "draco3d.decoder": await draco3d.createDecoderModule(),
    "draco3d.encoder": await draco3d.createEncoderModule(),
    "meshopt.decoder": MeshoptDecoder,
    "meshopt.encoder": MeshoptEncoder,
  });

/** @param {Transform} transform */
const transformed = (transform) => async (/** @type {Uint8Array} */ glb) =>
  io.writeBinary(await (await io.readBinary(glb)).transform(transform));

/** @param {string[]} flags */
export const packed = (...flags) => async (/** @type {Uint8Array} */ glb) => {
  let output = new Uint8Array();
  const write = (/** @type {string} */ _path, /** @type {Uint8Array} */ bytes) => (output = new Uint8Array(bytes));
  await pack(["-i", "in.glb", "-o", "out.glb", ...flags], { read: () => glb, write });
  return output;
};

/**
 * Whether glTF-Transform's default level changes how a channel moves. It takes the tangents of a cubic rotation for
 * unit quaternions, and its rounding can reverse a half turn.
 * @param {AnimationChannel} channel
 */
function isSpoiledByFilter(channel) {
  const sampler = channel.getSampler();
  if (channel.getTargetPath() !== "rotation" || !sampler) return false;
  const keys = Array.from(sampler.getOutput()?.getArray() ?? []);
  const dotWithNext = (/** @type {number} */ at) => [0, 1, 2, 3].reduce((sum, part) => sum + keys[at + part] * keys[at + 4 + part], 0);
  return sampler.getInterpolation() === "CUBICSPLINE" || keys.some((_, at) => at % 4 === 0 && Math.abs(dotWithNext(at)) < 1e-5);
}

/** @param {Document} document */
async function meshoptUnspoiled(document) {
  const channels = document.getRoot().listAnimations().flatMap((animation) => animation.listChannels());
  await document.transform(meshopt({ encoder: MeshoptEncoder, level: channels.some(isSpoiledByFilter) ? "medium" : "high" }));
}

/** Each takes a .glb and gives one. Draco's slowest speed has other codecs for triangles and other predictions. */
export const WAYS = {
  draco: transformed(draco()),
  "draco-slowest": transformed(draco({ encodeSpeed: 0, decodeSpeed: 0 })),
  meshopt: transformed(meshoptUnspoiled),
  "gltfpack-ext": packed("-cc", "-ce", "ext"),
  "gltfpack-khr": packed("-cz", "-ce", "khr"),
};

/** The JSON and the binary chunk of a .glb. @param {Uint8Array} glb */
export function split(glb) {
  const bytes = Buffer.from(glb);
  const end = 20 + bytes.readUInt32LE(12);
  return { json: JSON.parse(bytes.toString("utf8", 20, end)), binary: bytes.subarray(end + 8) };
}

/** A compressed .glb as a plain one, with nothing else changed. @param {Uint8Array} glb */
export async function decoded(glb) {
  const { json, binary } = split(glb);
  if (json.extensionsUsed?.includes(DRACO)) {
    const document = await io.readBinary(glb);
    document.disposeExtension(DRACO);
    return io.writeBinary(document);
  }
  // glTF-Transform knows only one of meshopt's names, so its decoder is called here.
  const chunks = [];
  let length = 0;
  for (const view of json.bufferViews ?? []) {
    const compressed = MESHOPT.map((name) => view.extensions?.[name]).find(Boolean);
    const { byteOffset = 0, byteLength, count, byteStride, mode, filter } = compressed ?? view;
    const stored = binary.subarray(byteOffset, byteOffset + byteLength);
    const bytes = Buffer.alloc(Math.ceil(view.byteLength / 4) * 4);
    if (compressed) MeshoptDecoder.decodeGltfBuffer(bytes, count, byteStride, stored, mode, filter);
    else stored.copy(bytes);
    Object.assign(view, { buffer: 0, byteOffset: length, extensions: undefined });
    chunks.push(bytes);
    length += bytes.length;
  }
  if (length > 0) json.buffers = [{ byteLength: length }];
  for (const list of ["extensionsUsed", "extensionsRequired"]) {
    json[list] = json[list]?.filter((/** @type {string} */ name) => !MESHOPT.includes(name));
  }
  return joined(json, Buffer.concat(chunks));
}

/** @param {object} json @param {Buffer} binary */
function joined(json, binary) {
  const text = Buffer.from(JSON.stringify(json));
  const padded = Buffer.concat([text, Buffer.alloc(-text.length & 3, " ")]);
  const word = (/** @type {number} */ value) => Buffer.from(Uint32Array.of(value).buffer);
  const chunks = Buffer.concat([word(padded.length), Buffer.from("JSON"), padded, word(binary.length), Buffer.from("BIN\0"), binary]);
  return Buffer.concat([Buffer.from("glTF"), word(2), word(12 + chunks.length), chunks]);
}
