// Where the project's bytes go, and how many of them ship.

import { chart } from "./chart.js";
import { report, totalBytes } from "./data.js";
import { element, size } from "./shared/dom.js";

export function drawShares() {
  const shipping = totalBytes(report.assets.filter((asset) => asset.ships));
  const bars = report.shares.map(({ name, count, bytes, shipped }) => {
    /** @type {Record<string, number>} */
    const parts = shipped === null ? { other: bytes } : { ships: shipped, stays: bytes - shipped };
    return { name, count, parts, sizes: [shipped, bytes] };
  });
  return [
    element("p", "", element("b", "", size(totalBytes(report.shares))), ` as stored, of which ${size(shipping)} are assets that ship.`),
    chart(bars, { ships: "ships", stays: "does not", other: "not an asset" }, ["ships", "in all"]),
  ];
}
