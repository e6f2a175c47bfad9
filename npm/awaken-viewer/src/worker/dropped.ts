// Telling what was dropped: project folders, and files with those that they name.

import { formatOf } from "awaken-toolkit";

import type { Dropped } from "../messages.js";

const COMPONENTS_FILE = "awaken.components.json";
const MAX_NAMED = 5;

export async function sortDropped(files: Map<string, File>): Promise<Dropped[]> {
  const found: Dropped[] = [];
  const loose = new Map<string, File>();
  for (const [top, inside] of byTopFolder(files)) {
    if (top && (await formatOf(inside))) found.push({ name: top, files: inside });
    else for (const [path, file] of inside) loose.set(top ? `${top}/${path}` : path, file);
  }
  const components = [...loose.values()].find((file) => file.name === COMPONENTS_FILE);
  const formats = new Map<string, string | undefined>();
  for (const [path, file] of loose) formats.set(path, (await formatOf(file))?.name);
  const hasBg2Scene = [...formats.values()].includes("bg2 scene");
  for (const [main, format] of formats) {
    const isPart = format === undefined || (format === "bg2 model" && hasBg2Scene);
    // The module says best why a lone file is not read.
    if (!isPart || files.size === 1) found.push({ name: main, files: loose, main });
  }

  if (found.length === 0) throw new Error("there is no project, scene, ship file or model among these files; drop one, or a project's whole folder");
  if (found.length > 2) {
    const names = found.slice(0, MAX_NAMED).map(({ name }) => name);
    throw new Error(`several of these can be opened, such as ${names.join(", ")}; drop one to look at it, or two to compare them`);
  }
  return found.map((dropped) => ({ ...dropped, ...(components && { components }) })).sort((a, b) => savedAt(a) - savedAt(b));
}

/** The files under each dropped folder, by their paths from it. Those in no folder are under the empty name. */
function byTopFolder(files: Map<string, File>): Map<string, Map<string, File>> {
  const folders = new Map<string, Map<string, File>>();
  for (const [path, file] of files) {
    const slash = path.indexOf("/");
    const top = path.slice(0, Math.max(slash, 0));
    folders.set(top, (folders.get(top) ?? new Map<string, File>()).set(path.slice(slash + 1), file));
  }
  return folders;
}

function savedAt({ files, main }: Dropped): number {
  let latest = 0;
  for (const [path, file] of files) {
    if (main === undefined || path === main) latest = Math.max(latest, file.lastModified);
  }
  return latest;
}
