// Findings and missing assets, each with a link to the entity that it is about.

import { report } from "./data.js";
import { entityLink, entityPath } from "./entities.js";
import { list, pages } from "./lists.js";
import { counted, element } from "./shared/dom.js";

const USERS_UNFOLDED = 5;

/**
 * @param {import("./data.js").Finding} finding
 * @param {import("./data.js").EntityRow | null} entity
 */
export function drawFinding({ severity, code, pointer, message }, entity) {
  const link = entity ? element("div", "", entityLink(entity)) : "";
  const place = element("div", "quiet", element("code", "", `${pointer} [${code}]`));
  return element("div", "row finding", element("span", `severity ${severity}`, severity), element("div", "grow", link, message, place));
}

export function drawFindings() {
  const findings = report.findings.map((finding, index) => ({ finding, entity: report.findingEntities[index] }));
  return list("findings", findings, {
    draw: ({ finding, entity }) => drawFinding(finding, entity),
    text: ({ finding, entity }) => [entityPath(entity), ...Object.values(finding)].join(" "),
    empty: "Nothing is wrong.",
  });
}

/** @param {import("./data.js").AssetUser} user */
function drawUser({ entity, place }) {
  return element("div", "user", entity ? entityLink(entity) : "", " ", element("span", "quiet", place));
}

/** @param {import("./data.js").AssetUser} user */
function userText({ entity, place }) {
  return `${entityPath(entity)} ${place}`;
}

/**
 * @param {import("./data.js").Missing} missing
 * @param {string} query
 */
function drawMissing({ id, users }, query) {
  const found = id.toLowerCase().includes(query) ? users : users.filter((user) => userText(user).toLowerCase().includes(query));
  const head = element("div", "line", element("code", "error grow", id), element("span", "number quiet", counted(users.length, "use")));
  return element("div", "row", head, pages(found, drawUser, USERS_UNFOLDED));
}

export function drawMissingAssets() {
  return list("missing assets", report.missing, {
    draw: drawMissing,
    text: ({ id, users }) => `${id}\n${users.map(userText).join("\n")}`,
    empty: "Nothing is missing.",
    isLong: report.missing.some(({ users }) => users.length > USERS_UNFOLDED),
  });
}
