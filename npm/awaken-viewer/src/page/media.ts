// The assets that are not drawn in 3D. None needs WebGL.

import type { AssetId, Texture } from "awaken-toolkit";

import { element } from "../shared.js";
import { drawValue } from "./values.js";

/** A blob's address has the page's origin, so it must never get a type that a browser would run, such as SVG. */
const SAFE_TYPE = /^(audio\/[a-z0-9-]+|image\/(png|jpeg|webp|gif|avif))$/;
const MAX_SIDE_OF_PIXEL_ART = 256;

/** A texture, an image or a sound; null for any other. `forget` frees it. */
export function drawMedia(asset: AssetId, record: unknown, texture: Texture | null, forget: AbortSignal): HTMLElement | null {
  if (texture) return drawTexture(texture);
  const isSound = asset.startsWith("sounds:");
  const { data, mime } = (record ?? {}) as { data?: unknown; mime?: unknown };
  if (!(data instanceof Uint8Array) || !(isSound || asset.startsWith("uiImages:"))) return null;
  const src = URL.createObjectURL(new Blob([data.slice()], { type: SAFE_TYPE.test(String(mime)) ? String(mime) : "application/octet-stream" }));
  forget.addEventListener("abort", () => URL.revokeObjectURL(src));
  if (isSound) return Object.assign(element("audio", ""), { controls: true, src });
  return element("div", "texture", Object.assign(element("img", ""), { src, alt: "The image" }));
}

export function drawRecord(record: unknown): HTMLElement {
  return Object.assign(element("div", "record", drawValue(record)), { tabIndex: 0 });
}

function drawTexture({ width, height, format, pixels }: Texture): HTMLElement {
  const caption = element("p", "quiet", `${width} × ${height}`, format ? `, in the device's format ${format}, which is not drawn here` : "");
  if (format || width === 0 || height === 0) return caption;
  const canvas = element("canvas", Math.max(width, height) < MAX_SIDE_OF_PIXEL_ART ? "pixels" : "");
  Object.assign(canvas, { width, height, role: "img", ariaLabel: "The texture" });
  canvas.getContext("2d")?.putImageData(new ImageData(new Uint8ClampedArray(pixels), width, height), 0, 0);
  return element("div", "texture", canvas, caption);
}
