// One version of a file, on a stage of its own.

import { type AssetId, type Entity, type Limits, type ListedScene, type SceneOutline, Stage } from "awaken-toolkit";

import type { Selection } from "../view/types.js";
import type { Read } from "./reading.js";

export class Version {
  readonly stage: Stage;
  readonly scenes: ListedScene[];
  readonly assets: Set<AssetId>;
  /** That of the scene on the stage. */
  outline: SceneOutline | null = null;
  readonly #clips = new Map<string, Set<string>>();

  static async open({ name, content, components }: Read, limits: Limits | undefined): Promise<Version | null> {
    return content && new Version(await Stage.open(content, { name, components, limits, scene: null }));
  }

  private constructor(stage: Stage) {
    this.stage = stage;
    this.scenes = stage.scenes();
    this.assets = new Set(stage.assets());
  }

  load({ asset, outline }: ListedScene): void {
    if (asset) this.stage.preview(asset);
    else this.stage.load();
    this.outline = outline;
  }

  clipsOf(skeleton: string): Set<string> {
    const clips = this.#clips.get(skeleton) ?? new Set(this.stage.clips(skeleton));
    this.#clips.set(skeleton, clips);
    return clips;
  }

  /** An Animator that the clip was not made for goes on with its graph. */
  pose(seconds: number, clip: string | null): void {
    const { stage } = this;
    stage.animate(seconds);
    if (clip === null) return;
    for (const { entity, skeleton } of stage.animators) {
      if (this.clipsOf(skeleton).has(clip)) stage.setPose(entity, stage.clipPose(entity, clip, seconds));
    }
  }

  idAt(row: number | null): Entity | null {
    return this.outline?.ids[row ?? -1] ?? null;
  }

  selection(row: number): Selection | null {
    const top = this.idAt(row);
    const matrix = top === null ? undefined : this.stage.worldMatrix(top);
    if (top === null || !matrix || !this.outline) return null;
    const { ids, depths } = this.outline;
    const entities = new Set([top]);
    for (let below = row + 1; depths[below]! > depths[row]!; below++) entities.add(ids[below] ?? top);
    return { entities, matrix };
  }
}
