// Playing a scene's animation. The worker makes each pose, and the next is asked for only when the last is drawn.

import type { Shown } from "../messages.js";
import { button, dropDown, element } from "../shared.js";
import type { View } from "../view/view.js";
import { showFailure } from "./status.js";
import { ask } from "./worker.js";

/** So that a hidden tab does not come back far into a clip that does not loop. */
const MAX_STEP_SECONDS = 0.25;

export class Playback {
  readonly #view: View;
  readonly #toggle = button("Play", () => this.#play(!this.#isPlaying));
  readonly #chooser = dropDown("Clip", () => {
    this.#seconds = 0;
    this.#play(true);
  });
  readonly root = element("div", "group", this.#toggle, this.#chooser);
  /** Null stands for each Animator's own graph. */
  #clips: (string | null)[] = [];
  #seconds = 0;
  #isPlaying = false;
  #isLooping = false;

  constructor(view: View) {
    this.#view = view;
  }

  /** A comparison starts at rest, where its marks are easiest to read. */
  show(shown: Shown | null, isComparing: boolean): void {
    this.#clips = [...(shown?.hasGraph ? [null] : []), ...(shown?.clips ?? [])];
    this.#chooser.replaceChildren();
    for (const clip of this.#clips) this.#chooser.append(new Option(clip ?? "As the game starts"));
    this.root.hidden = this.#clips.length === 0;
    this.#seconds = 0;
    this.#play(this.#clips.length > 0 && !isComparing && !matchMedia("(prefers-reduced-motion: reduce)").matches);
  }

  #play(isPlaying: boolean): void {
    this.#isPlaying = isPlaying;
    this.#toggle.textContent = isPlaying ? "Pause" : "Play";
    if (isPlaying && !this.#isLooping) void this.#loop();
  }

  async #loop(): Promise<void> {
    this.#isLooping = true;
    try {
      for (let last = await nextFrame(); this.#isPlaying; ) {
        const frames = await ask("pose", this.#seconds, this.#clips[this.#chooser.selectedIndex] ?? null);
        for (const version of [0, 1] as const) if (frames[version] && this.#isPlaying) this.#view.pose(version, frames[version]);
        const now = await nextFrame();
        this.#seconds += Math.min((now - last) / 1000, MAX_STEP_SECONDS);
        last = now;
      }
    } catch (error) {
      this.#play(false);
      showFailure(error);
    }
    this.#isLooping = false;
  }
}

function nextFrame(): Promise<number> {
  return new Promise(requestAnimationFrame);
}
