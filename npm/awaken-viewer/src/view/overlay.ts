// Draws signs over the canvas as SVG, which keeps them sharp and of one size at any distance.

import type { Picked } from "./painter.js";
import type { Palette } from "./palette.js";
import type { Rect } from "./panes.js";
import { type Point, distance } from "./screen.js";
import type { Shape, Sign, Signs } from "./signs.js";

/** From a pin's tip to the middle of its head, in pixels. */
const PIN_HEIGHT = 19;
/** How near to its middle a click picks a sign, in pixels. */
const REACH: Record<Shape, number> = { pin: 11, dot: 4, empty: 7, light: 11, camera: 11 };

/** Of radius `r`. It ends where it starts, in the middle. */
const circle = (r: number) => `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0m${r} 0`;

// Each path starts at its sign's point.
const BODIES: Record<Shape, string> = {
  pin: "m0 -2l-6.6 -10.2a9.5 9.5 0 1 1 13.2 0z",
  dot: circle(3),
  empty: "m0 -6l6 6l-6 6l-6 -6z",
  light: circle(10),
  camera: circle(10),
};

/** So that colour is not all that tells marks apart. */
const GLYPHS: Partial<Record<Shape | Sign["tone"], string>> = {
  added: `m-4.5 ${-PIN_HEIGHT}h9m-4.5 -4.5v9`,
  removed: `m-4.5 ${-PIN_HEIGHT}h9`,
  moved: `m-4.5 ${-PIN_HEIGHT}h9m-3.5 -3.5l3.5 3.5l-3.5 3.5`,
  changed: `m-5 ${1 - PIN_HEIGHT}q2.5 -5 5 -1t5 -1`,
  light: `${circle(2.4)}m0 -5v-1.5m0 11.5v1.5m-5 -6.5h-1.5m11.5 0h1.5m-10 -3.5l-1 -1m8 8l1 1m-8 -1l-1 1m8 -8l1 -1`,
  camera: "m-5.5 -3.5h7.5v7h-7.5zm7.5 3l4 -2.5v6l-4 -2.5",
};

/** The attributes of a path. */
type Stroke = Record<"d" | "fill" | "stroke" | "stroke-width" | "class", string>;

export class Overlay {
  readonly element = svg("svg");
  readonly #palette: Palette;
  #shown: (Signs & { pane: Rect })[] = [];

  constructor(palette: Palette) {
    this.#palette = palette;
    Object.assign(this.element.style, { position: "absolute", inset: "0", width: "100%", height: "100%", pointerEvents: "none" });
    setAttributes(this.element, { "aria-hidden": "true", "stroke-linecap": "round", "stroke-linejoin": "round" });
  }

  draw(panes: (Signs & { pane: Rect })[]): void {
    this.#shown = panes;
    for (const [index, element] of childrenOf(this.element, "svg", panes.length).entries()) {
      const { pane, arrows, signs } = panes[index]!;
      const { x, y, width, height } = pane;
      setAttributes(element, { x: `${x}`, y: `${y}`, width: `${width}`, height: `${height}` });
      const strokes = [...this.#arrows(arrows), ...this.#signs(signs)];
      if (index > 0) strokes.push(line("divider", x > 0 ? `M0 0V${height}` : `M0 0H${width}`, this.#palette.css.grid, 4));
      for (const [at, path] of childrenOf(element, "path", strokes.length).entries()) setAttributes(path, strokes[at]!);
    }
  }

  /** What the topmost sign at this point of a pane stands for. */
  pick(pane: number, { x, y }: Point): Picked | null {
    const isHit = (sign: Sign) => Math.hypot(sign.x - x, sign.y - (sign.shape === "pin" ? PIN_HEIGHT : 0) - y) <= REACH[sign.shape];
    return this.#shown[pane]?.signs.findLast((sign) => sign.picks && isHit(sign))?.picks ?? null;
  }

  #arrows(arrows: [Point, Point][]): Stroke[] {
    if (arrows.length === 0) return [];
    const { moved, background } = this.#palette.css;
    const width = arrows.length > 20 ? 1.25 : 2.5;
    const d = arrows.map(([from, to]) => arrow(from, to, 4 * width)).join("");
    return [line("halo", d, background, width + 2), { ...line("arrows", d, moved, width), fill: moved }];
  }

  /** Signs that look alike share a path. */
  #signs(signs: Sign[]): Stroke[] {
    const groups = new Map<string, Sign[]>();
    for (const sign of signs) {
      const name = `${sign.shape} ${sign.tone}`;
      if (!groups.has(name)) groups.set(name, []);
      groups.get(name)?.push(sign);
    }
    const { css, ink } = this.#palette;
    return [...groups].flatMap(([name, group]) => {
      const { shape, tone } = group[0]!;
      const atEach = (path: string) => group.map((sign) => `M${text(sign)}${path}`).join("");
      const [fill, edge, detail] = tone === "plain" ? [css.background, css.grid, ink] : [css[tone], css.background, css.background];
      const body = { ...line(name, atEach(BODIES[shape]), edge, shape === "dot" ? 0.75 : 1.5), fill };
      const glyph = GLYPHS[shape === "pin" ? tone : shape];
      return glyph ? [body, line("glyph", atEach(glyph), detail, shape === "pin" ? 2 : 1.3)] : [body];
    });
  }
}

function arrow(from: Point, to: Point, head: number): string {
  const angle = Math.atan2(from.y - to.y, from.x - to.x);
  const length = distance(from, to);
  const toward = (turn: number, by: number, start: Point) => ({
    x: start.x + by * Math.cos(angle + turn),
    y: start.y + by * Math.sin(angle + turn),
  });
  // It stops short of any marker at its end.
  const tip = toward(0, Math.min(7, length / 5), to);
  const barb = (turn: number) => text(toward(turn, Math.min(head, length / 2), tip));
  return `M${text(from)}${circle(head / 6)}L${text(tip)}M${barb(0.42)}L${text(tip)}L${barb(-0.42)}z`;
}

function line(name: string, d: string, stroke: string, width: number): Stroke {
  return { class: name, d, fill: "none", stroke, "stroke-width": `${width}` };
}

function text({ x, y }: Point): string {
  return `${x.toFixed(1)} ${y.toFixed(1)}`;
}

function svg(tag: "svg" | "path"): SVGElement {
  return document.createElementNS("http://www.w3.org/2000/svg", tag);
}

/** Adds or removes children until there are this many. */
function childrenOf(parent: Element, tag: "svg" | "path", count: number): Element[] {
  while (parent.children.length > count) parent.lastElementChild?.remove();
  while (parent.children.length < count) parent.append(svg(tag));
  return [...parent.children];
}

function setAttributes(element: Element, attributes: Record<string, string>): void {
  for (const [name, value] of Object.entries(attributes)) {
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
}
