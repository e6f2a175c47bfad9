// What a merge shows above the details: a conflict with its sides, the result, or how to go on.

import type { Conflict, Side } from "awaken-toolkit";

import type { Preview } from "../protocol.js";
import { button, counted, element, number } from "../shared.js";
import { name } from "./parts.js";
import { drawLineDiff, drawMembers, drawValue, isBrief } from "./values.js";
import { ask } from "./worker.js";

export const SIDES = ["ours", "theirs"] as const;
const MAX_EDITS_DRAWN = 50;

export type ListedConflict = Conflict & { side?: Side };

/** `now` has the choices so far, and `previews` has each side of this conflict besides, unless that failed. */
export async function conflictCard(conflict: ListedConflict, now: Preview, previews: Preview[], onTake: (side: Side) => void): Promise<Node[]> {
  const { path, reason, base, field } = conflict;
  const card: Node[] = [element("h2", "", name(path)), element("p", "quiet", name(reason))];
  if (previews[0] && previews[0].result.digest === previews[1]?.result.digest) card.push(element("p", "notice", "Both choices give the same result. Check it, and take either."));
  const isOfThis = (edit: Preview["replacedEdits"][number]) => edit.path === path || !now.replacedEdits.some((known) => known.path === edit.path);
  card.push(...editNotice(previews.flatMap(({ replacedEdits }) => replacedEdits.filter(isOfThis)), "Taking a side"));

  for (const side of SIDES) {
    const isTaken = conflict.side === side;
    const take = Object.assign(button(`Take ${side}`, () => onTake(side)), { ariaPressed: String(isTaken) });
    const head = element("div", "line", element("h3", "grow", name(now.sides[side])), take);
    card.push(element("section", isTaken ? "side taken" : "side", head, element("div", "value", await drawSide(conflict, conflict[side]))));
  }
  if (base === undefined) return card;
  const title = "before either side changed it";
  const value = element("div", "value", drawValue(base, field));
  card.push(isBrief(base) ? element("section", "side base", element("h3", "", title), value) : element("details", "side base", element("summary", "quiet", title), value));
  return card;
}

/** A long value is told by what the side did to it. */
async function drawSide({ kind, base, field }: Conflict, value: unknown): Promise<Node> {
  if (value === undefined && kind.startsWith("removed-")) return element("span", "removed", "removed it");
  if (value === undefined || base === undefined || (isBrief(value) && isBrief(base))) return drawValue(value, field);
  const edits = await ask("describeEdit", base, value).catch(() => []);
  if (edits.length === 0) return drawValue(value, field);
  const lines = edits.slice(0, MAX_EDITS_DRAWN).map(({ text, detail }) => (detail?.includes("\n") ? drawLineDiff(detail) : element("p", "", name(text))));
  return element("div", "", ...lines, edits.length > lines.length ? element("p", "quiet", `and ${number(edits.length - lines.length)} more`) : "");
}

export function resultCard({ conflicts, replacedEdits }: Preview): Node[] {
  const advice =
    conflicts.length > 0
      ? `With ${counted(conflicts.length, "conflict")} still to settle, it has our side there, or your edit by hand.`
      : "This is what “Finish merge” will write. To change a choice, select its conflict.";
  return [element("h2", "", "The result"), element("p", "quiet", advice), ...editNotice(replacedEdits, "Finishing")];
}

function editNotice(edits: Preview["replacedEdits"], action: string): Node[] {
  if (edits.length === 0) return [];
  const values = drawMembers([...new Map(edits.map(({ path, value }) => [path, value]))]);
  const advice = `${action} replaces this edit by hand, and keeps a backup. To keep the edit, finish first and then make it again.`;
  return [element("div", "notice", element("p", "", advice), values)];
}

/** The command's last line says how to go on. */
export function finishedCard(lines: string[]): Node[] {
  const printed = element("details", "", element("summary", "quiet", "All that awaken printed"), element("pre", "", lines.join("\n")));
  printed.open = lines.some((line) => line.startsWith("warning"));
  return [element("h2", "added", "The merge is written"), element("p", "notice", lines.at(-1) ?? ""), printed];
}
