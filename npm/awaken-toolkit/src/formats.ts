// Inspecting, validating and converting a file of any format.

import { type Bytes, type Reply, Sink, checkKeys, parse } from "./boundary.js";
import type { Description, Diagnostic, FileFormat } from "./generated/results.js";
import { SOURCE_KEYS, type Source, type SourceOptions, readSource } from "./given.js";
import { Instance } from "./instance.js";
import { Project } from "./project.js";
import { type Content, type Files, type Input, copyInto, sizeOf } from "./source.js";

/** A file's or folder's format, told by its content; null if it has none that is read. */
export async function formatOf(source: Content | Files): Promise<FileFormat | null> {
  return formatOfInput(await readSource(source, {}));
}

async function formatOfInput(input: Input): Promise<FileFormat | null> {
  return parse(await Instance.run("base", sizeOf(input), (wasm) => wasm.formatOf(copyInto(wasm, input))));
}

/** What a file is and holds, and where its bytes go. Its format is told by its content. */
export async function inspect(source: Source, options: SourceOptions = {}): Promise<Reply<Description>> {
  const input = await readSource(source, checkKeys(options, SOURCE_KEYS));
  const name = (await needsConverters(source, input)) ? "convert" : "edit";
  return parse(await Instance.run(name, sizeOf(input), (wasm) => wasm.inspect(copyInto(wasm, input))));
}

/** Every problem of a file, with every asset decoded. Even a file that cannot be read gives findings, not an error. */
export async function validate(source: Source, options: SourceOptions = {}): Promise<Diagnostic[]> {
  const input = await readSource(source, checkKeys(options, SOURCE_KEYS));
  const name = (await needsConverters(source, input)) ? "convert" : "ship";
  return parse(await Instance.run(name, sizeOf(input), (wasm) => wasm.validate(copyInto(wasm, input))));
}

export interface Converted {
  /** The file that was asked for. */
  bytes: Bytes;
  /** The files that it names, by their paths from its folder. */
  beside: Map<string, Bytes>;
  /** What the conversion left out. */
  warnings: Diagnostic[];
}

/**
 * Converts a file to the format that the extension of `output` names, such as `level.glb` or `model.awaken`.
 * `scene` picks a scene or prefab in place of the open one.
 */
export async function convert(
  source: Source,
  output: string,
  options: SourceOptions & { scene?: string | undefined } = {},
): Promise<Converted> {
  // A model's scene and assets are named after its file, and plain bytes have no name.
  const stem = String(output).replace(/^.*[/\\]|\.[^/\\]*$/g, "");
  const input = await readSource(source, checkKeys(options, [...SOURCE_KEYS, "scene"]), stem);
  return convertInput(input, output, options.scene);
}

/** @internal */
export function convertInput(input: Input, output: string, scene?: string): Promise<Converted> {
  return Instance.run("convert", sizeOf(input), (wasm) => {
    const out = new Sink();
    const warnings = parse(wasm.convert(copyInto(wasm, input), output, scene, out));
    return { bytes: out.bytes(), beside: out.files, warnings };
  });
}

/** @internal */
export async function needsConverters(source: Source, input: Input): Promise<boolean> {
  if (source instanceof Project) return false;
  if (input.files) return input.main !== undefined;
  return (await formatOfInput(input))?.isModel ?? false;
}
