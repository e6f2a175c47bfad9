// What the calls that only read are given: a file, a map of files, or an open project.

import { usage } from "./error.js";
import { Project, TO_INPUT } from "./project.js";
import { type Content, type Files, type Input, type OpenOptions, readComponents, readInput } from "./source.js";

/** A file's content, the files of a project folder, or an open project. */
export type Source = Content | Files | Project;

/** How to read a file of any format. */
export interface SourceOptions extends OpenOptions {
  /** Of a map of files that is no project folder, the path of the one to read, such as a `.gltf` among its buffers. */
  main?: string | undefined;
}

/** @internal */
export const SOURCE_KEYS = ["name", "main", "components", "limits"] as const;

/** @internal The options outrank those that a project was opened with. */
export async function readSource(source: Source, options: SourceOptions, defaultName = "file"): Promise<Input> {
  const { main } = options;
  if (source instanceof Project) {
    if (main !== undefined) throw usage("`main` is for a map of files, not for a project");
    const own = await source[TO_INPUT]();
    const components = (await readComponents(options)) ?? own.components;
    return { ...own, name: options.name ?? own.name, components, limits: options.limits ?? own.limits };
  }
  const input = await readInput(source, options, main ?? defaultName);
  if (main !== undefined && !input.files) throw usage("`main` is for a map of files, not for bytes");
  return { ...input, main };
}
