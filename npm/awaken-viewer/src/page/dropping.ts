// Files from the person's own disk: dropped on the page, or chosen in a dialog.

import { button, element } from "../shared.js";
import { attempt } from "./status.js";

type Open = (files: Map<string, File>) => Promise<void>;

/** No project needs what is in these, and they can hold a great many files. */
const SKIPPED_FOLDERS = [".git", "node_modules"];

/** Returns the buttons that do the same without a mouse. */
export function acceptFiles(open: Open): HTMLElement[] {
  const { classList } = document.body;
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    classList.add("dropping");
  });
  addEventListener("dragleave", (event) => event.relatedTarget || classList.remove("dropping"));
  addEventListener("drop", (event) => {
    classList.remove("dropping");
    // The items can be read only during the event.
    const items = Array.from(event.dataTransfer?.items ?? [], (item) => item.webkitGetAsEntry() ?? item.getAsFile()).filter((item) => item !== null);
    if (items.length === 0) return;
    event.preventDefault();
    void attempt(async () => open(await readItems(items)));
  });
  return [...chooser("Open files…", { multiple: true }, open), ...chooser("Open folder…", { webkitdirectory: true }, open)];
}

function chooser(label: string, settings: { multiple?: true; webkitdirectory?: true }, open: Open): HTMLElement[] {
  const input = Object.assign(element("input", ""), { type: "file", hidden: true }, settings);
  input.addEventListener("change", () => {
    const files = new Map(Array.from(input.files ?? [], (file) => [file.webkitRelativePath || file.name, file]));
    for (const path of files.keys()) if (isSkipped(path)) files.delete(path);
    // So that the same file can be chosen again once it has changed.
    input.value = "";
    if (files.size > 0) void attempt(() => open(files));
  });
  return [button(label, () => input.click()), input];
}

function isSkipped(path: string): boolean {
  return path.split("/").some((step) => SKIPPED_FOLDERS.includes(step));
}

async function readItems(pending: (FileSystemEntry | File)[]): Promise<Map<string, File>> {
  const files = new Map<string, File>();
  for (const item of pending) {
    const path = item instanceof File ? item.name : item.fullPath.slice(1);
    if (files.has(path)) throw new Error(`two of these files are called ${path}; rename one`);
    if (item instanceof File) {
      files.set(path, item);
    } else if (item.isFile) {
      files.set(path, await new Promise((resolve, reject) => (item as FileSystemFileEntry).file(resolve, reject)));
    } else if (!isSkipped(path)) {
      const reader = (item as FileSystemDirectoryEntry).createReader();
      const readSome = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
      for (let some = await readSome(); some.length > 0; some = await readSome()) pending.push(...some);
    }
  }
  return files;
}
