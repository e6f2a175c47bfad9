// Links to an entity's row. An address holds the path, so it still works when the report is written again.

import { report } from "./data.js";
import { pathOfRow } from "./shared/columns.js";
import { element } from "./shared/dom.js";

const ENTITY_HASH = "#entity=";

/** @param {import("./data.js").EntityRow | null} entity */
export function entityPath(entity) {
  return entity ? pathOfRow(report.scenes[entity.scene], entity.row) : "";
}

/** @param {import("./data.js").EntityRow} entity */
export function entityLink(entity) {
  const path = entityPath(entity);
  return Object.assign(element("a", "path", path), { href: ENTITY_HASH + encodeURIComponent(path).replaceAll("%2F", "/") });
}

/**
 * The path in an entity's address; `null` for any other.
 * @param {string} hash
 */
export function linkedPath(hash) {
  try {
    return hash.startsWith(ENTITY_HASH) ? decodeURIComponent(hash.slice(ENTITY_HASH.length)) : null;
  } catch {
    return null;
  }
}
