// Images as sharp decodes them, which is with libwebp for WebP.
import sharp from "sharp";

/** @param {Uint8Array} file */
export const rgba = (file) => sharp(file).ensureAlpha().raw().toBuffer();

/**
 * Of red, green and blue, in decibels; null if they are equal.
 * @param {Uint8Array} a @param {Uint8Array} b
 */
export function psnr(a, b) {
  let error = 0;
  for (let index = 0; index < a.length; index++) {
    if (index % 4 < 3) error += (a[index] - b[index]) ** 2;
  }
  return error ? 10 * Math.log10((255 ** 2 * a.length * 0.75) / error) : null;
}
