// One picture on the graphics card, with its pose, marks and selection.

import type { Entity } from "awaken-toolkit";
import { Box3, type Camera, type IUniform, Matrix4, Mesh, Scene, Sphere, type Vector3, type WebGLRenderer } from "three";
import { type Batch, MAX_EXACT_TRIANGLES, batchesOf, trianglesOf } from "./batches.js";
import { DrawBoxes, diagonal, originBox } from "./boxes.js";
import { Lighting } from "./lighting.js";
import { type Marking, drawsByEntity } from "./marking.js";
import { Materials, type Pass } from "./materials.js";
import { type Frame, MATRIX, type Picture, matrixAt } from "./picture.js";
import { subjectOf } from "./subject.js";
import { Tables } from "./tables.js";
import type { Selection } from "./types.js";

interface Call extends Batch {
  mesh: Mesh;
  hasSelected: boolean;
  box: Box3;
  /** The diagonal of its largest draw. */
  largest: number;
}

/** Which calls a pass makes. */
const IS_IN: Record<Pass, (call: Call) => boolean> = {
  lit: () => true,
  ids: () => true,
  shadow: (call) => call.castsShadow,
  ghosts: (call) => call.isGhost,
  ghost_ids: (call) => call.isGhost,
  ghost_mask: (call) => call.isGhost,
  mark_mask: (call) => call.isMarked,
  selection_mask: (call) => call.hasSelected,
};

/** A light or a camera. */
export interface Fixture {
  entity: Entity;
  kind: "light" | "camera";
  matrix: Float32Array;
}

const scratch = new Matrix4();

export class Version {
  readonly boxes: DrawBoxes;
  /** The draws that are no backdrop. */
  readonly subject: Set<number>;
  readonly lighting: Lighting;
  readonly #drawOf: Map<Entity, number>;
  readonly #scene = new Scene();
  readonly #tables: Tables;
  readonly #materials: Materials;
  #calls: Call[] = [];
  #frame: Frame;
  #fixtures = new Map<Entity, Fixture>();
  #selection: Selection | null = null;
  #selected = new Set<number>();

  constructor(
    readonly index: 0 | 1,
    readonly picture: Picture,
    readonly marking: Marking,
    uniforms: Record<string, IUniform>,
    maxTextureSide: number,
  ) {
    this.#frame = picture.frame;
    this.#drawOf = drawsByEntity(picture);
    this.boxes = new DrawBoxes(picture);
    this.subject = new Set(subjectOf(this.boxes.all));
    this.#tables = new Tables(picture, marking);
    this.#materials = new Materials(picture, { ...uniforms, ...this.#tables.uniforms, version: { value: index } }, maxTextureSide);
    const hasShadow = trianglesOf(picture, this.boxes.all.keys()) <= MAX_EXACT_TRIANGLES;
    this.lighting = new Lighting(picture, this.boxes.around(this.subject), hasShadow);
    this.#scene.add(this.lighting.group);
    this.#placeFixtures();
    this.#batch();
  }

  get fixtures(): ReadonlyMap<Entity, Fixture> {
    return this.#fixtures;
  }

  get selection(): Selection | null {
    return this.#selection;
  }

  get subjectBoxes(): Box3[] {
    return Array.from(this.subject, (draw) => this.boxes.all[draw]!);
  }

  /** The draws of the selection. */
  get selected(): ReadonlySet<number> {
    return this.#selected;
  }

  /** Boxes that closely cover these draws, as posed. */
  outline(draws: Iterable<number>): Box3[] {
    return this.boxes.outline([...draws], this.#frame);
  }

  draws(entity: Entity): boolean {
    return this.#drawOf.has(entity);
  }

  /** The box of what an entity draws itself, or else its origin if that is known. */
  boxOf(entity: Entity): Box3 | undefined {
    const draw = this.#drawOf.get(entity);
    if (draw !== undefined) return this.boxes.all[draw];
    const matrix = this.#fixtures.get(entity)?.matrix ?? this.picture.placed.get(entity);
    return matrix && originBox(matrix);
  }

  /** A frame of another scene, which was under way when this one was shown, is ignored. */
  pose(frame: Frame): void {
    const old = this.#frame;
    if ((["draws", "joints", "lights", "cameras"] as const).some((list) => frame[list].length !== old[list].length)) return;
    this.#frame = frame;
    this.#tables.pose(frame);
    this.lighting.pose(frame.lights);
    this.#placeFixtures();

    let isFlipped = false;
    for (const call of this.#calls) {
      const moved = call.draws.filter((draw) => call.variant.isSkinned || differs(old.draws, frame.draws, draw));
      for (const draw of moved) {
        this.boxes.update(draw, frame);
        isFlipped ||= this.#isMirrored(draw) !== call.isMirrored;
      }
      if (moved.length > 0) this.#bound(call);
    }
    if (isFlipped) this.#batch();
  }

  select(selection: Selection | null): void {
    this.#selection = selection;
    this.#selected = new Set();
    for (const entity of selection?.entities ?? []) {
      const draw = this.#drawOf.get(entity);
      if (draw !== undefined) this.#selected.add(draw);
    }
    this.#tables.select(this.#selected);
    for (const call of this.#calls) call.hasSelected = call.draws.some((draw) => this.#selected.has(draw));
  }

  /** `zoom` is the pixels for each unit of length, at a distance of 1 from the `eye`. */
  chooseLevels(eye: Vector3, zoom: number): void {
    for (const { geometry, levels, box, largest } of this.#calls) {
      const pixels = (zoom * largest) / box.distanceToPoint(eye);
      const level = levels.find(({ maxPixels }) => pixels <= maxPixels) ?? levels.at(-1);
      if (level) geometry.setDrawRange(level.start, level.count);
    }
  }

  has(pass: Pass): boolean {
    return this.#calls.some(IS_IN[pass]);
  }

  render(renderer: WebGLRenderer, camera: Camera, pass: Pass): void {
    for (const call of this.#calls) {
      call.mesh.visible = IS_IN[pass](call);
      if (call.mesh.visible) call.mesh.material = this.#materials.get(call.variant, pass);
    }
    renderer.render(this.#scene, camera);
  }

  /** Frees all that is on the graphics card. Drawing puts it there again. */
  dispose(): void {
    for (const { geometry } of this.#calls) geometry.dispose();
    this.#materials.dispose();
    this.#tables.dispose();
    this.lighting.dispose();
  }

  #batch(): void {
    for (const { mesh } of this.#calls) mesh.removeFromParent().geometry.dispose();
    const batches = batchesOf(this.picture, this.boxes.all, (draw) => ({
      variant: this.#materials.variantOf(draw),
      isMirrored: this.#isMirrored(draw),
      isMarked: this.marking.draws.has(draw),
      isGhost: this.marking.ghosts.has(draw),
      // A sky would shade everything.
      castsShadow: this.subject.has(draw),
    }));
    this.#calls = batches.map((batch) => {
      const mesh = new Mesh(batch.geometry, this.#materials.get(batch.variant, "lit"));
      mesh.matrixAutoUpdate = false;
      mesh.receiveShadow = true;
      mesh.castShadow = batch.castsShadow;
      mesh.customDepthMaterial = this.#materials.get(batch.variant, "shadow");
      this.#scene.add(mesh);
      return { ...batch, mesh, hasSelected: batch.draws.some((draw) => this.#selected.has(draw)), box: new Box3(), largest: 0 };
    });
    for (const call of this.#calls) this.#bound(call);
  }

  /** The meshes stay at the origin, so their spheres are in the world. */
  #bound(call: Call): void {
    call.box = this.boxes.around(call.draws);
    call.largest = call.draws.reduce((largest, draw) => Math.max(largest, diagonal(this.boxes.all[draw]!)), 0);
    call.geometry.boundingSphere = call.box.getBoundingSphere(new Sphere());
  }

  #isMirrored(draw: number): boolean {
    return scratch.fromArray(this.#frame.draws, draw * MATRIX).determinant() < 0;
  }

  #placeFixtures(): void {
    for (const kind of ["light", "camera"] as const) {
      for (const [index, { entity }] of this.picture[`${kind}s`].entries()) {
        this.#fixtures.set(entity, { entity, kind, matrix: matrixAt(this.#frame[`${kind}s`], index) });
      }
    }
  }
}

function differs(a: Float32Array, b: Float32Array, index: number): boolean {
  for (let at = index * MATRIX; at < (index + 1) * MATRIX; at++) {
    if (a[at] !== b[at]) return true;
  }
  return false;
}
