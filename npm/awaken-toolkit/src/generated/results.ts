// Generated from the Rust definitions. Do not edit; after changing those, run
// AWAKEN_UPDATE_TYPES=1 cargo test --workspace --all-features the_committed_types

import type { CompleteCamera, CompleteHookMaterial, CompleteLight, CompleteMaterial, Entity, Json, Table, Vec3 } from "./stored.js";

/** An entity that has an Animator. */
export type AnimatorInfo = {
  /** Its id. */
  entity: Entity;
  /** Its skeleton's id. */
  skeleton: string;
  /** Its animation graph's id, or an empty text. */
  graph: string;
  /** The names of its joints, in the order of a pose. */
  joints: Array<string>;
};

/** What the JSON of every edit of a project's assets has. */
export type AssetChanges = {
  /** The ids that are new to the project. */
  added: Array<AssetId>;
  /** The assets that others replaced. */
  replaced: Array<AssetId>;
  /** The assets that might have gone, and stay. */
  kept: Array<AssetId>;
  /** The ids that are gone. */
  removed: Array<AssetId>;
  /** The assets whose references or mentions are left for a person to look at. */
  unresolved: Array<AssetId>;
};

/** Names one asset. */
export type AssetId = `${Table}:${string}`;

/** How much of a file one asset takes. */
export type AssetSize = {
  /** It serializes as `table:id`. */
  id: AssetId;
  /** Its JSON and its binary data, before any compression of the whole file. */
  bytes: number;
};

/** The smallest box along the axes that holds something. */
export type Bounds = {
  /** The corner that is lowest on every axis. */
  min: Vec3;
  /** The corner that is highest on every axis. */
  max: Vec3;
};

/** One thing that a person did. */
export type Change = {
  /** Decides what `before` and `after` hold: values, paths, names or places. */
  op: Op;
  /** What sort of thing it was done to. */
  kind: ChangeKind;
  /** Where, for people. Siblings of one name are counted from 1. */
  path: string;
  /** Where, as a JSON pointer into the newer version; into the older one for what was removed. */
  pointer: string;
  /** The old value. A reference to an entity is given as that entity's path, and binary data as its size. */
  before?: Json;
  /** The new value, in the same form. */
  after?: Json;
  /** Words that say it better than the values do: a mesh's counts, or the changed lines of a script. */
  detail?: string;
  /** Of an entity that was removed, the id in the older version. */
  removedEntity?: Entity;
  /** The record of a project, which may be a scene or prefab. */
  asset?: AssetId;
  /** The top-level key of a project, outside its records. The open scene is `scene`. */
  setting?: string;
  /** The name of the library scene. */
  scene?: string;
  /** The id in the merge's result, or in the newer version of a diff; absent if that lacks the entity. */
  entity?: Entity;
  /** The name of one of the entity's components. */
  component?: string;
  /** The way to a value from the last of the parts above, as in `position.y` or `scripts[Mover].params.speed`. */
  field?: string;
};

/** What a `Change` is made to. */
export type ChangeKind = "asset" | "setting" | "entity" | "component" | "field";

/** What `set` changed. */
export type Changed<T> = {
  /** What had the values already is not listed. */
  changed: Array<T>;
};

/** What was done between two versions. */
export type Changes = {
  /** Empty if they differ only in how they are stored. */
  changes: Array<DiffChange>;
};

/** How to settle conflicts. */
export type Choices = {
  /** The side for every conflict that `take` does not name. */
  prefer?: Side;
  /** The side for each of these conflicts, by its id. */
  take?: { [key: string]: Side };
};

/** Keep the project's asset, replace it, or give the incoming one a free id. */
export type Clash = "keep" | "replace" | "rename";

/** The stable name of a kind of problem. */
export type Code = string;

/** An entity of either version, or of both. */
export type ComparedEntity = {
  /** Its row in the older version's outline, where each parent is just before its children. */
  before: number | null;
  /** Its row in the newer version's outline. */
  after: number | null;
  /** How many ancestors it has here. */
  depth: number;
  /** What became of it, if anything did. */
  mark: Mark | null;
};

/** Two versions of a scene as one tree. */
export type ComparedScene = {
  /** What the newer version calls it. The open scene, and that of a loose file, is no asset. */
  asset: AssetId | null;
  /** The newer version's tree, each parent just before its children, with what was removed in its old place. */
  entities: Array<ComparedEntity>;
};

/** A diff for showing. */
export type Comparison = {
  /** Those of `diff`. */
  changes: Array<MarkedChange>;
  /** Each scene or prefab that both versions have and store differently, unless its ids are not numbers. */
  scenes: Array<ComparedScene>;
};

/** A place where the two sides disagree, or where it is not sure what one of them meant. */
export type Conflict = {
  /** Names it when a side is chosen. It is the same in every merge of the same three versions. */
  id: string;
  /** Why it could not be merged, for programs. */
  kind: ConflictKind;
  /** Where, for people. */
  path: string;
  /**
   * Where, as a JSON pointer into the base; into the side that added it for what the base lacks; into the result
   * for an invalid link between two assets.
   */
  pointer: string;
  /** Why it could not be merged, for people, and after a semicolon what would prevent that. */
  reason: string;
  /** For an `invalid` one, the finding's code. */
  code?: Code;
  /** The value in the base. A reference to an entity is given as that entity's path, and binary data as its size. */
  base?: Json;
  /** What the result holds if our side is taken, in the same form; absent if we have no such value. */
  ours?: Json;
  /** The same for their side. */
  theirs?: Json;
  /** The record of a project, which may be a scene or prefab. */
  asset?: AssetId;
  /** The top-level key of a project, outside its records. The open scene is `scene`. */
  setting?: string;
  /** The name of the library scene. */
  scene?: string;
  /** The id in the merge's result, or in the newer version of a diff; absent if that lacks the entity. */
  entity?: Entity;
  /** The name of one of the entity's components. */
  component?: string;
  /** The way to a value from the last of the parts above, as in `position.y` or `scripts[Mover].params.speed`. */
  field?: string;
};

/** Why a `Conflict` is one. */
export type ConflictKind =
  | "both-changed"
  | "both-added"
  | "both-moved"
  | "both-renamed"
  | "both-reordered"
  | "removed-changed"
  | "removed-used"
  | "renamed-used"
  | "id-taken"
  | "cycle"
  | "ambiguous"
  | "possible-id"
  | "invalid";

/** What two sides disagree on. */
export type Conflicts = {
  /** What is left to settle. The result has our side of each, so the merge is clean only if there are none. */
  conflicts: Array<MergeConflict>;
  /** What the options settled. */
  settled: Array<MergeConflict>;
};

/** What making equal assets one did, and what it could not do. */
export type Deduped = {
  /** Each asset that is gone, with the one that took its place. */
  merged: Array<NewId>;
  /** The mentions for which an asset stays. Of the places that build one name, only the first is given. */
  mentions: Array<Reference>;
  /** The ids that are new to the project. */
  added: Array<AssetId>;
  /** The assets that others replaced. */
  replaced: Array<AssetId>;
  /** The assets that might have gone, and stay. */
  kept: Array<AssetId>;
  /** The ids that are gone. */
  removed: Array<AssetId>;
  /** The assets whose references or mentions are left for a person to look at. */
  unresolved: Array<AssetId>;
};

/** What deleting entities did. Ids and paths are those from before. */
export type Deleted = {
  /** Every entity that is gone, those under a selected one too. */
  removed: Array<EntityName>;
  /** The references to them, which now name no entity. */
  cleared: Array<EntityReference>;
};

/** What a file is and holds. Only a model that draws something has the keys of an `Extent`. */
export type Description = {
  /** More exact than the format where that covers several kinds: `package`, `prefab`, `rig part`. */
  kind: string;
  /** As the file states it: a number, or for a bg2 model a text. Not every format has one. */
  version: Json | null;
  /** The stored size under each top-level key, in the file's order. */
  bytes: { [key: string]: number };
  /** How many records each table has, and then how many `entities` all scenes and prefabs have. */
  counts: { [key: string]: number };
  /** The five largest assets. */
  largest: Array<AssetSize>;
  /** What is kept without being understood: `key:name`, `component:Name` and `table:id`. */
  unrecognised: Array<string>;
} & Partial<Extent>;

/** One problem or note: where it is, what was found, and what to do. */
export type Diagnostic = {
  /** Whether the data is wrong, or only worth a look. */
  severity: Severity;
  /** What to match on: unlike the message, a code does not change between releases. */
  code: Code;
  /** The file, where one is known. */
  file: string | null;
  /** A JSON pointer to the value; empty for the whole document. */
  pointer: string;
  /** What was found and, after a semicolon, the remedy. */
  message: string;
  /** In a text file, from 1. */
  line?: number;
  /** In characters, from 1. */
  column?: number;
  /** In a binary file, the number of bytes from its start. */
  offset?: number;
  /** What to do about it, where there is something to do. */
  remedy?: string;
};

/** A change, with the lines in which the command tells of it. */
export type DiffChange = {
  /** For people. */
  text: string;
  /** Decides what `before` and `after` hold: values, paths, names or places. */
  op: Op;
  /** What sort of thing it was done to. */
  kind: ChangeKind;
  /** Where, for people. Siblings of one name are counted from 1. */
  path: string;
  /** Where, as a JSON pointer into the newer version; into the older one for what was removed. */
  pointer: string;
  /** The old value. A reference to an entity is given as that entity's path, and binary data as its size. */
  before?: Json;
  /** The new value, in the same form. */
  after?: Json;
  /** Words that say it better than the values do: a mesh's counts, or the changed lines of a script. */
  detail?: string;
  /** Of an entity that was removed, the id in the older version. */
  removedEntity?: Entity;
  /** The record of a project, which may be a scene or prefab. */
  asset?: AssetId;
  /** The top-level key of a project, outside its records. The open scene is `scene`. */
  setting?: string;
  /** The name of the library scene. */
  scene?: string;
  /** The id in the merge's result, or in the newer version of a diff; absent if that lacks the entity. */
  entity?: Entity;
  /** The name of one of the entity's components. */
  component?: string;
  /** The way to a value from the last of the parts above, as in `position.y` or `scripts[Mover].params.speed`. */
  field?: string;
};

/** @internal One entry of the draw list. */
export type DrawEntry = {
  entity: Entity;
  mesh: string;
  /** An index into the materials. */
  material: number;
  /** The skin's id, and the index of the rig that bends it. */
  skin: [string, number] | null;
};

/** One entity of a project. */
export type EntityName = {
  /** The library scene that has it; `null` in the open scene or a prefab. */
  scene: string | null;
  /** The prefab that has it. */
  prefab?: string;
  /** `null` unless it is stored as an integer. */
  id: Entity | null;
  /** With its scene, so that as a selector it names this entity alone. */
  path: string;
};

/** A field of one entity that names another. */
export type EntityReference = {
  /** The path of the entity that has the field. */
  from: string;
  /** As in `Script.scripts[1].refs.goal`. */
  field: string;
  /** The path of the entity that it names. */
  to: string;
};

/** The room that a scene takes with its skeletons at rest, in metres. */
export type Extent = {
  /** Its width, height and depth; `null` if it has unread meshes. */
  size: Vec3 | null;
  /** Where it lies, which tells where its origin is; `null` likewise. */
  bounds: Bounds | null;
  /** How many of its active entities have a mesh that is missing or cannot be read, if any has. */
  unreadMeshes?: number;
};

/** @internal What a call throws. The package makes an `AwakenError` of it. */
export type Failure = {
  /** What stopped the call. */
  error: Diagnostic;
  /** The error with its place, for people. */
  text: string;
  /** What else was found before it stopped. */
  others: Array<Diagnostic>;
};

/** `json` for `scene.awaken.json`, `awks` for the binary container, and `fg` for that gzipped. */
export type FileForm = "json" | "awks" | "fg";

/** A format that is read. */
export type FileFormat = {
  /** `project`, `ship`, `content file`, `scene`, `gltf`, `bg2 scene`, `bg2 model`, `rig` or `yugma`. */
  name: string;
  /** Whether it is another program's, and so is converted on opening. */
  isModel: boolean;
};

/** The entities that a selector matches. */
export type Found = {
  /** Each with its path, and its box in the world. */
  entities: Array<MeasuredEntity>;
};

/** An image format of a ship file. */
export type ImageForm = "png" | "webp";

/** Which of the files to import, and as what. The options are the flags of `awaken import`. */
export type ImportOptions = {
  /** The files and folders to add, by their paths among the files. By default all are added. */
  paths?: Array<string>;
  /**
   * What to do when an id is taken by different content. By default a named file of one asset replaces it, and
   * otherwise it is kept.
   */
  onClash?: Clash;
  /** Put this before the id of every asset. */
  prefix?: string;
  /** Folders among the files in which to look for what the imported assets need. Nothing else is taken from them. */
  search?: Array<string>;
  /** Of the files under a folder, take only those that match, as in `.gitignore`. */
  include?: Array<string>;
  /** Of the files under a folder, leave out those that match. A model still finds its textures among them. */
  exclude?: Array<string>;
  /** Make each model or scene file a library scene, not a prefab. */
  asScene?: boolean;
  /** Take this scene of each glTF file, by name or index. */
  scene?: string;
  /** What to call the one model that is imported. By default it is named after its file. */
  name?: string;
  /** Take only the clips of each model, to drive this skeleton of the project by joint name. */
  skeleton?: string;
  /** Add images as images of the user interface, not as textures. */
  uiImages?: boolean;
  /** The role of the textures, such as `normal`. */
  role?: string;
  /** Add to a table even when the records in it are not recognised. */
  force?: boolean;
};

/** What importing files did. */
export type ImportReport = {
  /** The incoming assets that the project had already. */
  identical: Array<AssetId>;
  /** The incoming assets that gave way in a clash. */
  renamed: Array<NewId>;
  /** The ids that are new to the project. */
  added: Array<AssetId>;
  /** The assets that others replaced. */
  replaced: Array<AssetId>;
  /** The assets that might have gone, and stay. */
  kept: Array<AssetId>;
  /** The ids that are gone. */
  removed: Array<AssetId>;
  /** The assets whose references or mentions are left for a person to look at. */
  unresolved: Array<AssetId>;
  /** The path of each placed copy that changed. */
  copies: Array<string>;
  /** The models' files that were merged, since they had changed or had conflicts left. */
  updated: Array<string>;
  /** The models' files that gave what they gave before. */
  unchanged: Array<string>;
  /** The remembered files that are not there. Their models stay as they are. */
  missing: Array<string>;
  /** What is left for a person. The project's side stands there, and the next run lists it again. */
  conflicts: Array<Conflict>;
  /** The conflicts that the options settled. Ours is the project. */
  settled: Array<SettledConflict>;
};

/** What became of each incoming asset. */
export type Imported = {
  /** The assets that are new to the project. */
  added: Array<AssetId>;
  /** The project's assets that incoming ones replaced. */
  replaced: Array<AssetId>;
  /** The project's assets that stayed, though incoming ones with their ids differ. */
  kept: Array<AssetId>;
  /** What the imported assets refer to, and the project still lacks. */
  unresolved: Array<AssetId>;
  /** The incoming assets that the project had already. */
  identical: Array<AssetId>;
  /** The incoming assets that gave way in a clash. */
  renamed: Array<NewId>;
};

/** The limit that an input went past, so that an application can offer to raise that one. */
export type Limit = "jsonDepth" | "textureSide" | "assetBytes" | "shareLinkBytes" | "budget";

/** How much a file may demand. A file that asks for more is refused with the code `limit`. */
export type Limits = {
  /** The width or height of a texture. */
  textureSide?: number;
  /** The decoded size of one asset. */
  assetBytes?: number;
  /** The text of a share link once expanded. */
  shareLinkBytes?: number;
  /** What any call may make of its input, however small that is. */
  budgetFloor?: number;
  /** What a call may make on top of that, for each byte of its input. */
  budgetRatio?: number;
};

/** A scene or prefab of a stage's file. */
export type ListedScene = {
  /** It is null for an open scene that is no copy of a library scene. */
  asset: AssetId | null;
  /** Whether it is the one that a stage shows unless it is given another. */
  isDefault: boolean;
  /** Whether it is open in the editor, and so is what a diff calls the open scene. */
  isOpen: boolean;
  /** Its tree. */
  outline: SceneOutline;
};

/** What became of an entity. Of several, it is the first here. */
export type Mark = "added" | "removed" | "moved" | "changed";

/** A change, with what it does to its entity, asset or setting as a whole. */
export type MarkedChange = {
  /** Adding a component, say, is `changed`. */
  mark: Mark;
  /** For people. */
  text: string;
  /** Decides what `before` and `after` hold: values, paths, names or places. */
  op: Op;
  /** What sort of thing it was done to. */
  kind: ChangeKind;
  /** Where, for people. Siblings of one name are counted from 1. */
  path: string;
  /** Where, as a JSON pointer into the newer version; into the older one for what was removed. */
  pointer: string;
  /** The old value. A reference to an entity is given as that entity's path, and binary data as its size. */
  before?: Json;
  /** The new value, in the same form. */
  after?: Json;
  /** Words that say it better than the values do: a mesh's counts, or the changed lines of a script. */
  detail?: string;
  /** Of an entity that was removed, the id in the older version. */
  removedEntity?: Entity;
  /** The record of a project, which may be a scene or prefab. */
  asset?: AssetId;
  /** The top-level key of a project, outside its records. The open scene is `scene`. */
  setting?: string;
  /** The name of the library scene. */
  scene?: string;
  /** The id in the merge's result, or in the newer version of a diff; absent if that lacks the entity. */
  entity?: Entity;
  /** The name of one of the entity's components. */
  component?: string;
  /** The way to a value from the last of the parts above, as in `position.y` or `scripts[Mover].params.speed`. */
  field?: string;
};

/** An entity and the space that it takes. */
export type MeasuredEntity = {
  /** Its bounds with every skeleton at rest; `null` if nothing in it is drawn, or it has unread meshes. */
  bounds: Bounds | null;
  /** How many of it and its active descendants have a mesh that is missing or cannot be read. */
  unreadMeshes?: number;
  /** The library scene that has it; `null` in the open scene or a prefab. */
  scene: string | null;
  /** The prefab that has it. */
  prefab?: string;
  /** `null` unless it is stored as an integer. */
  id: Entity | null;
  /** With its scene, so that as a selector it names this entity alone. */
  path: string;
};

/** A conflict, with the lines in which the command tells of it. */
export type MergeConflict = {
  /** For people. */
  text: string;
  /** The side that was taken, if it is settled. */
  side?: Side;
  /** Names it when a side is chosen. It is the same in every merge of the same three versions. */
  id: string;
  /** Why it could not be merged, for programs. */
  kind: ConflictKind;
  /** Where, for people. */
  path: string;
  /**
   * Where, as a JSON pointer into the base; into the side that added it for what the base lacks; into the result
   * for an invalid link between two assets.
   */
  pointer: string;
  /** Why it could not be merged, for people, and after a semicolon what would prevent that. */
  reason: string;
  /** For an `invalid` one, the finding's code. */
  code?: Code;
  /** The value in the base. A reference to an entity is given as that entity's path, and binary data as its size. */
  base?: Json;
  /** What the result holds if our side is taken, in the same form; absent if we have no such value. */
  ours?: Json;
  /** The same for their side. */
  theirs?: Json;
  /** The record of a project, which may be a scene or prefab. */
  asset?: AssetId;
  /** The top-level key of a project, outside its records. The open scene is `scene`. */
  setting?: string;
  /** The name of the library scene. */
  scene?: string;
  /** The id in the merge's result, or in the newer version of a diff; absent if that lacks the entity. */
  entity?: Entity;
  /** The name of one of the entity's components. */
  component?: string;
  /** The way to a value from the last of the parts above, as in `position.y` or `scripts[Mover].params.speed`. */
  field?: string;
};

/** @internal What a mesh is drawn with. The id is that of the plain material, and empty for plain white. */
export type NamedMaterial = {
  id: string;
  material: CompleteMaterial;
  hook: CompleteHookMaterial | null;
};

/** An id that became another. */
export type NewId = {
  /** The id before. */
  from: AssetId;
  /** The id after. */
  to: AssetId;
};

/** What a `Change` does. */
export type Op = "add" | "remove" | "change" | "move" | "rename" | "reorder";

/** One path, or several that must each match. */
export type Paths = string | Array<string>;

/** What was added to scenes. */
export type Placed = {
  /** The root of each placement, in their order. */
  placed: Array<EntityName>;
};

/** One copy of a prefab, or one empty entity. */
export type Placement = {
  /** The prefab to copy. Without one, the entity has only a Transform. */
  prefab?: string;
  /** The library scene to add it to. By default it is the parent's, or the only one. */
  scene?: string;
  /** The prefab to add it to, in place of a scene. */
  intoPrefab?: string;
  /** In metres, from its parent. */
  at?: Vector;
  /** In degrees about X, then the turned Y, then the turned Z. */
  rotate?: Vector;
  /** One factor, or one for each axis. */
  scale?: Scale;
  /** The name or path of exactly one entity, which an earlier placement may have added. */
  parent?: string;
  /** The name of its root, in place of the one in the prefab. */
  name?: string;
};

/** One place that refers to one asset. */
export type Reference = {
  /** What holds it: an asset as `table:id`, a top-level key, or `the open scene`. */
  from: Referrer;
  /** The asset that it leads to, or for a missing one the asset that it asks for. */
  to: AssetId;
  /** `declared` and `import` are certain; any other kind may be a coincidence. */
  kind: ReferenceKind;
  /** The JSON pointer of the string in the whole document; for a key, of its value. */
  pointer: string;
  /** In a scene or prefab, the name of the entity that holds it. */
  entity?: string;
  /** In a script's source, its line, from 1. */
  line?: number;
};

/** How sure it is that a string refers to an asset. */
export type ReferenceKind = "declared" | "mention" | "prefix" | "suffix" | "infix" | "import" | "playable";

/** A part of a project that can refer to assets. */
export type Referrer = string;

/** What importing models again did. */
export type ReimportReport = {
  /** The ids that are new to the project. */
  added: Array<AssetId>;
  /** The assets that others replaced. */
  replaced: Array<AssetId>;
  /** The assets that might have gone, and stay. */
  kept: Array<AssetId>;
  /** The ids that are gone. */
  removed: Array<AssetId>;
  /** The assets whose references or mentions are left for a person to look at. */
  unresolved: Array<AssetId>;
  /** The path of each placed copy that changed. */
  copies: Array<string>;
  /** The models' files that were merged, since they had changed or had conflicts left. */
  updated: Array<string>;
  /** The models' files that gave what they gave before. */
  unchanged: Array<string>;
  /** The remembered files that are not there. Their models stay as they are. */
  missing: Array<string>;
  /** What is left for a person. The project's side stands there, and the next run lists it again. */
  conflicts: Array<Conflict>;
  /** The conflicts that the options settled. Ours is the project. */
  settled: Array<SettledConflict>;
};

/** What a removal of assets did. */
export type Removed = {
  /** What still refers to the assets that are gone. */
  references: Array<Reference>;
  /** The ids that are new to the project. */
  added: Array<AssetId>;
  /** The assets that others replaced. */
  replaced: Array<AssetId>;
  /** The assets that might have gone, and stay. */
  kept: Array<AssetId>;
  /** The ids that are gone. */
  removed: Array<AssetId>;
  /** The assets whose references or mentions are left for a person to look at. */
  unresolved: Array<AssetId>;
};

/** What a rename did, and what it could not do. */
export type Renamed = {
  /** The mentions of the old id. They may mean something else, so they are left for a person to change. */
  mentions: Array<Reference>;
  /** The ids that are new to the project. */
  added: Array<AssetId>;
  /** The assets that others replaced. */
  replaced: Array<AssetId>;
  /** The assets that might have gone, and stay. */
  kept: Array<AssetId>;
  /** The ids that are gone. */
  removed: Array<AssetId>;
  /** The assets whose references or mentions are left for a person to look at. */
  unresolved: Array<AssetId>;
};

/** What replacing an asset did, and what it could not do. */
export type Replaced = {
  /** What still leads to the old asset: its mentions, and what the new asset itself needs of it. */
  mentions: Array<Reference>;
  /** The ids that are new to the project. */
  added: Array<AssetId>;
  /** The assets that others replaced. */
  replaced: Array<AssetId>;
  /** The assets that might have gone, and stay. */
  kept: Array<AssetId>;
  /** The ids that are gone. */
  removed: Array<AssetId>;
  /** The assets whose references or mentions are left for a person to look at. */
  unresolved: Array<AssetId>;
};

/** A summary of what the steps did to make a game small. */
export type Savings = {
  /** The sizes without the steps and with them, the largest first. */
  kinds: Array<SizeChange>;
  /** `null` if no clip lost anything. */
  worstClip: WorstClip | null;
  /** `null` if no texture lost anything at the size that ships. */
  worstTexture: WorstTexture | null;
  /** How many assets are gone because an equal one ships. */
  merged: number;
};

/** One factor, or one for each axis. */
export type Scale = number | Vector;

/**
 * The entities of a scene or prefab, each parent just before its children. A *row* is a position in that order, and
 * `ids`, `names`, `steps`, `depths`, `kinds` and `uses` have an item for each.
 */
export type SceneOutline = {
  /** The first step of its entities' paths: `Level 1`, `prefabs:Coin` or `(open scene)`. */
  label: string;
  /** The id that the file gives each entity, if that is a valid one. */
  ids: Array<Entity | null>;
  /** They need not be unique. */
  names: Array<string>;
  /** The last step of each path, such as `Platform[2]`; empty where that is just the name. */
  steps: Array<string>;
  /** By row, what stands for the first steps of a path that is cut short: `…`, or `…[2]`. */
  elisions: { [key in number]: string };
  /** How many steps the longest path spells out. */
  maxSteps: number;
  /** How many ancestors each entity has. */
  depths: Array<number>;
  /** Positions in `kindNames`. */
  kinds: Array<number>;
  /** Each distinct list of components, such as `inactive, Transform, MeshRenderer`. */
  kindNames: Array<string>;
  /** Positions in `useLists`. */
  uses: Array<number>;
  /** Each distinct list of the assets that an entity uses directly, as positions in `assetIds`. */
  useLists: Array<Array<number>>;
  /** What the entities use, directly or through other assets. Some may be built in, or missing. */
  assetIds: Array<AssetId>;
  /** For each of `assetIds`, the positions of those that it needs, as a material needs its textures. */
  assetNeeds: Array<Array<number>>;
};

/** Which entities are meant. */
export type Selector = {
  /** A name or a path, where `*` stands for any text within a name and `**` for any depth; or several. */
  path: Paths;
  /** Search only this library scene, or `(open scene)`. By default every library scene is searched. */
  scene?: string;
  /** Search this prefab. */
  prefab?: string;
  /** Only entities that have all these components. */
  components?: Array<string>;
  /** Only entities that use these assets, directly or through others, as in `meshes:crate-*`. */
  uses?: Array<string>;
};

/** A conflict for which a side was chosen. */
export type SettledConflict = {
  /** The side that was taken. */
  side: Side;
  /** Names it when a side is chosen. It is the same in every merge of the same three versions. */
  id: string;
  /** Why it could not be merged, for programs. */
  kind: ConflictKind;
  /** Where, for people. */
  path: string;
  /**
   * Where, as a JSON pointer into the base; into the side that added it for what the base lacks; into the result
   * for an invalid link between two assets.
   */
  pointer: string;
  /** Why it could not be merged, for people, and after a semicolon what would prevent that. */
  reason: string;
  /** For an `invalid` one, the finding's code. */
  code?: Code;
  /** The value in the base. A reference to an entity is given as that entity's path, and binary data as its size. */
  base?: Json;
  /** What the result holds if our side is taken, in the same form; absent if we have no such value. */
  ours?: Json;
  /** The same for their side. */
  theirs?: Json;
  /** The record of a project, which may be a scene or prefab. */
  asset?: AssetId;
  /** The top-level key of a project, outside its records. The open scene is `scene`. */
  setting?: string;
  /** The name of the library scene. */
  scene?: string;
  /** The id in the merge's result, or in the newer version of a diff; absent if that lacks the entity. */
  entity?: Entity;
  /** The name of one of the entity's components. */
  component?: string;
  /** The way to a value from the last of the parts above, as in `position.y` or `scripts[Mover].params.speed`. */
  field?: string;
};

/** How much a `Diagnostic` matters. */
export type Severity = "info" | "warning" | "error";

/** What ships, and in which form. The options are the flags of `awaken ship`. */
export type ShipOptions = {
  /** The form of the file. By default it is `json`. */
  format?: FileForm;
  /** The scene that the game starts with, in place of the project's choice. */
  entry?: string;
  /** Leave out every other scene. */
  entryOnly?: boolean;
  /** Ship these assets although nothing reaches them, as in `sounds:voice-*`. */
  keep?: Array<string>;
  /** Leave these assets out, whatever reaches them. */
  exclude?: Array<string>;
  /** The format of textures. By default it is PNG, or with `optimize` the smaller. */
  textures?: ImageForm;
  /** Ship meshes as 32-bit floats instead of quantized. */
  floatMeshes?: boolean;
  /** Make the game small: reduce clips, compress textures, weld meshes, merge equal assets and minify scripts. */
  optimize?: boolean;
  /** With `optimize`: how far a point near a joint may stray, in percent of the skeleton's size. By default 0.1. */
  clipError?: number;
  /** With `optimize`: scale down each texture that has a longer side. */
  maxTexture?: number;
  /** With `optimize`: the quality of lossy textures, from 1 to 100, which is lossless. By default 80. */
  textureQuality?: number;
  /** Leave out the source of each compiled script. */
  stripSources?: boolean;
  /** Ship although a reference leads to nothing that ships. */
  allowMissing?: boolean;
  /** Decode all binary data, and fail on any warning. */
  strict?: boolean;
};

/** What is in a ship file. */
export type ShipSummary = {
  /** Its assets, the largest first. */
  assets: Array<AssetSize>;
  /** The project's assets that are not in it. */
  leftOut: Array<AssetId>;
  /** What `optimize` and `stripSources` gained and cost. */
  savings?: Savings;
};

/** One of the two versions that are merged. */
export type Side = "ours" | "theirs";

/** The bytes of one kind of data. */
export type SizeChange = {
  /** A top-level key of the ship file. */
  kind: string;
  /** Without the steps. */
  before: number;
  /** With them. */
  after: number;
};

/** @internal The draw list, cameras, lights and Animators of a scene, without their matrices. */
export type StageContents = {
  draws: Array<DrawEntry>;
  materials: Array<NamedMaterial>;
  cameras: Array<[Entity, CompleteCamera]>;
  lights: Array<[Entity, CompleteLight]>;
  animators: Array<AnimatorInfo>;
};

/** What counts as a change. */
export type Tolerance = {
  /** Numbers that differ by no more than this are equal. */
  tolerance?: number;
};

/** Three numbers. */
export type Vector = [number, number, number] | {
  x: number;
  y: number;
  z: number;
};

/** The clip that strays most. */
export type WorstClip = {
  /** It serializes as `table:id`. */
  asset: AssetId;
  /** As a share of the skeleton's size: 0.001 is 0.1%. */
  error: number;
};

/** The texture that differs most. */
export type WorstTexture = {
  /** It serializes as `table:id`. */
  asset: AssetId;
  /** Its peak signal-to-noise ratio, in decibels. */
  psnr: number;
};
