// The lists of changes, assets and problems.

import type { Diagnostic } from "awaken-toolkit";

import type { ListedAsset, ListedChange } from "../messages.js";
import { element } from "../shared.js";
import { List } from "./list.js";
import { name, sign } from "./parts.js";

export function changeList(sceneLabel: (scene: number) => string, onSelect: (change: ListedChange) => void): List<ListedChange> {
  const heading = ({ place, shownAsset }: ListedChange) => (place ? sceneLabel(place.scene) : shownAsset ? "Assets" : "Settings");
  const draw = (change: ListedChange) => {
    const [line = ""] = change.text.split("\n", 1);
    const scene = `${heading(change)}/`;
    return [sign(change.mark), name(change.place && line.startsWith(scene) ? line.slice(scene.length) : line, "grow clamped")];
  };
  const text = (change: ListedChange) => `${change.mark} ${change.text}`;
  return new List({ label: "Changes", empty: "They differ in nothing, or only in how they are stored", heading, draw, text, onSelect });
}

export function assetList(onSelect: (asset: ListedAsset) => void): List<ListedAsset> {
  const heading = ({ id }: ListedAsset) => id.slice(0, id.indexOf(":"));
  const draw = ({ id, mark }: ListedAsset) => [sign(mark), name(id.slice(id.indexOf(":") + 1), "grow clamped")];
  const text = ({ id, mark }: ListedAsset) => `${mark ?? ""} ${id}`;
  return new List({ label: "Assets", empty: "There is no asset", heading, draw, text, onSelect });
}

export function problemList(): List<Problem> {
  const draw = ({ severity, text }: Problem) => [element("p", "grow", element("b", severity, `${severity} `), name(text))];
  return new List({ label: "Problems", empty: "", draw, text: ({ text }) => text });
}

export interface Problem {
  severity: Diagnostic["severity"];
  text: string;
}

export function problemOf({ severity, file, pointer, message }: Diagnostic): Problem {
  return { severity, text: [file, pointer, message].filter(Boolean).join(": ") };
}
