// The package, for browsers and workers.

export type { Bytes, Options, Reply } from "./boundary.js";
export { type Merged, compare, diff, merge } from "./compare.js";
export { AwakenError } from "./error.js";
export { type Converted, convert, formatOf, inspect, validate } from "./formats.js";
export type * from "./generated/results.js";
export type * from "./generated/stored.js";
export type { Source, SourceOptions } from "./given.js";
export { type Configuration, type Loader, type ModuleName, type Progress, configure } from "./loading.js";
export { type Assignments, type Entities, type Patterns, Project, type SetOptions } from "./project.js";
export type * from "./scene.js";
export type { Content, FileReading, Files, OpenOptions, ReadOptions } from "./source.js";
export { Stage } from "./stage.js";
