// The 3D view. It only draws: every matrix, pose and material is the module's.

import type { Entity } from "awaken-toolkit";
import { Box3, type Vector3 } from "three";
import { diagonal, union } from "./boxes.js";
import { onClick } from "./clicks.js";
import { type Shot, fit, shotOfAll, shotOfChanges, shotOfSelection, threeQuarters, through } from "./framing.js";
import { brightnessOf } from "./lighting.js";
import { markingsOf, unmarked } from "./marking.js";
import { KEYS_HELP, Orbit } from "./orbit.js";
import { Overlay } from "./overlay.js";
import { Painter } from "./painter.js";
import { type Colors, Palette, resolveColors } from "./palette.js";
import { type Pane, type Split, panesOf, splitOf } from "./panes.js";
import type { Frame, Picture } from "./picture.js";
import { Screen } from "./screen.js";
import { signsOf } from "./signs.js";
import type { Differences, Mode, Selection } from "./types.js";
import { Version } from "./version.js";

export interface ViewEvents {
  /** A click, on nothing if `entity` is null. With one picture, `version` is 0. */
  onPick(version: 0 | 1, entity: Entity | null): void;
  /** The browser took the graphics card away. If it gives it back, the view draws again by itself. */
  onLost(): void;
  onRestored(): void;
}

export class View {
  readonly #host: HTMLElement;
  readonly #canvas: HTMLCanvasElement;
  readonly #palette = new Palette();
  readonly #overlay = new Overlay(this.#palette);
  readonly #painter: Painter;
  readonly #orbit: Orbit;
  #versions: (Version | null)[] = [];
  /** Around all that any version draws. */
  #bounds = new Box3();
  #mode: Mode = "changes";
  /** What was framed last. It is kept in view when the panes change shape, until a person moves the camera. */
  #framed: { shot: Shot; back: Vector3; aspect: number } | null = null;
  /** `never` until the camera is first placed, and `new` until the pictures are first drawn. */
  #seen: "never" | "new" | "drawn" = "never";
  #isRequested = false;
  #isLost = false;

  /** Fills `host`, under its other children. Null without WebGL. */
  static create(host: HTMLElement, events: ViewEvents): View | null {
    const canvas = document.createElement("canvas");
    const context = canvas.getContext("webgl2", { antialias: true, alpha: false });
    return context && !context.isContextLost() ? new View(host, canvas, context, events) : null;
  }

  private constructor(host: HTMLElement, canvas: HTMLCanvasElement, context: WebGL2RenderingContext, events: ViewEvents) {
    this.#host = host;
    this.#canvas = canvas;
    canvas.tabIndex = 0;
    canvas.setAttribute("role", "application");
    canvas.setAttribute("aria-label", `3D view. ${KEYS_HELP}`);
    Object.assign(canvas.style, { position: "absolute", inset: "0", width: "100%", height: "100%", outlineOffset: "-2px" });
    if (getComputedStyle(host).position === "static") host.style.position = "relative";
    host.prepend(canvas, this.#overlay.element);

    this.#painter = new Painter(canvas, context, this.#palette);
    this.#orbit = new Orbit(canvas, () => this.#request());
    onClick(canvas, (x, y) => this.#pick(x, y, events));
    new ResizeObserver(() => this.#request()).observe(host);
    canvas.addEventListener("webglcontextlost", () => {
      this.#isLost = true;
      // Or three.js would later free the old context's objects in the new one.
      for (const holder of [this.#painter, ...this.#present]) holder.dispose();
      this.#overlay.draw([]);
      events.onLost();
    });
    canvas.addEventListener("webglcontextrestored", () => {
      this.#isLost = false;
      this.#request();
      events.onRestored();
    });
  }

  /** How the view is divided, or null. For style sheets, the host has it as `data-split`. */
  get #split(): Split | null {
    return this.#versions.length === 2 && this.#mode === "split" ? splitOf(this.#host.clientWidth, this.#host.clientHeight) : null;
  }

  /** Shows one picture, or the older and the newer, with nothing selected. The camera stays, unless these are the first. */
  show(pictures: [Picture] | [Picture | null, Picture | null], differences?: Differences): void {
    for (const version of this.#present) version.dispose();
    const markings = pictures.length === 2 && differences ? markingsOf(pictures, differences) : [];
    const { uniforms, maxTextureSide, grid } = this.#painter;
    this.#versions = pictures.map((picture, index) => {
      return picture && new Version(index === 0 ? 0 : 1, picture, markings[index] ?? unmarked(), uniforms, maxTextureSide);
    });

    const versions = this.#present;
    const brightness = Math.max(0, ...versions.map((version) => brightnessOf(version.picture, version.subjectBoxes)));
    for (const version of versions) version.lighting.expose(brightness);
    this.#bounds = union(versions.flatMap((version) => version.boxes.all));
    const subject = this.#subject;
    this.#orbit.scale = diagonal(subject) || 1;
    // The grid is under the subject, so that it never cuts through it.
    grid.height = subject.isEmpty() || Math.abs(subject.min.y) < diagonal(subject) / 100 ? 0 : subject.min.y;

    this.#framed = null;
    if (this.#seen !== "never") this.#seen = "new";
    else if (versions.length > 0) this.frame("all");
    this.#request();
  }

  setMode(mode: Mode): void {
    this.#mode = mode;
    this.#request();
  }

  /** The view keeps the frame's arrays. */
  pose(version: 0 | 1, frame: Frame): void {
    this.#versions[version]?.pose(frame);
    this.#request();
  }

  select(selections: [Selection | null, Selection | null]): void {
    for (const version of this.#present) version.select(selections[version.index]);
    this.#request();
  }

  /** Without a selection the camera stays, and without changes it shows all. */
  frame(what: "all" | "selection" | "changes"): void {
    const versions = this.#present;
    const all = shotOfAll(versions);
    const shot = what === "all" ? all : what === "selection" ? shotOfSelection(versions) : (shotOfChanges(versions) ?? all);
    if (!shot) return;
    // A close-up keeps the side that a person has chosen.
    const back = what !== "all" && this.#seen === "drawn" ? this.#orbit.back : threeQuarters(all.boxes);
    this.#framed = { shot, back, aspect: this.#aspect };
    this.#orbit.goTo(fit(shot, back, this.#aspect), this.#seen === "drawn");
    if (this.#seen === "never") this.#seen = "new";
  }

  /** Goes to a camera of the version that is shown; with both, of the newer if it has one with this id. */
  lookThrough(entity: Entity): void {
    for (const { picture, fixtures } of this.#mode === "before" ? this.#present : this.#present.toReversed()) {
      const [found, fixture] = [picture.cameras.find((camera) => camera.entity === entity), fixtures.get(entity)];
      const viewpoint = found && fixture && through(found.camera, fixture.matrix, this.#subject);
      if (!viewpoint) continue;
      this.#framed = null;
      return this.#orbit.goTo(viewpoint, this.#seen === "drawn");
    }
  }

  /** Any CSS colours. `var()` and `light-dark()` are read now, so call it again when the theme changes. */
  setColors(colors: Colors): void {
    this.#palette.set(resolveColors(colors, this.#canvas));
    this.#request();
  }

  get #present(): Version[] {
    return this.#versions.filter((version) => version !== null);
  }

  get #subject(): Box3 {
    return union(this.#present.flatMap((version) => version.subjectBoxes));
  }

  get #panes(): Pane[] {
    return panesOf(this.#versions, this.#mode, this.#host.clientWidth, this.#host.clientHeight);
  }

  get #aspect(): number {
    const { width, height } = this.#panes[0]!;
    return width > 0 && height > 0 ? width / height : 1;
  }

  #request(): void {
    if (this.#isRequested) return;
    this.#isRequested = true;
    requestAnimationFrame(() => this.#draw());
  }

  #draw(): void {
    const [aspect, split] = [this.#aspect, this.#split];
    const framed = this.#framed;
    if (framed && framed.aspect !== aspect && !this.#orbit.isSteered) {
      framed.aspect = aspect;
      this.#orbit.goTo(fit(framed.shot, framed.back, aspect), this.#orbit.isFlying);
    }
    this.#isRequested = false;
    if (this.#orbit.advance()) this.#request();
    this.#orbit.zoomsToCursor = split === null;
    if (split) this.#host.dataset["split"] = split;
    else delete this.#host.dataset["split"];

    const { clientWidth: width, clientHeight: height } = this.#host;
    if (this.#isLost || width === 0 || height === 0) return;
    const { camera, focus } = this.#orbit;
    const panes = this.#panes;
    this.#orbit.project(aspect, this.#bounds);
    this.#painter.paint(panes, width, height, camera, focus);
    this.#overlay.draw(panes.map((pane) => ({ pane, ...signsOf(pane, new Screen(camera, pane.width, pane.height)) })));
    if (this.#seen === "new") this.#seen = "drawn";
  }

  #pick(x: number, y: number, events: ViewEvents): void {
    const panes = this.#panes;
    const index = panes.findLastIndex((pane) => x >= pane.x && y >= pane.y);
    const pane = panes[index];
    if (!pane || this.#isLost) return;
    const point = { x: x - pane.x, y: y - pane.y };
    const picked = this.#overlay.pick(index, point) ?? this.#painter.pick(pane, this.#orbit.camera, point.x, point.y);
    events.onPick(picked?.version ?? pane.index, picked?.entity ?? null);
  }
}
