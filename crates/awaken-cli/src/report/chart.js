// Sizes by kind, as a table with a bar in each row.

import { element, number, size } from "./shared/dom.js";

const BARS_UNFOLDED = 8;

/**
 * @typedef {object} Bar
 * @property {string} name
 * @property {number | null} [count]
 * @property {Record<string, number>} parts the bytes of each piece of the bar, by its class
 * @property {(number | null)[]} sizes one for each column
 */

/** @param {Bar["sizes"]} sizes */
function drawSizes(sizes) {
  return sizes.map((bytes, column) => element("span", column ? "number quiet" : "number", bytes === null ? "–" : size(bytes)));
}

/**
 * Those of a long tail are folded away.
 * @param {Bar[]} bars the largest first
 * @param {Record<string, string>} legend what each class of piece means
 * @param {string[]} columns
 */
export function chart(bars, legend, columns) {
  const length = (/** @type {Bar} */ bar) => Object.values(bar.parts).reduce((sum, bytes) => sum + Math.max(bytes, 0), 0);
  const longest = Math.max(...bars.map(length), 1);
  const drawn = bars.map(({ name, count, parts, sizes }) => {
    const track = element("div", "track");
    for (const [className, bytes] of Object.entries(parts)) {
      if (bytes > 0) track.appendChild(element("i", className)).style.width = `${(100 * bytes) / longest}%`;
    }
    const label = element("span", "name", name, element("span", "quiet", count ? ` ${number(count)}` : ""));
    return element("div", "bar", label, track, ...drawSizes(sizes));
  });
  const keys = Object.entries(legend).map(([className, meaning]) => element("span", "", element("i", className), meaning));
  const titles = columns.map((title) => element("span", "number", title));
  const root = element("div", "chart", element("div", "bar titles quiet", element("span", "legend", ...keys), ...titles));
  root.style.setProperty("--columns", String(columns.length));
  if (bars.length <= BARS_UNFOLDED + 1) {
    root.append(...drawn);
    return root;
  }
  const rest = bars.slice(BARS_UNFOLDED);
  const totals = columns.map((_, column) => rest.reduce((sum, { sizes }) => sum + (sizes[column] ?? 0), 0));
  const head = element("summary", "bar", element("span", "fold quiet", `${rest.length} smaller kinds`), ...drawSizes(totals));
  root.append(...drawn.slice(0, BARS_UNFOLDED), element("details", "", head, ...drawn.slice(BARS_UNFOLDED)));
  return root;
}
