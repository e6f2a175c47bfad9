// What a browser downloads of the game, and what optimizing it saves and costs.

import { chart } from "./chart.js";
import { element, number, size } from "./shared/dom.js";

/** @param {import("./data.js").Savings} savings */
function drawLosses({ worstClip: clip, worstTexture: texture, merged }) {
  const clipError = clip && [`${(clip.error * 100).toFixed(4)}% of the skeleton’s size, in `, element("code", "", clip.asset)];
  const psnr = texture && [`${texture.psnr.toFixed(1)} dB, in `, element("code", "", texture.asset)];
  const facts = {
    "Worst clip error": clipError ?? ["none"],
    "Worst texture PSNR": psnr ?? ["no loss at the size that ships"],
    "Equal assets merged": [number(merged)],
  };
  const rows = Object.entries(facts).flatMap(([label, value]) => [element("dt", "quiet", label), element("dd", "", ...value)]);
  return element("dl", "losses", ...rows);
}

/** @param {import("./data.js").Download} download */
export function drawDownload({ bytes, fileBytes, kinds, savings }) {
  const total = element("p", "", element("b", "", size(bytes)), ` gzipped, or ${size(fileBytes)} as scene.awaken.json.`);
  const estimates = "Kinds of a few kB are gzipped together, so their shares are estimates.";
  if (!savings) {
    const bars = kinds.map(({ kind, after }) => ({ name: kind, parts: { ships: after }, sizes: [after] }));
    const note = element("p", "quiet note", `${estimates} Add `, element("code", "flag", "--optimize"), " to see what that would save.");
    return [total, chart(bars, {}, ["gzipped"]), note];
  }
  const plain = kinds.reduce((sum, { before }) => sum + before, 0);
  total.append(plain < bytes ? ` Optimizing makes it ${size(bytes - plain)} larger.` : ` It is ${size(plain)} before optimizing.`);
  const bars = kinds.map(({ kind, before, after }) => ({ name: kind, parts: { ships: after, saved: before - after }, sizes: [after, before] }));
  const legend = { ships: "with --optimize", saved: "saved" };
  return [total, chart(bars, legend, ["after", "before"]), element("p", "quiet note", estimates), drawLosses(savings)];
}
