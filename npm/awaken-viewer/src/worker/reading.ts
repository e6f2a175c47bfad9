// Getting what the page names into a form that the module both draws and compares.

import { type Content, type Diagnostic, type FileFormat, type Files, type Limits, type Progress, convert, formatOf } from "awaken-toolkit";

import type { Dropped, Given } from "../messages.js";
import type { Source } from "../protocol.js";

export interface Read {
  name: string;
  /** Null for a revision that lacks the file. */
  content: Content | Files | null;
  components: Content | string | undefined;
  /** Whether it is one scene or asset, whose changes therefore name no asset. */
  isLoose: boolean;
  warnings: Diagnostic[];
}

export function read(given: Given, isCompared: boolean, limits: Limits | undefined, tell: (progress: Progress) => void): Promise<Read> {
  return "url" in given ? fetchSource(given, tell) : readDropped(given, isCompared, limits);
}

async function fetchSource(source: Source, tell: (progress: Progress) => void): Promise<Read> {
  const { name, size, warnings } = source;
  const components = source.components ?? undefined;
  if (size === 0) return { name, content: null, components, isLoose: false, warnings };
  const response = await fetch(source.url);
  if (!response.ok || !response.body) throw new Error(`${name} is no longer served; load the page again`);
  const content = new Uint8Array(size);
  const reader = response.body.getReader();
  for (let done = 0, piece = await reader.read(); !piece.done; piece = await reader.read()) {
    content.set(piece.value, done);
    done += piece.value.length;
    tell({ phase: `Reading ${name}`, done, total: size });
  }
  return { name, content, components, isLoose: isLoose(await formatOf(content)), warnings };
}

async function readDropped({ name, files, main, components }: Dropped, isCompared: boolean, limits: Limits | undefined): Promise<Read> {
  const file = main === undefined ? undefined : files.get(main);
  if (!file || main === undefined) return { name, content: files, components, isLoose: false, warnings: [] };
  const format = await formatOf(file);
  if (!format?.isModel) return { name, content: file, components, isLoose: isLoose(format), warnings: [] };
  // A model's scene and assets are named after its file, and two that are compared must not differ by that.
  const path = isCompared ? main.replace(/[^/]*$/, "model") : main;
  const { bytes, warnings } = await convert(new Map(files).set(path, file), "model.awaken", { main: path, name, components, limits });
  return { name, content: bytes, components, isLoose: false, warnings: warnings.map((found) => (found.file === path ? { ...found, file: main } : found)) };
}

function isLoose(format: FileFormat | null): boolean {
  return format?.name === "scene" || format?.name === "content file";
}
