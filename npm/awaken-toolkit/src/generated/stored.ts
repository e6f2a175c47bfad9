// Generated from the Rust definitions. Do not edit; after changing those, run
// AWAKEN_UPDATE_TYPES=1 cargo test --workspace --all-features the_committed_types

/** What a material's alpha means. */
export type AlphaMode = "opaque" | "mask" | "blend" | (string & {});

/** A state machine that picks clips. */
export interface AnimGraph {
  /** Repeats its key in the table; `insert` and `rename` keep the two equal. */
  id?: string;
  /** The display name, which need not be unique. */
  name?: string;
  /** The name of the state to start in; empty for the first. */
  entry?: string;
  /** The values that conditions test. */
  params?: StoredJson;
  /** Each plays one clip. Their names must be unique. */
  states: Array<AnimState>;
  /** When to leave one state for another. */
  transitions?: Array<AnimTransition>;
  [key: string]: unknown;
}

/** One state of an `AnimGraph`. */
export interface AnimState {
  /** The name that transitions use. */
  name?: string;
  /** The clip that it plays. */
  clip?: string | null;
  /**
   * Whether the clip repeats.
   * @default true
   */
  loop?: boolean;
  /**
   * A factor on the clip's time. A negative one plays from the end.
   * @default 1
   */
  speed?: number;
  [key: string]: unknown;
}

/** A change from one state of an `AnimGraph` to another. */
export interface AnimTransition {
  /** The state that it leaves. */
  from?: string;
  /** The state that it enters. */
  to?: string;
  /**
   * How long the blend takes, in seconds.
   * @default 0
   */
  duration?: number;
  /** What must hold for it to be taken. */
  conditions?: Array<StoredJson>;
  [key: string]: unknown;
}

/** Moves a skeleton. */
export interface Animator {
  /** The state machine that picks clips. */
  graph?: string | null;
  /** The id of the skeleton whose joints the clips move. */
  skeleton?: string | null;
  [key: string]: unknown;
}

/** One image of the `AppSettings`. */
export interface AppImage {
  /** The file's media type. */
  mime?: string;
  /** The imported file. */
  data?: Uint8Array;
  [key: string]: unknown;
}

/** How the game presents itself. */
export interface AppSettings {
  /** The game's title. */
  title?: string;
  /** Icons and splash screens, by purpose. */
  images?: { [key: string]: AppImage };
  [key: string]: unknown;
}

/** Plays a sound. */
export interface AudioSource {
  /** The id of the sound to play. */
  sound?: string | null;
  /**
   * Whether it repeats.
   * @default false
   */
  loop?: boolean;
  [key: string]: unknown;
}

/** How particles mix with what is behind them. */
export type Blend = "alpha" | "additive" | (string & {});

/** Particles emitted all at once. */
export interface Burst {
  /** When, in seconds from the start; 0 or more. */
  time: number;
  /** How many; a whole number, 0 or more. */
  count: number;
  [key: string]: unknown;
}

/** Looks along -Z. */
export interface Camera {
  /**
   * The vertical field of view, in degrees.
   * @default 60
   */
  fovDeg?: number;
  /**
   * The nearest distance drawn.
   * @default 0.1
   */
  near?: number;
  /**
   * The farthest distance drawn.
   * @default 1000
   */
  far?: number;
  /** The full height of an orthographic view; absent for perspective. */
  orthoHeight?: number | null;
  /** The entity that the game keeps in view. How is the app's choice: nothing here moves the camera. */
  follow?: Entity | null;
  [key: string]: unknown;
}

/** The property that a `Channel` animates. */
export type ChannelPath = "position" | "rotation" | "scale" | (string & {});

/** Makes an entity solid, or a trigger. */
export interface Collider {
  /** The volumes that together make up the collider. */
  shapes?: Array<ColliderShape>;
  [key: string]: unknown;
}

/** One mesh of a mesh shape. */
export interface ColliderPart {
  /** The id of the mesh whose triangles collide. */
  mesh?: string | null;
  /**
   * Whether it collides at all.
   * @default true
   */
  enabled?: boolean;
  /**
   * Whether it reports contact instead of blocking.
   * @default false
   */
  trigger?: boolean;
  [key: string]: unknown;
}

/** One shape of a `Collider`. */
export interface ColliderShape {
  /**
   * Decides which of the other fields count.
   * @default "box"
   */
  shape?: ShapeKind;
  /**
   * Of a sphere or capsule.
   * @default 0.5
   */
  radius?: number;
  /**
   * Half the extents of a box. We take `y` to be half a capsule's height, with its ends.
   * @default {"x":0.5,"y":0.5,"z":0.5}
   */
  size?: StoredVec3;
  /**
   * Its offset from the entity.
   * @default {"x":0,"y":0,"z":0}
   */
  center?: StoredVec3;
  /**
   * Whether it reports contact instead of blocking.
   * @default false
   */
  trigger?: boolean;
  /** The meshes of a mesh shape. */
  parts?: Array<ColliderPart>;
  [key: string]: unknown;
}

/** A linear colour, stored as `[r, g, b, a]`. */
export type Color = [number, number, number, number];

/** A `Camera` with every default filled in. */
export interface CompleteCamera {
  /** The vertical field of view, in degrees. */
  fovDeg: number;
  /** The nearest distance drawn. */
  near: number;
  /** The farthest distance drawn. */
  far: number;
  /** The full height of an orthographic view; `null` for perspective. */
  orthoHeight: number | null;
  /** The entity that the game keeps in view. How is the app's choice: nothing here moves the camera. */
  follow: Entity | null;
  [key: string]: unknown;
}

/** A `HookMaterial` with every default filled in. */
export interface CompleteHookMaterial {
  /** Repeats its key in the table; `insert` and `rename` keep the two equal. */
  id: string;
  /** The display name, which need not be unique. */
  name: string;
  /** WGSL, by the name of the hook. */
  hooks: { [key: string]: string };
  /** What the hooks are given. */
  params: StoredJson;
  [key: string]: unknown;
}

/** A `Light` with every default filled in. */
export interface CompleteLight {
  /** Decides whether the range and the angles count. */
  type: LightKind;
  /** Linear, and multiplied by the intensity. */
  color: Color;
  /** Its strength, in glTF's units: lux for a directional light, and candela for the others. */
  intensity: number;
  /** How far it reaches, in metres; `null` for no end. */
  range: number | null;
  /** A spot's angle from its axis at which it starts to fade, in degrees. */
  innerDeg: number;
  /** A spot's angle from its axis at which it ends, in degrees. */
  outerDeg: number;
  /** Whether it casts shadows. */
  castShadows: boolean;
  [key: string]: unknown;
}

/** A `Material` with every default filled in. */
export interface CompleteMaterial {
  /** The display name, which need not be unique. */
  name: string;
  /** The linear base colour, which `albedo` and the vertex colours multiply. */
  color: Color;
  /** From 0, a mirror, to 1. */
  roughness: number;
  /** From 0 to 1. */
  metalness: number;
  /** The light that it gives off, which `emissiveMap` multiplies. */
  emissive: Color;
  /** What alpha means. */
  alphaMode: AlphaMode;
  /** Under a mask, the alpha below which nothing is drawn. */
  alphaCutoff: number;
  /** Whether back faces are drawn. */
  doubleSided: boolean;
  /** The texture of the base colour, in sRGB. */
  albedo: string;
  /** The linear texture of normals in tangent space; empty for none. */
  normal: string;
  /** Roughness in green and metalness in blue, both linear. */
  metalRough: string;
  /** Ambient occlusion, linear and in red. */
  occlusion: string;
  /** The texture of the light given off, in sRGB. */
  emissiveMap: string;
  [key: string]: unknown;
}

/** An entity's components, by name. Add your own to this interface with `declare module`. */
export interface Components {
  Transform?: Transform;
  MeshRenderer?: MeshRenderer;
  Collider?: Collider;
  Script?: Script;
  ParticleEmitter?: ParticleEmitter;
  Animator?: Animator;
  Joint?: Joint;
  Light?: Light;
  Camera?: Camera;
  AudioSource?: AudioSource;
  UINode?: UINode;
  Terrain?: Terrain;
  [key: string]: unknown;
}

/** A WGSL compute shader. */
export interface ComputeShader {
  /** The display name, which need not be unique. */
  name?: string;
  /** Its exact text. */
  source: string;
  [key: string]: unknown;
}

/** A number over a particle's life. The default is 1 throughout. */
export interface Curve {
  /** At least one, in order of `t`. */
  keys: Array<CurveKey>;
  [key: string]: unknown;
}

/** One value of a `Curve`. */
export interface CurveKey {
  /** How far through the life, from 0 to 1. */
  t: number;
  /** The value; 0 or more. */
  v: number;
  [key: string]: unknown;
}

/** Where particles start, and which way they go. */
export interface EmitterShape {
  /** Decides which of the other fields it needs. */
  kind: EmitterShapeKind;
  /** A cone's angle in degrees, from 0 to 180. A cone needs it. */
  angleDeg?: number | null;
  /** In metres; 0 or more. A sphere and a cone need it. */
  radius?: number | null;
  /** The extents along x, y and z; each 0 or more. A box needs it. */
  size?: [number, number, number] | null;
  [key: string]: unknown;
}

/** The form of an `EmitterShape`. */
export type EmitterShapeKind = "point" | "sphere" | "box" | "cone" | (string & {});

/** Names an entity: in a `Scene` it is the saved id. */
export type Entity = number;

/** One face of a font, stored as the file that was imported. */
export interface Font {
  /** The display name, which need not be unique. */
  name?: string;
  /** The family, as CSS names it. */
  family?: string;
  /**
   * From 1 to 1000; 400 is regular.
   * @default 400
   */
  weight?: number;
  /**
   * "normal" or "italic".
   * @default "normal"
   */
  style?: string;
  /**
   * Whether the one file covers a range of weights.
   * @default false
   */
  variable?: boolean;
  /** The terms under which it may be shipped, as text. */
  license?: string;
  /** The imported file. */
  data: Uint8Array;
  [key: string]: unknown;
}

/** A colour over a particle's life. The default is white fading to clear. */
export interface Gradient {
  /** At least one, in order of `t`. */
  stops: Array<GradientStop>;
  [key: string]: unknown;
}

/** One colour of a `Gradient`. */
export interface GradientStop {
  /** How far through the life, from 0 to 1. */
  t: number;
  /** Red, green and blue are 0 or more, and may pass 1; alpha is from 0 to 1. */
  color: StoredColor;
  [key: string]: unknown;
}

/** A material made of WGSL snippets; the table `shaders` holds these. */
export interface HookMaterial {
  /** Repeats its key in the table; `insert` and `rename` keep the two equal. */
  id?: string;
  /** The display name, which need not be unique. */
  name?: string;
  /** WGSL, by the name of the hook. */
  hooks: { [key: string]: string };
  /** What the hooks are given. */
  params?: StoredJson;
  [key: string]: unknown;
}

/** What happens between the keys of a `Channel`. */
export type Interpolation = "linear" | "step" | "cubic" | (string & {});

/** Makes the entity's Transform relative to a joint, as a helmet's is to the head. */
export interface Joint {
  /** The id of the skeleton that has the joint. */
  skeleton?: string | null;
  /**
   * The joint's index in it.
   * @default 0
   */
  joint?: number;
  [key: string]: unknown;
}

/** Any JSON value. */
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** What a script is written in. */
export type Language = "typescript" | "assemblyscript" | "c" | (string & {});

/** Shines along -Z. */
export interface Light {
  /**
   * Decides whether the range and the angles count.
   * @default "directional"
   */
  type?: LightKind;
  /**
   * Linear, and multiplied by the intensity.
   * @default [1,1,1,1]
   */
  color?: StoredColor;
  /**
   * Its strength, in glTF's units: lux for a directional light, and candela for the others.
   * @default 1
   */
  intensity?: number;
  /** How far it reaches, in metres; absent for no end. */
  range?: number | null;
  /**
   * A spot's angle from its axis at which it starts to fade, in degrees.
   * @default 0
   */
  innerDeg?: number;
  /**
   * A spot's angle from its axis at which it ends, in degrees.
   * @default 45
   */
  outerDeg?: number;
  /**
   * Whether it casts shadows.
   * @default false
   */
  castShadows?: boolean;
  [key: string]: unknown;
}

/** The kind of a `Light`. */
export type LightKind = "directional" | "point" | "spot" | (string & {});

/** A physically based material. */
export interface Material {
  /** The display name, which need not be unique. */
  name?: string;
  /**
   * The linear base colour, which `albedo` and the vertex colours multiply.
   * @default [1,1,1,1]
   */
  color?: StoredColor;
  /**
   * From 0, a mirror, to 1.
   * @default 1
   */
  roughness?: number;
  /**
   * From 0 to 1.
   * @default 0
   */
  metalness?: number;
  /**
   * The light that it gives off, which `emissiveMap` multiplies.
   * @default [0,0,0,1]
   */
  emissive?: StoredColor;
  /**
   * What alpha means.
   * @default "opaque"
   */
  alphaMode?: AlphaMode;
  /**
   * Under a mask, the alpha below which nothing is drawn.
   * @default 0.5
   */
  alphaCutoff?: number;
  /**
   * Whether back faces are drawn.
   * @default false
   */
  doubleSided?: boolean;
  /** The texture of the base colour, in sRGB. */
  albedo?: string | null;
  /** The linear texture of normals in tangent space; empty for none. */
  normal?: string | null;
  /** Roughness in green and metalness in blue, both linear. */
  metalRough?: string | null;
  /** Ambient occlusion, linear and in red. */
  occlusion?: string | null;
  /** The texture of the light given off, in sRGB. */
  emissiveMap?: string | null;
  [key: string]: unknown;
}

/** Draws a mesh. */
export interface MeshRenderer {
  /** The id of the mesh to draw, or a built-in one such as `cube`, which is 1 m across and centred. */
  mesh?: string | null;
  /** A material or hook material. Without one, the mesh's entry in `meshMaterials` applies. */
  material?: string | null;
  /** What binds the mesh to a skeleton. Its joints then place it, and the entity's own Transform does not. */
  skin?: string | null;
  [key: string]: unknown;
}

/** The blueprint of a particle effect. */
export interface ParticleEffect {
  /** What emitters and scripts name it by. */
  id?: string;
  /** The display name, which need not be unique. */
  name?: string;
  /**
   * Particles a second; 0 or more.
   * @default 10
   */
  rate?: number;
  /** Particles emitted all at once, in order of time. */
  bursts?: Array<Burst>;
  /**
   * How many may live at once; a whole number from 1 to 1,000,000.
   * @default 256
   */
  maxParticles?: number;
  /**
   * How long each lives, in seconds; 0.001 or more.
   * @default 1
   */
  lifetime?: number;
  /**
   * Where they start, and which way they go.
   * @default {"kind":"point"}
   */
  shape?: EmitterShape;
  /**
   * How fast they start, in metres a second; 0 or more.
   * @default 1
   */
  speed?: number;
  /**
   * Their acceleration along x, y and z.
   * @default [0,0,0]
   */
  gravity?: [number, number, number];
  /**
   * How quickly they slow down; 0 or more.
   * @default 0
   */
  drag?: number;
  /**
   * How large they are, in metres; 0 or more.
   * @default 0.1
   */
  size?: number;
  /**
   * Their colour over their life.
   * @default {"stops":[{"t":0,"color":[1,1,1,1]},{"t":1,"color":[1,1,1,0]}]}
   */
  color?: Gradient;
  /**
   * A factor on their size over their life.
   * @default {"keys":[{"t":0,"v":1},{"t":1,"v":1}]}
   */
  sizeCurve?: Curve;
  /**
   * How they mix with what is behind them.
   * @default "alpha"
   */
  blend?: Blend;
  /** The texture of each; empty for none. */
  texture?: string | null;
  [key: string]: unknown;
}

/** Emits particles. */
export interface ParticleEmitter {
  /** The id of the particle effect to play. */
  effect?: string | null;
  [key: string]: unknown;
}

/** The editor's Project Settings, which ship with the game. */
export interface ProjectSettings {
  /** The clock of the game, in a form that the engine does not publish. */
  time?: StoredJson | null;
  /** The options of the renderer, in a form that the engine does not publish. */
  quality?: StoredJson | null;
  /** The names of the render layers. */
  renderLayers?: Array<string>;
  [key: string]: unknown;
}

/** A rotation, as a quaternion. */
export type Quat = {
  x: number;
  y: number;
  z: number;
  w: number;
};

/** The stored record of each table. One that is listed as `unrecognised` is kept, but may have any form. */
export interface Records {
  scenes: Scene;
  prefabs: Scene;
  scripts: ScriptAsset;
  meshes: StoredMesh;
  textures: StoredTexture;
  materials: Material;
  meshMaterials: string | null;
  shaders: HookMaterial;
  shaderGraphs: ShaderGraph;
  subgraphs: Subgraph;
  computeShaders: ComputeShader;
  skeletons: Skeleton;
  clips: StoredClip;
  rigClips: StoredClip;
  skins: StoredSkin;
  animGraphs: AnimGraph;
  particleEffects: ParticleEffect;
  uiClips: UiClip;
  uiImages: UiImage;
  fonts: Font;
  sounds: Sound;
  terrains: StoredTerrain;
  renderTextures: RenderTexture;
  simulations: Simulation;
}

/** A texture that a camera draws into. */
export interface RenderTexture {
  /** The display name, which need not be unique. */
  name?: string;
  [key: string]: unknown;
}

/** A scene or prefab. Its components have these types at the current version. */
export interface Scene {
  /** Absent means 1. */
  version?: number;
  entities: SceneEntity[];
  [key: string]: unknown;
}

/** One entity as a scene stores it. */
export interface SceneEntity {
  /** A label, unique in the scene. A save numbers the entities from 0 in list order. */
  id: number;
  /** The name that people see. */
  name?: string;
  /** The id of the parent, or null at the root. */
  parent?: number | null;
  /**
   * Whether it takes part in the game.
   * @default true
   */
  active?: boolean;
  /**
   * Whether it never moves.
   * @default false
   */
  static?: boolean;
  /** Each component's data, by the component's name. */
  components?: Components;
  [key: string]: unknown;
}

/** Runs scripts on an entity. */
export interface Script {
  /** The scripts, in order. */
  scripts?: Array<ScriptEntry>;
  [key: string]: unknown;
}

/** A script's source. The component that runs it is `Script`. */
export interface ScriptAsset {
  /** The display name, which need not be unique. */
  name?: string;
  /** Its exact text. */
  source: string;
  /**
   * Decides whether a player runs the compiled `source` or `wasm`.
   * @default "typescript"
   */
  language?: Language;
  /** The scripts that it imports. */
  uses?: Array<string | null>;
  /** Where it runs; absent means in the game. */
  kind?: ScriptKind | null;
  /** What a language other than TypeScript compiled to. */
  wasm?: Uint8Array | null;
  [key: string]: unknown;
}

/** One script on an entity. A list of these is a `scriptList`. */
export interface ScriptEntry {
  /** The script's id, or its name. */
  name?: string | null;
  /** What the script is given. */
  params?: { [key: string]: Json };
  /**
   * Whether it runs.
   * @default true
   */
  enabled?: boolean;
  /** The entities that it is given, by name. */
  refs?: { [key: string]: Entity | null };
  [key: string]: unknown;
}

/** Where a script runs. */
export type ScriptKind = "runtime" | "editor" | "plugin" | (string & {});

/** The top-level keys of a project that are not tables. */
export interface Settings {
  /** The open scene, where it is no copy of a library scene. */
  scene?: Scene;
  /** The name of the scene that the game starts with. */
  entry?: string;
  /** The name of the library scene that is open. */
  sceneRef?: string;
  /** True in a file of assets that is meant to be imported. */
  package?: boolean;
  /** How the game is drawn. */
  render?: StoredJson;
  /** The arrangement of the editor's panels. */
  dock?: StoredJson;
  /** The game's title and icons. */
  appSettings?: AppSettings;
  /** Time, quality and render layers. */
  projectSettings?: ProjectSettings;
  /** The files that assets were imported from. */
  importSources?: StoredJson;
  /** The data of each plugin or converter, by its name. */
  plugins?: StoredJson;
  [key: string]: unknown;
}

/** The nodes from which the editor makes a shader. It never ships. */
export interface ShaderGraph {
  /** The display name, which need not be unique. */
  name?: string;
  [key: string]: unknown;
}

/** The form of a `ColliderShape`. */
export type ShapeKind = "box" | "sphere" | "capsule" | "mesh" | (string & {});

/** A simulation on the graphics card. */
export interface Simulation {
  /** The display name, which need not be unique. */
  name?: string;
  [key: string]: unknown;
}

/** A tree of joints. */
export interface Skeleton {
  /** The display name, which need not be unique. */
  name?: string;
  /** The joints, which skins and clips name by index. */
  joints: Array<SkeletonJoint>;
  [key: string]: unknown;
}

/** One joint of a `Skeleton`, at rest. */
export interface SkeletonJoint {
  /** What rig clips find it by. */
  name?: string;
  /**
   * Its parent's index, or -1.
   * @default -1
   */
  parent?: number;
  /**
   * Relative to its parent.
   * @default {"x":0,"y":0,"z":0}
   */
  position?: StoredVec3;
  /**
   * Relative to its parent.
   * @default {"x":0,"y":0,"z":0,"w":1}
   */
  rotation?: StoredQuat;
  /**
   * Relative to its parent.
   * @default {"x":1,"y":1,"z":1}
   */
  scale?: StoredVec3;
  /**
   * From the mesh's space to the joint's, column by column.
   * @default [1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]
   */
  inverseBind?: Array<number>;
  [key: string]: unknown;
}

/** An audio file, stored as it was imported. */
export interface Sound {
  /** The display name, which need not be unique. */
  name?: string;
  /** The file's media type. */
  mime?: string;
  /** The imported file. */
  data: Uint8Array;
  [key: string]: unknown;
}

export interface StoredChannel {
  /** @default 0 */
  joint?: StoredJson;
  /** @default "position" */
  path?: ChannelPath;
  /** @default "linear" */
  interpolation?: Interpolation;
  count: number;
  [key: string]: unknown;
}

export interface StoredClip {
  name?: string;
  /** @default 0 */
  duration?: number;
  skeleton?: string | null;
  channels: Array<StoredChannel>;
  keys: Uint8Array;
  [key: string]: unknown;
}

/** A linear colour. Without an alpha it is opaque. */
export type StoredColor = [r: number, g: number, b: number, a?: number];

/** Any JSON outside a scene, where a span of binary data may stand too. */
export type StoredJson = null | boolean | number | string | Uint8Array | StoredJson[] | { [key: string]: StoredJson };

/** It is quantized exactly when `min` is present. */
export interface StoredMesh {
  vertexCount: number;
  indexBits: number;
  min?: [number, number, number] | null;
  max?: [number, number, number] | null;
  uvMin?: [number, number] | null;
  uvMax?: [number, number] | null;
  positions: Uint8Array;
  normals?: Uint8Array | null;
  uvs?: Uint8Array | null;
  indices: Uint8Array;
  colors?: Uint8Array | null;
  [key: string]: unknown;
}

/** A `Quat` as a file has it, which may leave out an axis. */
export interface StoredQuat {
  /** @default 0 */
  x?: number;
  /** @default 0 */
  y?: number;
  /** @default 0 */
  z?: number;
  /** @default 1 */
  w?: number;
  [key: string]: unknown;
}

export interface StoredSkin {
  skeleton?: string | null;
  joints: Uint8Array;
  weights: Uint8Array;
  [key: string]: unknown;
}

export interface StoredTerrain {
  name?: string;
  resolution: number;
  /** @default 0 */
  size?: number;
  heights: Uint8Array;
  splat?: Uint8Array | null;
  [key: string]: unknown;
}

export interface StoredTexture {
  width: number;
  height: number;
  role?: string;
  format?: string | null;
  z?: boolean | null;
  png?: boolean | null;
  /** A ship file's way to say that `data` is an image file. */
  mime?: string | null;
  data: Uint8Array;
  [key: string]: unknown;
}

/** A `Vec3` as a file has it, which may leave out an axis. */
export interface StoredVec3 {
  /** @default 0 */
  x?: number;
  /** @default 0 */
  y?: number;
  /** @default 0 */
  z?: number;
  [key: string]: unknown;
}

/** A reusable part of shader graphs. */
export interface Subgraph {
  /** The display name, which need not be unique. */
  name?: string;
  [key: string]: unknown;
}

/** One of a project's tables, each of which holds one kind of asset by id. */
export type Table =
  | "scenes"
  | "prefabs"
  | "scripts"
  | "meshes"
  | "textures"
  | "materials"
  | "meshMaterials"
  | "shaders"
  | "shaderGraphs"
  | "subgraphs"
  | "computeShaders"
  | "skeletons"
  | "clips"
  | "rigClips"
  | "skins"
  | "animGraphs"
  | "particleEffects"
  | "uiClips"
  | "uiImages"
  | "fonts"
  | "sounds"
  | "terrains"
  | "renderTextures"
  | "simulations";

/** Draws a terrain. */
export interface Terrain {
  /** The id of the terrain to draw. */
  terrain?: string | null;
  [key: string]: unknown;
}

/** Where an entity is, relative to its parent. */
export interface Transform {
  /**
   * In metres.
   * @default {"x":0,"y":0,"z":0}
   */
  position?: StoredVec3;
  /**
   * A unit quaternion.
   * @default {"x":0,"y":0,"z":0,"w":1}
   */
  rotation?: StoredQuat;
  /**
   * A factor for each axis.
   * @default {"x":1,"y":1,"z":1}
   */
  scale?: StoredVec3;
  [key: string]: unknown;
}

/** A piece of the user interface. */
export interface UINode {
  /** The text shown. */
  text?: string;
  /** The id of the font that the text is set in. */
  font?: string | null;
  /** The image shown. */
  image?: string | null;
  /** The id of the UI clip that animates it. */
  clip?: string | null;
  [key: string]: unknown;
}

/** An animation of the user interface. */
export interface UiClip {
  /** The display name, which need not be unique. */
  name?: string;
  [key: string]: unknown;
}

/** An image of the user interface. */
export interface UiImage {
  /** The display name, which need not be unique. */
  name?: string;
  /** The file's media type. */
  mime?: string;
  /** The imported file. */
  data: Uint8Array;
  [key: string]: unknown;
}

/** A point, direction or size. */
export type Vec3 = {
  x: number;
  y: number;
  z: number;
};
