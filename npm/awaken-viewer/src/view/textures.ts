// A picture's textures on the graphics card.

import type { Texture } from "awaken-toolkit";
import { DataTexture, LinearFilter, LinearMipmapLinearFilter, RepeatWrapping, SRGBColorSpace } from "three";

const SRGB_ROLES = ["albedo", "emissiveMap"];

/** `maxSide` is the device's limit, in pixels. */
export function toDataTexture(source: Texture, maxSide: number): DataTexture {
  const { pixels, width, height } = shrink(source, maxSide);
  const texture = new DataTexture(pixels, width, height);
  if (SRGB_ROLES.includes(source.role)) texture.colorSpace = SRGBColorSpace;
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.magFilter = LinearFilter;
  texture.minFilter = LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.anisotropy = 4;
  texture.needsUpdate = true;
  return texture;
}

function shrink(source: Texture, maxSide: number): Texture {
  if (Math.max(source.width, source.height) <= maxSide) return source;
  const [width, height] = [Math.min(source.width, maxSide), Math.min(source.height, maxSide)];
  const pixels = new Uint8Array(width * height * 4);
  for (let y = 0; y < height; y++) {
    const row = Math.floor((y * source.height) / height) * source.width;
    for (let x = 0; x < width; x++) {
      const from = (row + Math.floor((x * source.width) / width)) * 4;
      for (let channel = 0; channel < 4; channel++) pixels[(y * width + x) * 4 + channel] = source.pixels[from + channel]!;
    }
  }
  return { ...source, width, height, pixels };
}
