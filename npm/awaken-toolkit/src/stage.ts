// A scene as a renderer needs it.

import { type Reply, checkKeys, finite, parse, parseStored } from "./boundary.js";
import { AwakenError, usage } from "./error.js";
import { convertInput, needsConverters } from "./formats.js";
import type { AnimatorInfo, AssetId, Bounds, Diagnostic, DrawEntry, ListedScene, StageContents } from "./generated/results.js";
import type { Entity, Quat, Records, SceneEntity, Table, Vec3 } from "./generated/stored.js";
import { SOURCE_KEYS, type Source, type SourceOptions, readSource } from "./given.js";
import { Instance } from "./instance.js";
import type { Exports } from "./loading.js";
import type { CameraView, Draw, Floats, LightSource, Mesh, Pose, Texture } from "./scene.js";
import { type Input, copyInto, sizeOf } from "./source.js";

type Handle = InstanceType<Exports<"edit">["Stage"]>;

type Numbers = ArrayLike<number>;

const MATRIX = 16;

/** One scene at a time of a project or ship file, ready to be posed and drawn. Later edits of a project do not show. */
export class Stage {
  readonly #instance: Instance<"edit">;
  readonly #handle: Handle;
  readonly #meshes = new Map<string, Mesh>();
  readonly #skins = new Map<string, Omit<NonNullable<Draw["skin"]>, "matrices">>();
  #contents: Reply<StageContents>;

  /** Shows a `scene` or prefab of a file of any format: by default the one that it starts with or has open, and for null none. */
  static async open(source: Source, options: SourceOptions & { scene?: string | null | undefined } = {}): Promise<Stage> {
    const show = (input: Input, scene?: string | null) =>
      Instance.run("edit", sizeOf(input), (wasm, instance) => new Stage(instance, new wasm.Stage(copyInto(wasm, input)), scene));
    const input = await readSource(source, checkKeys(options, [...SOURCE_KEYS, "scene"]));
    try {
      if (input.main === undefined) return await show(input, options.scene);
    } catch (error) {
      const isOtherKind = error instanceof AwakenError && error.code === "wrong-kind";
      if (!isOtherKind || !(await needsConverters(source, input))) throw error;
    }
    const { bytes, warnings } = await convertInput(input, "model.awaken", options.scene ?? undefined);
    const stage = await show({ name: input.name, file: bytes, components: input.components, limits: input.limits }, options.scene === null ? null : undefined);
    stage.warnings.unshift(...warnings);
    return stage;
  }

  private constructor(instance: Instance<"edit">, handle: Handle, scene: string | null | undefined) {
    this.#instance = instance;
    this.#handle = handle;
    this.#contents = parse(this.#call((stage) => (scene === null ? stage.clear() : stage.load(scene))));
  }

  /** What is missing or unreadable in the scene that is shown. The stage goes without it. */
  get warnings(): Diagnostic[] {
    return this.#contents.warnings;
  }

  /** The entities that have an Animator. */
  get animators(): readonly AnimatorInfo[] {
    return this.#contents.animators;
  }

  /** Shows another scene or prefab, or else the default one, with every skeleton at rest. */
  load(scene?: string): void {
    this.#contents = parse(this.#call((stage) => stage.load(scene)));
  }

  /** Shows a scene, a prefab, a mesh, or a material on a sphere. For any other asset it does nothing, and returns false. */
  preview(asset: AssetId): boolean {
    const contents = this.#call((stage) => stage.preview(asset));
    if (contents !== undefined) this.#contents = parse(contents);
    return contents !== undefined;
  }

  /** Every scene and prefab of the file, with its tree. */
  scenes(): ListedScene[] {
    return parse(this.#call((stage) => stage.scenes()));
  }

  /** Every asset of the file, scenes and prefabs included, as `table:id`. */
  assets(): AssetId[] {
    return parse(this.#call((stage) => stage.assets()));
  }

  /** A copy of an asset's record, as it is stored. */
  get<T extends Table>(asset: `${T}:${string}`): Records[T] {
    return this.#call((stage) => parseStored((spans) => stage.record(asset, spans)));
  }

  /** A copy of an entity of the scene that is shown, as it is stored. */
  entity(entity: Entity): SceneEntity {
    return this.#call((stage) => parseStored((spans) => stage.entity(entity, spans)));
  }

  /** The ids of the clips that were made for an Animator's skeleton, and of the rig clips, which are for any. */
  clips(skeleton: string): string[] {
    return parse(this.#call((stage) => stage.clips(skeleton)));
  }

  /** The one entity with this name or path. */
  find(path: string): Entity {
    return this.#call((stage) => stage.find(path));
  }

  /** Poses every Animator after `seconds` in its graph's entry state, and returns the problems that are new. */
  animate(seconds: number): Diagnostic[] {
    return parse(this.#call((stage) => stage.animate(finite("seconds", seconds))));
  }

  /** The pose of an Animator `seconds` after entering this state of its graph. */
  statePose(entity: Entity, state: string, seconds: number): Pose {
    return this.#call((stage) => stage.statePose(entity, state, finite("seconds", seconds))) as Pose;
  }

  /** The pose of an Animator after `seconds` of a clip that loops. */
  clipPose(entity: Entity, clip: string, seconds: number): Pose {
    return this.#call((stage) => stage.clipPose(entity, clip, finite("seconds", seconds))) as Pose;
  }

  /** The pose `weight` of the way from one, at 0, to the other, at 1. */
  blend(from: Pose, to: Pose, weight: number): Pose {
    return this.#call((stage) => stage.blend(from, to, finite("weight", weight))) as Pose;
  }

  /** Poses one Animator, with the meshes and attachments that follow it. */
  setPose(entity: Entity, pose: Pose): void {
    this.#call((stage) => stage.setPose(entity, pose));
  }

  /** Gives an entity another Transform, on the stage alone. */
  setTransform(entity: Entity, transform: { position: Vec3 | Numbers; rotation: Quat | Numbers; scale: Vec3 | Numbers }): void {
    this.#call((stage) => {
      const parts = [numbersOf(transform.position, "xyz"), numbersOf(transform.rotation, "xyzw"), numbersOf(transform.scale, "xyz")];
      stage.setTransform(entity, Float64Array.from(parts.flat()));
    });
  }

  /** The draw list as it is posed now: each active entity's mesh. Meshes and materials are the same objects each time. */
  draws(): Draw[] {
    const matrices = this.#call((stage) => stage.drawMatrices()) as Floats;
    const rigs = new Map<number, Floats>();
    return this.#contents.draws.map((entry, index) => {
      const { id: materialId, material, hook: hookMaterial } = this.#contents.materials[entry.material]!;
      const [matrix, mesh] = [matrixAt(matrices, index), this.#mesh(entry, index)];
      return { entity: entry.entity, matrix, mesh, materialId, material, hookMaterial, skin: this.#skin(entry, index, rigs) };
    });
  }

  /** The mesh that an entity draws, skinned on the processor. */
  posedMesh(entity: Entity): Mesh {
    const index = this.#contents.draws.findIndex((entry) => entry.entity === entity);
    const entry = this.#contents.draws[index];
    if (!entry) throw usage(`entity ${entity} draws nothing`, "give the entity of a draw");
    return entry.skin ? this.#copyMesh(entry, index, true) : this.#mesh(entry, index);
  }

  /** The cameras of active entities, for a picture whose width is `aspect` times its height. */
  cameras(aspect: number): CameraView[] {
    if (finite("aspect", aspect) <= 0) throw usage("`aspect` must be above 0");
    const matrices = this.#call((stage) => stage.cameraMatrices(aspect)) as Floats;
    return this.#contents.cameras.map(([entity, camera], index) => {
      const at = (offset: number) => matrixAt(matrices, 3 * index + offset);
      return { entity, camera, matrix: at(0), view: at(1), projection: at(2) };
    });
  }

  /** The lights of active entities. */
  lights(): LightSource[] {
    const matrices = this.#call((stage) => stage.lightMatrices()) as Floats;
    return this.#contents.lights.map(([entity, light], index) => ({ entity, light, matrix: matrixAt(matrices, index) }));
  }

  /** From an entity's space to the world's, with any Joint followed. */
  worldMatrix(entity: Entity): Floats | undefined {
    return this.#call((stage) => stage.worldMatrix(entity)) as Floats | undefined;
  }

  /** The box of an entity with all under it, or else of the scene, as posed. It is null if nothing is drawn. */
  bounds(entity?: Entity): Bounds | null {
    return parse(this.#call((stage) => stage.bounds(entity)));
  }

  /** Decodes a texture that a material names. Keep the result, since each call decodes it again. */
  texture(id: string): Texture {
    return this.#call((stage) => {
      const texture = stage.texture(id);
      const { width, height, role, format, pixels } = texture;
      texture.free();
      return { id, width, height, role, format, pixels } as Texture;
    });
  }

  #call<T>(job: (stage: Handle) => T): T {
    return this.#instance.call(() => job(this.#handle));
  }

  #mesh(entry: DrawEntry, index: number): Mesh {
    const mesh = this.#meshes.get(entry.mesh) ?? this.#copyMesh(entry, index, false);
    this.#meshes.set(entry.mesh, mesh);
    return mesh;
  }

  #copyMesh(entry: DrawEntry, index: number, isPosed: boolean): Mesh {
    return this.#call((stage) => {
      const mesh = stage.mesh(index, isPosed);
      const { positions, normals, uvs, colors, indices } = mesh;
      mesh.free();
      return { id: entry.mesh, positions, normals, uvs, colors, indices } as Mesh;
    });
  }

  /** `rigs` has the matrices of this frame so far, which the draws of one skeleton share. */
  #skin(entry: DrawEntry, index: number, rigs: Map<number, Floats>): Draw["skin"] {
    if (!entry.skin) return null;
    const [id, rig] = entry.skin;
    let arrays = this.#skins.get(id);
    if (!arrays) {
      const skin = this.#call((stage) => stage.skin(index));
      arrays = { id, joints: skin.joints.slice(), weights: skin.weights.slice() };
      skin.free();
      this.#skins.set(id, arrays);
    }
    const matrices = rigs.get(rig) ?? (this.#call((stage) => stage.skinMatrices(rig)) as Floats);
    rigs.set(rig, matrices);
    return { ...arrays, matrices };
  }
}

function matrixAt(matrices: Floats, index: number): Floats {
  return matrices.subarray(index * MATRIX, (index + 1) * MATRIX);
}

/** An axis that is not there becomes NaN, which the module refuses. */
function numbersOf(vector: Vec3 | Quat | Numbers, axes: string): number[] {
  return Array.from(axes, (axis, index) => Reflect.get(vector, "length" in vector ? index : axis) as number);
}
