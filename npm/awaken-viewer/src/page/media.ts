// The assets that are shown flat: textures, and sounds. Neither needs WebGL.

import type { Sound, Texture } from "awaken-toolkit";

import { element } from "../shared.js";

export function drawTexture({ width, height, format, pixels }: Texture): HTMLElement {
  const caption = element("p", "quiet", `${width} × ${height}`, format ? `, in the device's format ${format}, which is not drawn here` : "");
  if (format || width === 0 || height === 0) return caption;
  const canvas = Object.assign(element("canvas", Math.max(width, height) < 256 ? "pixels" : ""), { width, height, role: "img", ariaLabel: "The texture" });
  canvas.getContext("2d")?.putImageData(new ImageData(new Uint8ClampedArray(pixels), width, height), 0, 0);
  return element("div", "texture", canvas, caption);
}

/** `forget` frees it. */
export function drawSound({ data, mime }: Sound, forget: AbortSignal): HTMLElement | null {
  if (!(data instanceof Uint8Array)) return null;
  // A blob's address has the page's origin, so it must never be given a type that a browser would run.
  const url = URL.createObjectURL(new Blob([data.slice()], { type: /^audio\/[a-z0-9-]+$/.test(String(mime)) ? String(mime) : "audio/mpeg" }));
  forget.addEventListener("abort", () => URL.revokeObjectURL(url));
  return Object.assign(element("audio", ""), { controls: true, src: url });
}
