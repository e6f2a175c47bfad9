// The middle of the page: the 3D view or a flat picture, with its controls, captions and legend.

import type { Entity } from "awaken-toolkit";

import type { Both, Shown, VersionIndex } from "../messages.js";
import { button, dropDown, element } from "../shared.js";
import { MARKS, type Mode, type Selection } from "../view/types.js";
import { View } from "../view/view.js";
import { name, part, sign } from "./parts.js";
import { Playback } from "./playback.js";
import type { Sides } from "./sides.js";

const NO_WEBGL = "This browser gives no WebGL, so the scene is not drawn. The lists and fields work without it.";

export class Viewport {
  readonly #view: View | null;
  readonly #playback: Playback | null;
  readonly #flat = element("div", "flat");
  readonly #captions = element("div", "captions");
  readonly #legend = element("div", "legend");
  readonly #modes = Object.assign(element("div", "group segments"), { role: "group", ariaLabel: "What to draw" });
  readonly #frameSelection = button("Frame selection", () => this.frame("selection"));
  readonly #cameras = dropDown("Look through a camera", () => this.#lookThrough());
  #shown: Shown | null = null;
  #sides: Sides | null = null;
  /** The person's choice for scenes. An asset is always shown side by side. */
  #mode: Mode = "changes";

  constructor(onPick: (version: VersionIndex, entity: Entity | null) => void) {
    const host = part("viewport");
    const onLost = () => this.#cover(element("p", "quiet", "The browser took the graphics card away. Load the page again if it does not come back."));
    this.#view = View.create(host, { onPick, onLost, onRestored: () => this.#flat.toggleAttribute("hidden", this.#shown !== null) });
    this.#playback = this.#view && new Playback(this.#view);
    host.append(this.#flat, this.#captions, element("div", "footer", this.#legend, this.#playback?.root ?? ""));
    const canvas = host.querySelector("canvas");
    canvas?.addEventListener("dblclick", () => this.frame("selection"));
    canvas?.addEventListener("keydown", (event) => event.key === "f" && !event.ctrlKey && !event.metaKey && this.frame("selection"));
    const framing = element("div", "group", button("Frame all", () => this.frame("all")), this.#frameSelection, this.#cameras);
    part("toolbar").append(this.#modes, framing);
    part("toolbar").hidden = !this.#view;
  }

  get canDraw(): boolean {
    return this.#view !== null;
  }

  /** Null for one file. */
  setSides(sides: Sides | null, mode: Mode): void {
    if (this.#sides?.short[0] !== sides?.short[0]) this.#mode = mode;
    this.#sides = sides;
    const labels: Record<Mode, string> = { changes: "Changes", split: "Side by side", before: sides?.short[0] ?? "", after: sides?.short[1] ?? "" };
    this.#legend.replaceChildren(...MARKS.map((mark) => element("span", mark, sign(mark, false), sides?.marks[mark] ?? "")));
    this.#modes.replaceChildren();
    for (const [value, label] of Object.entries(labels) as [Mode, string][]) {
      const choose = () => {
        this.#mode = value;
        this.#update();
      };
      this.#modes.append(Object.assign(button(label, choose), { value }));
    }
  }

  show(shown: Shown): void {
    if (!this.#view) return this.showNote(NO_WEBGL);
    const [old, next] = shown.pictures;
    this.#shown = shown;
    this.#flat.hidden = true;
    // A sound would play on.
    this.#flat.replaceChildren();
    this.#view.show(this.#sides || !old ? [old, next] : [old], shown.differences ?? undefined);
    this.#cameras.replaceChildren(new Option("Camera…"));
    for (const { name } of shown.cameras) this.#cameras.append(new Option(name || "(no name)"));
    this.#playback?.show(shown, this.#sides !== null);
    this.select([null, null]);
    this.#update();
  }

  /** In place of the 3D view: something of each version. */
  showFlat(contents: Both<HTMLElement>): void {
    const panes = contents.slice(0, this.#sides ? 2 : 1).map((content) => content ?? element("p", "quiet", "This version does not have it."));
    this.#leave3d(...panes);
  }

  showNote(note: string): void {
    this.#leave3d(element("p", "quiet", note));
  }

  select(selections: Both<Selection>): void {
    this.#view?.select(selections);
    this.#frameSelection.disabled = !selections.some(Boolean);
  }

  frame(what: "all" | "selection" | "changes"): void {
    if (this.#shown) this.#view?.frame(what);
  }

  followTheme(): void {
    const marks = { added: "var(--added)", removed: "var(--removed)", moved: "var(--moved)", changed: "var(--changed)" };
    this.#view?.setColors({ ...marks, background: "var(--scene)", grid: "var(--edge)", selection: "var(--accent)" });
  }

  #leave3d(...panes: HTMLElement[]): void {
    this.#shown = null;
    this.#playback?.show(null, false);
    this.#cover(...panes);
    this.#update();
  }

  #cover(...panes: HTMLElement[]): void {
    this.#flat.replaceChildren(...panes.map((pane) => element("div", "", pane)));
    this.#flat.hidden = false;
  }

  #lookThrough(): void {
    const camera = this.#shown?.cameras[this.#cameras.selectedIndex - 1];
    if (camera) this.#view?.lookThrough(camera.entity);
  }

  #update(): void {
    const isScene = Boolean(this.#shown?.differences);
    const mode = isScene ? this.#mode : "split";
    this.#view?.setMode(mode);
    this.#modes.hidden = !isScene;
    for (const choice of this.#modes.querySelectorAll("button")) choice.ariaPressed = String(choice.value === mode);
    this.#cameras.hidden = !this.#shown?.cameras.length;
    this.#legend.hidden = !this.#shown?.differences?.marks.some((marks) => marks.size > 0);
    part("toolbar").inert = !this.#shown;

    const [old = "", next = ""] = this.#sides && (this.#shown || this.#flat.childElementCount === 2) ? this.#sides.long : [];
    const captions = { changes: [], split: [old, next], before: [old], after: [next] }[mode].filter(Boolean);
    this.#captions.replaceChildren(...captions.map((caption) => element("div", "", name(caption, "clipped"))));
  }
}
