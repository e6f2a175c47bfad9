// Draws panes with WebGL, and tells what is at a point of one.

import type { Entity } from "awaken-toolkit";
import { Color, type IUniform, NeutralToneMapping, type PerspectiveCamera, SRGBColorSpace, type Sphere } from "three";
import { WebGLRenderTarget, WebGLRenderer } from "three";
import { Grid } from "./grid.js";
import type { Pass } from "./materials.js";
import { Outline, type OutlineStyle } from "./outline.js";
import type { Palette } from "./palette.js";
import { type Pane, versionsIn } from "./panes.js";
import { zoomOf } from "./screen.js";
import type { Version } from "./version.js";

const MAX_PIXEL_RATIO = 2;
const SELECTION_TINT = 0.14;
/** A click finds what is up to this many pixels away, so that thin things can be picked. */
const PICK_REACH = 3;
const PICK_SIDE = 2 * PICK_REACH + 1;

export interface Picked {
  version: 0 | 1;
  entity: Entity;
}

export class Painter {
  readonly grid: Grid;
  /** What the materials of every version share. */
  readonly uniforms: Record<string, IUniform>;
  readonly #renderer: WebGLRenderer;
  readonly #palette: Palette;
  readonly #outline = new Outline();
  readonly #ids = new WebGLRenderTarget(PICK_SIDE, PICK_SIDE);
  readonly #painted = { value: 0 };
  #size = "";

  constructor(canvas: HTMLCanvasElement, context: WebGL2RenderingContext, palette: Palette) {
    this.#renderer = new WebGLRenderer({ canvas, context });
    this.#renderer.autoClear = false;
    this.#renderer.toneMapping = NeutralToneMapping;
    this.#renderer.shadowMap.enabled = true;
    this.#palette = palette;
    this.grid = new Grid(palette);
    this.uniforms = { markColors: { value: palette.marks }, background: { value: palette.background }, painted: this.#painted };
  }

  get maxTextureSide(): number {
    return this.#renderer.capabilities.maxTextureSize;
  }

  /** `focus` is around what the camera looks at. */
  paint(panes: Pane[], width: number, height: number, camera: PerspectiveCamera, focus: Sphere): void {
    const renderer = this.#renderer;
    this.#resize(width, height);
    const { x, y, z } = this.#palette.background;
    renderer.setClearColor(new Color().setRGB(x, y, z, SRGBColorSpace), 1);
    renderer.clear();

    for (const pane of panes) {
      renderer.setViewport(pane.x, height - pane.y - pane.height, pane.width, pane.height);
      // Side by side, a selection is there to be compared, so it keeps its colours.
      this.#paintPane(pane, camera, focus, panes.length > 1 ? 0 : SELECTION_TINT);
    }
  }

  /** Draws each entity in a colour that is its number, around one point of the pane, so the pose and cut-outs count. */
  pick(pane: Pane, camera: PerspectiveCamera, x: number, y: number): Picked | null {
    const renderer = this.#renderer;
    const narrow = camera.clone();
    narrow.setViewOffset(pane.width, pane.height, x - PICK_SIDE / 2, y - PICK_SIDE / 2, PICK_SIDE, PICK_SIDE);
    renderer.setRenderTarget(this.#ids);
    renderer.setClearColor(0, 0);
    renderer.clear();
    pane.solid?.render(renderer, narrow, "ids");
    pane.ghosts?.render(renderer, narrow, "ghost_ids");
    const pixels = new Uint8Array(PICK_SIDE * PICK_SIDE * 4);
    renderer.readRenderTargetPixels(this.#ids, 0, 0, PICK_SIDE, PICK_SIDE, pixels);
    renderer.setRenderTarget(null);

    let [nearest, picked]: [number, Picked | null] = [Infinity, null];
    for (let pixel = 0; pixel < PICK_SIDE * PICK_SIDE; pixel++) {
      const [low = 0, middle = 0, high = 0, owner = 0] = pixels.subarray(pixel * 4);
      const version = versionsIn(pane).find(({ index }) => index === owner - 1);
      const entity = version?.picture.draws.entity[low | (middle << 8) | (high << 16)];
      const distance = Math.hypot((pixel % PICK_SIDE) - PICK_REACH, Math.floor(pixel / PICK_SIDE) - PICK_REACH);
      if (version && entity !== undefined && distance < nearest) [nearest, picked] = [distance, { version: version.index, entity }];
    }
    return picked;
  }

  /** For a lost context. Painting makes the targets again. */
  dispose(): void {
    this.#outline.dispose();
    this.#ids.dispose();
  }

  #paintPane(pane: Pane, camera: PerspectiveCamera, focus: Sphere, selectionTint: number): void {
    const { solid, ghosts, marks } = pane;
    this.#painted.value = marks === "paint" ? 1 : 0;
    this.grid.render(this.#renderer, camera, focus.center);
    solid?.lighting.aim(focus);
    for (const version of versionsIn(pane)) version.chooseLevels(camera.position, zoomOf(camera, pane.height));
    solid?.render(this.#renderer, camera, "lit");
    ghosts?.render(this.#renderer, camera, "ghosts");

    const outline = (style: OutlineStyle, solidPass: Pass, ghostPass: Pass) => {
      const passes: [Version | null, Pass][] = [[solid, solidPass], [ghosts, ghostPass]];
      const needed = passes.filter(([version, pass]) => version?.has(pass));
      if (needed.length === 0) return;
      this.#outline.render(this.#renderer, pane, style, () => {
        for (const [version, pass] of needed) version?.render(this.#renderer, camera, pass);
      });
    };
    if (marks !== "none") outline({ colors: this.#palette.marks, width: marks === "paint" ? 1.5 : 2, fill: 0 }, "mark_mask", "ghost_mask");
    const { selection } = this.#palette;
    outline({ colors: [selection, selection, selection, selection], width: 3, fill: selectionTint }, "selection_mask", "selection_mask");
  }

  #resize(width: number, height: number): void {
    const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
    const size = `${width} ${height} ${ratio}`;
    if (size !== this.#size) this.#renderer.setDrawingBufferSize(width, height, ratio);
    this.#size = size;
  }
}
