// The theme's colours, for shaders and for the overlay.

import { Vector3 } from "three";
import { MARKS, type Mark } from "./types.js";

export type Colors = Record<Mark | "background" | "grid" | "selection", string>;

const DEFAULTS: Colors = {
  added: "#1a9c4a",
  removed: "#e0383e",
  moved: "#2478e5",
  changed: "#d98a00",
  background: "#eef0f3",
  grid: "#b9bfc9",
  selection: "#a23be8",
};

/** The colours as they are at an element, with any `var()` or `light-dark()` worked out. */
export function resolveColors(colors: Colors, element: HTMLElement): Colors {
  const resolved = { ...colors };
  for (const name of Object.keys(DEFAULTS) as (keyof Colors)[]) {
    element.style.color = colors[name];
    resolved[name] = getComputedStyle(element).color || colors[name];
    element.style.color = "";
  }
  return resolved;
}

/** Its vectors are sRGB, and are changed in place, so a uniform can hold them. */
export class Palette {
  readonly marks = MARKS.map(() => new Vector3());
  readonly background = new Vector3();
  readonly grid = new Vector3();
  readonly selection = new Vector3();
  css = DEFAULTS;

  constructor() {
    this.set(DEFAULTS);
  }

  set(colors: Colors): void {
    this.css = colors;
    // Painting a pixel reads every notation that the browser knows.
    const context = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
    if (!context) return;
    const read = (color: string, into: Vector3) => {
      for (const layer of [colors.background, color]) {
        context.fillStyle = layer;
        context.fillRect(0, 0, 1, 1);
      }
      into.fromArray(context.getImageData(0, 0, 1, 1).data).divideScalar(255);
    };
    for (const [index, mark] of MARKS.entries()) read(colors[mark], this.marks[index]!);
    for (const name of ["background", "grid", "selection"] as const) read(colors[name], this[name]);
  }

  /** A colour that stands out from the background. */
  get ink(): string {
    return this.background.y > 0.5 ? "#39404b" : "#dde2ea";
  }
}
