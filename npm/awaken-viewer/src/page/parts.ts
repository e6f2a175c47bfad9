// The parts of index.html, and the small ones that several panels draw.

import { MARK_SIGNS, element } from "../shared.js";
import type { Mark } from "../view/types.js";

type PartId = "title" | "summary" | "actions" | "failure" | "welcome" | "screen" | "lists" | "toolbar" | "viewport" | "conflict" | "details" | "progress";

export function part(id: PartId): HTMLElement {
  return document.getElementById(id)!;
}

export function setTitle(title: string): void {
  part("title").textContent = part("title").title = title;
  document.title = `${title} · Awaken viewer`;
}

/** A mark, told by more than its colour. One that stands beside its word is not read out. */
export function sign(mark: Mark | null, isReadOut = true): HTMLElement {
  if (!mark) return element("span", "sign");
  const drawn = element("span", `sign ${mark}`, MARK_SIGNS[mark]);
  return Object.assign(drawn, isReadOut ? { role: "img", ariaLabel: mark, title: mark } : { ariaHidden: "true" });
}

/** A name from a file, which cannot reorder the text around it. */
export function name(text: string, className = ""): HTMLElement {
  return element("bdi", className, text);
}
