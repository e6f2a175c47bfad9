// Usage: textures-make.mjs photos OUT PEER CORPUS | odd OUT. Writes a model with a triangle for each material.
// `photos` has the corpus's JPEGs, and PEER is that model as glTF-Transform compresses it to WebP; it prints
// the PSNR of each of those textures.
// `odd` has generated images of awkward sizes and contents.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Document, Logger, NodeIO } from "@gltf-transform/core";
import { EXTTextureWebP } from "@gltf-transform/extensions";
import { textureCompress } from "@gltf-transform/functions";
import sharp from "sharp";
import { psnr, rgba } from "./textures.mjs";

const [kind, out, peer, corpus] = process.argv.slice(2);
const io = new NodeIO().registerExtensions([EXTTextureWebP]);
const document = new Document().setLogger(new Logger(Logger.Verbosity.ERROR));
const buffer = document.createBuffer();
const scene = document.createScene();

/** @param {string} name @param {Uint8Array} file */
function texture(name, file) {
  return document.createTexture(name).setImage(file).setMimeType(file[0] === 0xff ? "image/jpeg" : "image/png");
}

/** @param {string} name @param {Uint8Array} albedo */
function material(name, albedo) {
  const made = document.createMaterial(name).setBaseColorTexture(texture(name, albedo));
  const accessor = (/** @type {"VEC2" | "VEC3"} */ type, /** @type {number[]} */ values) =>
    document.createAccessor().setBuffer(buffer).setType(type).setArray(new Float32Array(values));
  const primitive = document
    .createPrimitive()
    .setAttribute("POSITION", accessor("VEC3", [0, 0, 0, 1, 0, 0, 0, 1, 0]))
    .setAttribute("TEXCOORD_0", accessor("VEC2", [0, 0, 1, 0, 0, 1]))
    .setMaterial(made);
  scene.addChild(document.createNode(name).setMesh(document.createMesh(name).addPrimitive(primitive)));
  return made;
}

async function photos() {
  const file = (/** @type {string} */ name) => readFileSync(join(corpus, "bg2", name));
  const grey = (/** @type {string} */ name) => sharp(file(name)).resize(1024, 1024).removeAlpha().greyscale();
  // Three images that have nothing to do with each other, and metal that is either there or not.
  const channels = await Promise.all(
    [grey("models/ao.jpg"), grey("scene/wood.jpg"), grey("models/texture_bm.jpg").threshold()].map((channel) =>
      channel.extractChannel(0).raw().toBuffer(),
    ),
  );
  const pixels = Uint8Array.from({ length: 1024 * 1024 * 3 }, (_, index) => channels[index % 3][Math.floor(index / 3)]);
  const packed = sharp(pixels, { raw: { width: 1024, height: 1024, channels: 3 } });
  const orm = texture("orm", await packed.jpeg({ quality: 92, chromaSubsampling: "4:4:4" }).toBuffer());
  material("velvet", file("models/velvet_3.jpg"))
    .setNormalTexture(texture("velvet-normal", file("models/velvet_nm.jpg")))
    .setOcclusionTexture(orm)
    .setMetallicRoughnessTexture(orm);
  material("logo", file("models/texture.jpg")).setNormalTexture(texture("logo-normal", file("models/texture_nm.jpg")));
  material("wood", file("scene/wood.jpg"));
  material("sunset", await sharp(file("scene/sunset.jpg")).resize(2048, 2048).jpeg({ quality: 92 }).toBuffer());
}

async function odd() {
  let seed = 1;
  const noise = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) >>> 27;
  /** @type {Record<string, (x: number, y: number) => number[]>} */
  const painters = {
    photo(x, y) {
      const light = 100 + 60 * Math.sin(x / 17) * Math.cos(y / 23) + noise();
      return [light + 30, light, light - 30, 255];
    },
    // About one macroblock in a hundred has nothing to encode.
    patch: (x, y) => (x < 32 && y < 32 ? [128, 128, 128, 255] : painters.photo(x, y)),
    cutout: (x, y) => [...painters.photo(x, y).slice(0, 3), (x * y) % 700 < 300 ? 0 : 255],
    glass: (x, y) => [...painters.photo(x, y).slice(0, 3), (x + 3 * y) % 256],
    sprite: (x, y) => [((x ^ y) % 3) * 100, (y % 5) * 50, 40, (x + y) % 7 ? 255 : 0],
  };
  /** @type {[string, number, number][]} */
  const images = [
    ["photo", 1, 1],
    ["photo", 1, 15000],
    ["photo", 1, 16383],
    ["photo", 16383, 1],
    ["photo", 16384, 3],
    ["photo", 131, 97],
    ["patch", 256, 256],
    ["cutout", 201, 155],
    ["glass", 160, 161],
    ["sprite", 67, 45],
    ["sprite", 16384, 2],
  ];
  for (const [name, width, height] of images) {
    const pixels = new Uint8ClampedArray(width * height * 4);
    for (let index = 0; index < width * height; index++) {
      pixels.set(painters[name](index % width, Math.floor(index / width)), index * 4);
    }
    const png = await sharp(pixels, { raw: { width, height, channels: 4 } }).png().toBuffer();
    material(`${name}-${width}-${height}`, png).setAlphaMode("BLEND");
  }
}

await (kind === "photos" ? photos() : odd());
await io.write(out, document);
if (kind === "photos") {
  const textures = document.getRoot().listTextures();
  const decodeAll = () => Promise.all(textures.map((each) => rgba(each.getImage() ?? new Uint8Array())));
  const before = await decodeAll();
  await io.write(peer, await document.transform(textureCompress({ encoder: sharp, targetFormat: "webp" })));
  const after = await decodeAll();
  console.log(JSON.stringify(Object.fromEntries(textures.map((each, i) => [each.getName(), psnr(before[i], after[i])]))));
}
