// Fills the page's sections from the data that `awaken report` put in it.

import { drawDownload } from "./download.js";
import { chart, list } from "./lists.js";
import { element, number, size } from "./shared/dom.js";
import { SceneBrowser } from "./shared/scenes.js";

/**
 * @typedef {object} Asset
 * @property {string} id as `table:id`
 * @property {number} bytes
 * @property {boolean} ships
 * @property {boolean} unused
 * @property {string} reason the last step of why it ships, or why it does not
 * @property {number | null} via the index of the asset that takes that step
 *
 * @typedef {{ name: string, count: number | null, bytes: number, shipped: number | null }} Share
 * @typedef {{ asset: number, width: number, height: number, thumbnail: string | null }} Texture
 * @typedef {{ severity: string, code: string, pointer: string, message: string }} Finding
 * @typedef {{ id: string, count: number, users: string[] }} Missing
 *
 * @typedef {object} ReportData
 * @property {string} title
 * @property {string} subtitle
 * @property {Share[]} shares
 * @property {Asset[]} assets the largest first
 * @property {Texture[]} textures
 * @property {Finding[]} findings
 * @property {Missing[]} missing
 * @property {import("./shared/columns.js").SceneColumns[]} scenes
 * @property {import("./download.js").Download | null} download
 * @property {Finding | null} shipError why there is no download
 */

/** A thumbnail this small is its texture, enlarged. */
const PIXEL_ART_SIDE = 64;

/** @param {string} selector */
function find(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/** @type {ReportData} */
const report = JSON.parse(find("#data").textContent ?? "");
const unused = report.assets.filter((asset) => asset.unused);

/** @param {number[]} values */
function total(values) {
  return values.reduce((sum, value) => sum + value, 0);
}

function summary() {
  const worst = ["error", "warning"].find((level) => report.findings.some((found) => found.severity === level));
  const tiles = [
    ["bytes", size(total(report.shares.map((share) => share.bytes))), "in all", ""],
    ["download", report.download ? size(report.download.bytes) : "none", "to download", report.download ? "" : "error"],
    ["assets", number(report.assets.length), "assets", ""],
    ["scenes", number(total(report.scenes.map((scene) => scene.names.length))), "entities", ""],
    ["findings", number(report.findings.length), report.findings.length === 1 ? "finding" : "findings", worst ?? ""],
    ["missing", number(report.missing.length), "missing", report.missing.length ? "error" : ""],
    ["unused", number(unused.length), `unused, ${size(total(unused.map((asset) => asset.bytes)))}`, ""],
  ];
  return tiles.map(([section, value, label, tone]) =>
    Object.assign(element("a", "", element("b", tone, value), label), { href: `#${section}` }),
  );
}

/** @param {Share} share */
function drawShare(share) {
  const { shipped, count } = share;
  const parts = shipped === null ? { other: share.bytes } : { ships: shipped, stays: share.bytes - shipped };
  const track = Object.assign(element("div", "track"), { title: shipped === null ? "" : `${size(shipped)} ships` });
  for (const [className, bytes] of Object.entries(parts)) {
    if (bytes > 0) track.appendChild(element("i", className)).style.width = `${(100 * bytes) / report.shares[0].bytes}%`;
  }
  const label = element("span", "clipped", share.name, element("span", "quiet", count ? ` ${number(count)}` : ""));
  return element("div", "bar", label, track, element("span", "number", size(share.bytes)));
}

/** @param {Texture} texture */
function drawTexture({ asset, width, height, thumbnail }) {
  const { id, bytes } = report.assets[asset];
  const name = id.slice(id.indexOf(":") + 1);
  const className = Math.max(width, height) <= PIXEL_ART_SIDE ? "picture pixels" : "picture";
  const picture = thumbnail
    ? Object.assign(element("img", className), { src: `data:image/png;base64,${thumbnail}`, alt: "" })
    : element("div", "picture quiet", "no preview");
  const facts = element("div", "quiet clipped", `${width}×${height}, ${size(bytes)}`);
  const caption = element("figcaption", "", element("div", "clipped", name), facts);
  return Object.assign(element("figure", "", picture, caption), { title: name });
}

/** @param {Finding} finding */
function drawFinding({ severity, code, pointer, message }) {
  const place = element("div", "quiet", element("code", "", `${pointer} [${code}]`));
  return element("div", "row line", element("span", `severity ${severity}`, severity), element("div", "grow", message, place));
}

/** @param {Missing} missing */
function drawMissing({ id, count, users }) {
  const others = count > users.length ? [`and ${number(count - users.length)} more`] : [];
  const lines = [...users, ...others].map((line) => element("div", "quiet", line));
  return element("div", "row", element("code", "error", id), ...lines);
}

/**
 * The steps from what always ships to `asset`.
 * @param {Asset} asset
 */
function drawChain(asset) {
  const steps = element("ol", "");
  for (let step = /** @type {Asset | undefined} */ (asset); step; step = report.assets[step.via ?? -1]) {
    steps.prepend(element("li", "", element("code", "", step.id), " ", element("span", "quiet", step.reason)));
  }
  return steps;
}

/** @param {Asset} asset */
function drawAsset(asset) {
  const reason = element("span", `grow clipped ${asset.ships ? "quiet" : "warning"}`, asset.reason);
  const head = element("summary", "", element("code", "", asset.id), reason, element("span", "number", size(asset.bytes)));
  const row = element("details", "row", head);
  row.addEventListener("toggle", () => row.append(drawChain(asset)), { once: true });
  return row;
}

/** @param {Asset} asset */
function drawUnused({ id, bytes }) {
  return element("div", "row line", element("code", "grow", id), element("span", "number", size(bytes)));
}

document.title = `${report.title}: Awaken report`;
find("h1").textContent = report.title;
find("#subtitle").textContent = report.subtitle;
find("#summary").append(...summary());
find("#bytes").append(...chart(report.shares, drawShare, (share) => share.bytes));
if (report.download) find("#download").append(...drawDownload(report.download));
if (report.shipError) find("#download").append(element("p", "quiet", "The game cannot ship yet."), drawFinding(report.shipError));
find("#textures").append(
  list(report.textures, { draw: drawTexture, text: ({ asset }) => report.assets[asset].id, empty: "There are none." }),
);
find("#findings").append(
  list(report.findings, { draw: drawFinding, text: (found) => Object.values(found).join(" "), empty: "Nothing is wrong." }),
);
find("#missing").append(list(report.missing, { draw: drawMissing, text: ({ id }) => id, empty: "Nothing is missing." }));
find("#unused").append(list(unused, { draw: drawUnused, text: ({ id }) => id, empty: "Everything ships." }));
find("#assets").append(
  list(report.assets, { draw: drawAsset, text: ({ id, reason }) => `${id} ${reason}`, empty: "There are no assets." }),
);
const browser = new SceneBrowser({});
find("#scenes").append(browser.root);
browser.show(report.scenes);
