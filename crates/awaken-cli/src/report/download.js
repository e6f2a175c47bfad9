// What a browser downloads of the game, and what optimizing it saves and costs.

import { chart } from "./lists.js";
import { element, number, size } from "./shared/dom.js";

/**
 * @typedef {{ kind: string, before: number, after: number }} SizeChange
 *
 * @typedef {object} Savings
 * @property {{ asset: string, error: number } | null} worstClip
 * @property {{ asset: string, psnr: number } | null} worstTexture
 * @property {number} merged
 *
 * @typedef {{ bytes: number, kinds: SizeChange[], savings: Savings | null }} Download
 */

/**
 * @param {string} label
 * @param {...(Node | string)} value
 */
function drawFact(label, ...value) {
  return element("div", "row line", element("span", "label quiet", label), element("div", "grow", ...value));
}

/** @param {Savings} savings */
function drawLosses({ worstClip: clip, worstTexture: texture, merged }) {
  const clipError = clip && [`${(clip.error * 100).toFixed(4)}% of the skeleton’s size, in `, element("code", "", clip.asset)];
  const psnr = texture && [`${texture.psnr.toFixed(1)} dB, in `, element("code", "", texture.asset)];
  return [
    drawFact("Worst clip error", ...(clipError ?? ["none"])),
    drawFact("Worst texture PSNR", ...(psnr ?? ["no loss at the size that ships"])),
    drawFact("Equal assets merged", number(merged)),
  ];
}

/** @param {Download} download */
export function drawDownload({ bytes, kinds, savings }) {
  const longest = kinds.reduce((most, { before, after }) => Math.max(most, before, after), 1);
  /** @param {SizeChange} change */
  function drawKind({ kind, before, after }) {
    const track = element("div", "track");
    for (const [className, part] of Object.entries({ ships: after, saved: before - after })) {
      if (part > 0) track.appendChild(element("i", className)).style.width = `${(100 * part) / longest}%`;
    }
    const sizes = [...(savings ? [element("span", "number quiet", size(before))] : []), element("span", "number", size(after))];
    return element("div", savings ? "bar compared" : "bar", element("span", "clipped", kind), track, ...sizes);
  }
  const note = element("p", "quiet", "Kinds of a few kB are gzipped together, so their shares are estimates.");
  const bars = [...chart(kinds, drawKind, ({ after }) => after), note];
  if (!savings) return [element("p", "quiet", `${size(bytes)} in all. Add --optimize to see what that would save.`), ...bars];

  const before = kinds.reduce((sum, change) => sum + change.before, 0);
  const legend = element("p", "legend quiet", element("i", "ships"), "with --optimize", element("i", "saved"), "saved");
  const titles = ["before", "after"].map((title) => element("span", "number quiet", title));
  return [
    element("p", "", `${size(before)} before optimizing, and ${size(bytes)} after.`),
    element("div", "bar compared titles", legend, ...titles),
    ...bars,
    element("div", "losses", ...drawLosses(savings)),
  ];
}
