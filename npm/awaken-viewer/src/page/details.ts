// The panel of what is selected: its changes, and its fields.

import type { SceneEntity } from "awaken-toolkit";

import type { Both, ListedChange } from "../messages.js";
import { button, element, number } from "../shared.js";
import type { Mark } from "../view/types.js";
import { name, part, sign } from "./parts.js";
import type { Sides } from "./sides.js";
import { drawLineDiff, drawMembers, drawValue } from "./values.js";

const MAX_CHANGES_DRAWN = 100;

/** What the details are of. */
export interface Subject {
  title: string;
  path: string;
  mark: Mark | null;
  changes: ListedChange[];
  /** Null for one file. */
  sides: Sides | null;
}

export function showHint(hint: string): void {
  part("details").replaceChildren(element("p", "quiet", hint));
}

export function showEntity(subject: Subject, entities: Both<SceneEntity>, links: [string, () => void][]): void {
  const { components, ...stored } = entities[1] ?? entities[0] ?? {};
  // The tree shows these.
  const own = Object.entries(stored).filter(([key]) => key !== "name" && key !== "parent");
  const sections = Object.entries(components ?? {}).map(([component, fields]) => section(component, drawValue(fields)));
  const uses = links.length > 0 ? section("Uses", element("div", "links", ...links.map(([label, show]) => button(label, show)))) : "";
  const version = subject.mark && entities.every(Boolean) ? element("h3", "quiet", name(subject.sides?.long[1] ?? "")) : "";
  show(subject, version, drawMembers(own), ...sections, uses);
}

export function showRecords(subject: Subject, records: Both<unknown>): void {
  const versions = records.flatMap((record, index) => (record === null ? [] : [{ record, side: subject.sides?.short[index] ?? "" }]));
  const shown = subject.changes.length > 0 ? versions : versions.slice(-1).map(({ record }) => ({ record, side: "Fields" }));
  show(subject, ...shown.map(({ record, side }) => section(side, drawValue(record))));
}

function show({ title, path, mark, changes, sides }: Subject, ...rest: (Node | string)[]): void {
  const heading = element("h2", "", name(title || "(no name)"), mark ? element("span", `badge ${mark}`, sides?.marks[mark] ?? mark) : "");
  const listed: Node[] = sides ? changes.slice(0, MAX_CHANGES_DRAWN).map((change) => drawChange(change, sides)) : [];
  if (changes.length > listed.length) listed.push(element("p", "quiet", `The list of changes has ${number(changes.length - listed.length)} more.`));
  part("details").replaceChildren(heading, path === title ? "" : element("p", "path", element("code", "", name(path))), ...listed, ...rest);
  part("details").scrollTop = 0;
}

function section(title: string, content: Node): HTMLElement {
  return element("section", "", element("h3", "", name(title)), content);
}

function drawChange({ op, kind, mark, component, field, before, after, detail }: ListedChange, { short, marks }: Sides): HTMLElement {
  const what = [component, field].filter(Boolean).join(".") || { move: "Parent", rename: "Name", reorder: "Order" }[op as string] || marks[mark];
  const card = element("div", "change", element("h3", "", sign(mark), name(what)));
  if (detail?.includes("\n")) card.append(drawLineDiff(detail));
  else if (detail) card.append(element("p", "", name(detail)));
  else if (kind !== "asset" || op === "rename") card.append(drawMembers([[short[0], before], [short[1], after]], 0, field));
  return card;
}
