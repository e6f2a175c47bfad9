// Any stored value, laid out to be read.

import { button, counted, element, number, size } from "../shared.js";
import { name } from "./parts.js";

/** What is deeper or longer than this is drawn when it is asked for. */
const MAX_OPEN_DEPTH = 4;
const MEMBERS_AT_ONCE = 50;
const MAX_INLINE_NUMBERS = 16;
const MAX_TEXT_AT_ONCE = 20_000;

/** A colour is stored as a plain list, so only its field's name tells. */
const COLOR_FIELD = /(colou?r|emissive|tint)$/i;

/** Whether it fits on a line. */
export function isBrief(value: unknown): boolean {
  if (typeof value === "string") return !value.includes("\n");
  return typeof value !== "object" || value === null || isVector(Object.entries(value));
}

function isVector(members: [string, unknown][]): members is [string, number][] {
  return members.length <= MAX_INLINE_NUMBERS && members.every(([key, member]) => typeof member === "number" && /^(.|\d+)$/.test(key));
}

export function drawValue(value: unknown, field = "", depth = 0): Node {
  if (value === undefined) return element("span", "quiet", "none");
  if (value instanceof Uint8Array) return element("span", "quiet", `${size(value.length)} of data`);
  if (typeof value === "string") return drawText(value);
  if (typeof value !== "object" || value === null) return element("code", "", String(value));

  const members: [string, unknown][] = Object.entries(value);
  if (members.length === 0) return element("span", "quiet", "empty");
  if (isVector(members)) return drawVector(members, Array.isArray(value), COLOR_FIELD.test(field));
  if (depth < MAX_OPEN_DEPTH) return drawMembers(members, depth);
  const folded = element("details", "", element("summary", "quiet", counted(members.length, Array.isArray(value) ? "item" : "field")));
  folded.addEventListener("toggle", () => folded.append(drawMembers(members, MAX_OPEN_DEPTH - 1)), { once: true });
  return folded;
}

/** With a `field`, the members are versions of its value. */
export function drawMembers(members: [string, unknown][], depth = 0, field?: string): HTMLElement {
  const list = element("dl", "fields");
  let drawn = 0;
  const drawMore = () => {
    more.remove();
    for (const [key, value] of members.slice(drawn, (drawn += MEMBERS_AT_ONCE))) {
      const shown = drawValue(value, field ?? key, depth + 1);
      const width = ["DL", "PRE"].includes(shown.nodeName) ? "wide" : "";
      list.append(element("dt", width, name(key)), element("dd", width, shown));
    }
    more.firstElementChild!.textContent = `Show more (${number(members.length - drawn)} left)`;
    if (drawn < members.length) list.append(more);
  };
  const more = element("dd", "wide", button("", drawMore));
  drawMore();
  return list;
}

function drawText(text: string): Node {
  if (text === "") return element("span", "quiet", "empty");
  if (!text.includes("\n") && text.length <= MAX_TEXT_AT_ONCE) return name(text);
  const block = Object.assign(element("pre", "", text.slice(0, MAX_TEXT_AT_ONCE)), { tabIndex: 0 });
  if (text.length > MAX_TEXT_AT_ONCE) block.append("\n", button("Show all", () => block.replaceChildren(text)));
  return block;
}

function drawVector(members: [string, number][], isList: boolean, isColor: boolean): Node {
  const vector = element("span", "vector");
  if (isColor && [3, 4].includes(members.length)) {
    const [r, g, b, a = 1] = members.map(([, value]) => value);
    const swatch = element("span", "swatch");
    swatch.style.background = `color(srgb-linear ${r} ${g} ${b} / ${a})`;
    vector.append(swatch);
  }
  for (const [key, value] of members) vector.append(element("code", "", isList ? "" : element("span", "quiet", `${key} `), String(value)), " ");
  return vector;
}

/** The lines of a unified diff, each in its colour. */
export function drawLineDiff(diff: string): HTMLElement {
  const block = Object.assign(element("pre", ""), { tabIndex: 0 });
  for (const line of diff.split("\n")) block.append(element("span", { "+": "added", "-": "removed", "@": "quiet" }[line[0] ?? ""] ?? "", `${line}\n`));
  return block;
}
