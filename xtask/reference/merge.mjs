// @ts-nocheck
// The merge that knowing each entity's true identity allows, and a comparison of scenes by meaning.
//
// A version is {scene, keys}. A table is a Map, in hierarchy order, from key to a flat record of fields:
//   name, parent, active, static | c/COMPONENT | c/COMPONENT/FIELD | s/SCRIPT | s/SCRIPT/REF
// `parent` and refs hold keys, a component's fields hold JSON text (so a vector is one value), and the rest mark presence.
import { createHash } from "node:crypto";

const digest = (text, length) => createHash("sha1").update(text).digest("hex").slice(0, length);
const isLink = (field) => field === "parent" || /^s\/[^/]*\//.test(field);
const holder = (field) => field.match(/^([cs]\/[^/]*)\//)?.[1];
const union = (...records) => [...new Set(records.flatMap((record) => Object.keys(record ?? {})))];
const changed = (a, b) => union(a, b).filter((field) => a[field] !== b[field]);
const json = (v) => JSON.stringify(v, v && typeof v === "object" && !Array.isArray(v) ? Object.keys(v).sort() : undefined);
const set = (record, field, value) => (value === undefined ? delete record[field] : (record[field] = value));

/** Without `keys`, the ids serve. Throws if an id is used twice or leads nowhere. */
export function toTable({ scene, keys }) {
  const keyById = new Map(scene.entities.map((entity, i) => [entity.id, keys?.[i] ?? `#${entity.id}`]));
  if (keyById.size !== scene.entities.length) throw new Error("an id is used twice");
  const key = (id) => {
    if (!keyById.has(id)) throw new Error(`no entity has the id ${id}`);
    return keyById.get(id);
  };
  return new Map(scene.entities.map((entity) => {
    const record = { name: entity.name, active: entity.active ?? true, static: entity.static ?? false };
    if (entity.parent !== null) record.parent = key(entity.parent);
    const { Script, ...components } = entity.components;
    for (const [name, fields] of Object.entries(components)) {
      record[`c/${name}`] = true;
      for (const [field, value] of Object.entries(fields)) record[`c/${name}/${field}`] = json(value);
    }
    for (const { name, refs } of Script?.scripts ?? []) {
      if (record[`s/${name}`]) throw new Error(`the script ${name} is there twice`);
      record[`s/${name}`] = true;
      for (const [field, id] of Object.entries(refs)) if (id !== null) record[`s/${name}/${field}`] = key(id);
    }
    return [key(entity.id), record];
  }));
}

function childLists(table) {
  const lists = new Map([undefined, ...table.keys()].map((key) => [key, []]));
  for (const [key, record] of table) lists.get(record.parent)?.push(key);
  return lists;
}

/** How many entities can be reached from the root. */
function countReachable(table) {
  const lists = childLists(table);
  const count = (parent) => lists.get(parent).reduce((sum, key) => sum + 1 + count(key), 0);
  return count(undefined);
}

/** Merges three tables field by field. At a conflict the result holds our side. Sibling order is not merged. */
export function merge(base, ours, theirs) {
  const table = new Map(), conflicts = [];
  for (const key of new Set([...ours.keys(), ...theirs.keys()])) {
    const b = base.get(key), o = ours.get(key), t = theirs.get(key);
    if (!o || !t) {
      const edited = b && changed(b, o ?? t).length > 0;
      if (edited) conflicts.push({ kind: "removed and edited", key });
      if (!b || (edited && o)) table.set(key, o ?? t);
      continue;
    }
    const record = {};
    for (const field of union(o, t)) {
      const was = b?.[field];
      if (o[field] !== was && t[field] !== was && o[field] !== t[field]) conflicts.push({ kind: b ? "both changed" : "both added", key, field });
      set(record, field, o[field] === was ? t[field] : o[field]);
    }
    table.set(key, record);
  }
  for (const [key, record] of table) {
    for (const [field, value] of Object.entries(record)) {
      if ((isLink(field) && !table.has(value)) || (holder(field) && !record[holder(field)])) conflicts.push({ kind: "removed and used", key, field });
    }
  }
  if (!conflicts.length && countReachable(table) < table.size) conflicts.push({ kind: "cycle" });
  return { table, conflicts };
}

/** A digest of what a table means, whatever its keys and sibling order: labels are refined along parents and refs until stable. */
export function meaning(table) {
  const links = new Map([...table.keys()].map((key) => [key, []]));
  let labels = new Map();
  for (const [key, record] of table) {
    const fields = Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1));
    labels.set(key, digest(JSON.stringify(fields.filter(([field]) => !isLink(field))), 16));
    for (const [field, target] of fields.filter(([field]) => isLink(field))) {
      links.get(key).push([`${field}>`, target]);
      links.get(target)?.push([`${field}<`, key]);
    }
  }
  for (let classes = 0; classes < (classes = new Set(labels.values()).size); ) {
    const old = labels;
    labels = new Map([...old].map(([key, label]) => [key, digest(label + links.get(key).map(([field, to]) => field + old.get(to)).sort(), 16)]));
  }
  return digest([...labels.values()].sort().join(), 16);
}
