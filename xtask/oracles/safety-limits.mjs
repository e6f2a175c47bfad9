// Writes a small file that asks for more than a limit allows: safety-limits.mjs NAME
import { writeFileSync } from "node:fs";
import { constants, crc32, deflateRawSync, gzipSync } from "node:zlib";
import { container } from "../fixtures/raw.mjs";

/** A raw DEFLATE stream of `start` and then 1 GiB of zeros. @param {Buffer} start */
function endless(start = Buffer.alloc(0)) {
  /** @type {(bytes: Buffer) => Buffer} */
  const block = (bytes) => deflateRawSync(bytes, { finishFlush: constants.Z_FULL_FLUSH });
  return Buffer.concat([block(start), ...Array(1024).fill(block(Buffer.alloc(1 << 20))), deflateRawSync("")]);
}

/** @param {number} n */
const bigEndian = (n) => Buffer.from(Uint32Array.of(n).buffer).swap32();

/** @param {number} width @param {number} height */
function endlessPng(width, height) {
  /** @type {(type: string, ...parts: Buffer[]) => Buffer[]} */
  const chunk = (type, ...parts) => {
    const body = Buffer.concat([Buffer.from(type), ...parts]);
    return [bigEndian(body.length - 4), body, bigEndian(crc32(body))];
  };
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    ...chunk("IHDR", bigEndian(width), bigEndian(height), Buffer.of(8, 6, 0, 0, 0)),
    ...chunk("IDAT", Buffer.of(0x78, 0x9c), endless(), bigEndian(0)),
    ...chunk("IEND"),
  ]);
}

/** A project of `count` textures that share one span. @param {object} texture @param {Buffer} blob */
function textured(texture, blob, count = 1) {
  const textures = Object.fromEntries(Array.from({ length: count }, (_, i) => [`t${i}`, { ...texture, data: [0, blob.length] }]));
  return container(JSON.stringify({ scene: { version: 4, entities: [] }, textures }), { blob, version: "png" in texture ? 15 : 14 });
}

/** An lz-string text in which each word is the one before and a brace more: 200 million in all. */
function endlessLink() {
  const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+-";
  /** @type {(value: number, width: number) => string} */
  const lowBitFirst = (value, width) => [...value.toString(2).padStart(width, "0")].reverse().join("");
  let bits = lowBitFirst(0, 2) + lowBitFirst("{".charCodeAt(0), 8);
  for (let word = 4; word < 20_000; word++) bits += lowBitFirst(word, word.toString(2).length);
  return `https://example.com/view#${(bits.match(/.{6}/g) ?? []).map((six) => ALPHABET[parseInt(six, 2)]).join("")}`;
}

/** @template T @param {number} length @param {(index: number) => T} item */
const many = (length, item) => Array.from({ length }, (_, index) => item(index));

/** An accessor with no data, which glTF fills with zeros. @param {number} count */
const zeros = (count, type = "VEC3") => ({ count, type, componentType: 5126 });

/** A model of one node that draws accessor 0, but for `changes`. @param {object} changes */
const gltf = (changes) => JSON.stringify({
  asset: { version: "2.0" }, nodes: [{ mesh: 0 }], meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }], ...changes,
});

/** @type {Record<string, () => Buffer | string>} */
const FILES = {
  "deep-json.awaken": () => container(`{"dock":${"[".repeat(500_000)}${"]".repeat(500_000)}}`),
  "wide-png.awaken": () => textured({ width: 40_000, height: 40_000, png: true }, endlessPng(40_000, 40_000)),
  "shared-span.awaken": () => textured({ width: 16_384, height: 16_384, z: true }, endless(), 500),
  "endless-deflate.awaken": () => textured({ width: 4, height: 4, z: true }, endless()),
  "endless-png.awaken": () => textured({ width: 4, height: 4, png: true }, endlessPng(4, 4)),
  "endless-gzip.fg": () => Buffer.concat([
    Buffer.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3), endless(container("{}", { magic: "AWKS", version: 1 })), Buffer.of(0, 0, 0, 0, 16, 0, 0, 0),
  ]),
  "endless-link.txt": endlessLink,
  "empty-accessor.gltf": () => gltf({ accessors: [zeros(177e6)] }),
  // Each fits the budget alone. Two in one primitive spare an unoptimized build the making of a mesh.
  "many-accessors.gltf": () => gltf({
    accessors: many(300, () => zeros(1.5e6)),
    meshes: [{ primitives: many(150, (i) => ({ attributes: { POSITION: 2 * i, NORMAL: 2 * i + 1 } })) }],
  }),
  "shared-keys.gltf": () => gltf({
    accessors: [zeros(1e5, "SCALAR"), zeros(1e5)],
    nodes: many(300, () => ({})),
    animations: [{ samplers: [{ input: 0, output: 1 }], channels: many(300, (node) => ({ sampler: 0, target: { node, path: "scale" } })) }],
  }),
  "instances.gltf": () => gltf({
    accessors: [zeros(3), zeros(1e6)], nodes: [{ mesh: 0, extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 1 } } } }],
  }),
  "nodes-times-primitives.gltf": () => gltf({
    accessors: [zeros(3)], nodes: many(1000, () => ({ mesh: 0 })), meshes: [{ primitives: many(1000, () => ({ attributes: { POSITION: 0 } })) }],
  }),
  "fine-sphere.yugma.json": () => JSON.stringify({
    objects: { a: { id: "a", type: "sphere", geometry: { widthSegments: 4000, heightSegments: 4000 } } }, objectOrder: ["a"],
  }),
  "endless-json.fg": () => gzipSync(container(`{"scene":{"entities":[${"{},".repeat(1e7)}{}]}}`, { magic: "AWKS", version: 1 })),
};

writeFileSync(process.argv[2], FILES[process.argv[2]]());
