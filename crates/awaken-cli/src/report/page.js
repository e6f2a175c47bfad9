// Fills the page's sections.

import { drawAssets, drawTextures, drawUnused, unusedAssets } from "./assets.js";
import { report, totalBytes } from "./data.js";
import { drawDownload } from "./download.js";
import { showScenes } from "./explorer.js";
import { drawFinding, drawFindings, drawMissingAssets } from "./problems.js";
import { element, number, size } from "./shared/dom.js";
import { drawShares } from "./shares.js";

/** @param {string} selector */
function find(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

function drawSummary() {
  const { download, findings, missing, assets } = report;
  const worst = ["error", "warning"].find((level) => findings.some((found) => found.severity === level));
  const entities = report.scenes.reduce((sum, scene) => sum + scene.names.length, 0);
  const tiles = [
    download ? ["download", size(download.bytes), "shipped, gzipped", "shipped"] : ["download", "Cannot ship", "see why", "error"],
    ["bytes", size(totalBytes(report.shares)), "in the project", ""],
    ["assets", number(assets.length), assets.length === 1 ? "asset" : "assets", ""],
    ["scenes", number(entities), entities === 1 ? "entity" : "entities", ""],
    ["findings", number(findings.length), findings.length === 1 ? "finding" : "findings", worst ?? ""],
    ["missing", number(missing.length), "missing", missing.length ? "error" : ""],
    ["unused", number(unusedAssets.length), `unused, ${size(totalBytes(unusedAssets))}`, ""],
  ];
  return tiles.map(([section, value, label, tone]) =>
    Object.assign(element("a", "", element("b", tone, value), label), { href: `#${section}` }),
  );
}

document.title = `${report.title}: Awaken report`;
find("h1").textContent = report.title;
find("#subtitle").textContent = report.subtitle === report.title ? "" : report.subtitle;
find("#summary").append(...drawSummary());
if (report.download) find("#download").append(...drawDownload(report.download));
if (report.shipError) {
  find("#download").append(element("p", "", "The game cannot ship yet. The first reason:"), drawFinding(report.shipError, report.shipErrorEntity));
}
find("#bytes").append(...drawShares());
find("#findings").append(drawFindings());
find("#missing").append(drawMissingAssets());
find("#unused").append(drawUnused());
find("#textures").append(drawTextures());
find("#assets").append(drawAssets());
// Last, since it may scroll to itself.
showScenes(find("#scenes"));
