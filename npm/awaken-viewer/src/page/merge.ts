// A merge at which git has stopped: its conflicts, the sides of each, and finishing.
//
// Invariant: every conflict and picture is the command's answer to some choices. The page keeps only the choices.

import type { Conflict, Side } from "awaken-toolkit";

import { messageOf } from "../errors.js";
import type { Preview } from "../protocol.js";
import { button, counted, element, number } from "../shared.js";
import { List } from "./list.js";
import { name, part } from "./parts.js";
import type { OpenSettings, Screen } from "./screen.js";
import { fetchPreview, finishMerge } from "./server.js";
import { attempt, latestOnly } from "./status.js";
import { drawValue } from "./values.js";

type Listed = Conflict & { side?: Side };

const SIDES = ["ours", "theirs"] as const;
/** The choices outlast loading the page again. The address differs for each run of the server. */
const STORAGE_KEY = `choices ${location.pathname}`;

export class Merge {
  readonly #screen: Screen;
  readonly #whenFree = latestOnly();
  readonly #list = new List<Listed>({
    label: "Conflicts",
    empty: "There is no conflict",
    draw: (conflict) => this.#drawRow(conflict),
    text: ({ id, path, reason }) => `${id} ${path} ${reason}`,
    onSelect: ({ id }) => this.#whenFree(() => this.#show(id)),
  });
  readonly #showResult = button("Show the result", () => this.#whenFree(() => this.#show(undefined)));
  readonly #finishButton = button("Finish merge", () => void attempt(() => this.#finish()));
  #take: Record<string, Side> = {};
  #preview!: Preview;
  /** In the order in which they first came up, so that a choice moves none. */
  #conflicts = new Map<string, Listed>();
  /** Undefined while the result is shown. */
  #shownId: string | undefined;
  #isFinished = false;

  constructor(screen: Screen) {
    this.#screen = screen;
    this.#finishButton.className = "primary";
  }

  async start(): Promise<void> {
    const kept = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "{}") as Record<string, Side>;
    // They are stale if the merge was begun anew, and the next load must then do without them.
    sessionStorage.removeItem(STORAGE_KEY);
    await this.#choose(kept);
    this.#screen.conflictsPanel.append(this.#list.root);
    part("actions").prepend(this.#showResult, this.#finishButton);
    await this.#show(this.#preview.conflicts[0]?.id);
  }

  async #choose(take: Record<string, Side>): Promise<void> {
    const { conflicts, settled } = (this.#preview = await fetchPreview({ take }));
    this.#take = take;
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(take));
    const now = new Map<string, Listed>([...conflicts, ...settled].map((conflict) => [conflict.id, conflict]));
    for (const id of this.#conflicts.keys()) if (!now.has(id)) this.#conflicts.delete(id);
    for (const [id, conflict] of now) this.#conflicts.set(id, conflict);

    this.#list.show([...this.#conflicts.values()]);
    this.#screen.tabs.offer("Conflicts", true, now.size);
    this.#finishButton.disabled = conflicts.length > 0;
    const progress = conflicts.length > 0 ? `${number(conflicts.length)} of ${counted(now.size, "conflict")} left` : "No conflict is left";
    part("summary").replaceChildren(element("span", "", progress), element("span", "quiet", "Nothing is written until you finish"));
  }

  async #show(id: string | undefined): Promise<void> {
    if (this.#isFinished) return;
    const conflict = this.#conflicts.get(id ?? "");
    const hadFocus = part("conflict").contains(document.activeElement);
    if (conflict) {
      const sides = await Promise.all(SIDES.map((side) => fetchPreview({ take: { ...this.#take, [conflict.id]: side } })));
      const names = SIDES.map((side) => this.#preview.sides[side]);
      await this.#draw(sides, { names, conflict: conflict.path });
    } else {
      await this.#choose(this.#take);
      await this.#draw([this.#preview], { names: [], conflict: null });
    }
    this.#shownId = conflict?.id;
    this.#list.select(conflict);
    this.#showCard(conflict ? this.#drawConflict(conflict) : this.#drawResult(), hadFocus);
  }

  /** A file can be merged that cannot be drawn, and its values must still be offered. */
  async #draw(previews: Preview[], settings: OpenSettings): Promise<void> {
    try {
      await this.#screen.open(previews.map(({ result }) => result), settings);
    } catch (error) {
      await this.#screen.showNothing(`This cannot be drawn: ${messageOf(error)}`);
    }
  }

  /** The focus goes to the heading and not to a button, so that a key which repeats takes no further side. */
  #showCard(content: Node[], takesFocus: boolean): void {
    const card = part("conflict");
    card.hidden = false;
    card.replaceChildren(...content);
    if (takesFocus) Object.assign(card.querySelector("h2")!, { tabIndex: -1 }).focus();
  }

  async #settle(id: string, side: Side): Promise<void> {
    // A second click may have waited behind the first.
    if (id !== this.#shownId || this.#isFinished) return;
    await this.#choose({ ...this.#take, [id]: side });
    const listed = [...this.#conflicts.values()];
    const at = listed.findIndex((conflict) => conflict.id === id);
    await this.#show([...listed.slice(at + 1), ...listed].find((conflict) => !conflict.side)?.id);
  }

  async #finish(): Promise<void> {
    if (this.#isFinished) return;
    const { lines } = await finishMerge({ take: this.#take, digest: this.#preview.result.digest }).catch(async (refusal: unknown) => {
      // If the files have changed meanwhile, the person must see the new result before finishing again.
      await this.#show(undefined).catch(() => {});
      throw refusal;
    });
    this.#isFinished = true;
    this.#finishButton.hidden = this.#showResult.hidden = true;
    this.#screen.tabs.offer("Conflicts", false);
    part("summary").replaceChildren("The merge is written");
    this.#showCard([element("h2", "added", "The merge is written"), element("pre", "", lines.join("\n")), element("p", "quiet", "You can close this page.")], true);
  }

  #drawRow({ path, reason, side }: Listed): Node[] {
    const state = Object.assign(element("span", side ? "sign added" : "sign warning", side ? "✓" : "!"), { ariaHidden: "true" });
    return [state, element("div", "grow", name(path, "clamped"), name(side ? `took ${this.#preview.sides[side]}` : reason, "quiet clamped"))];
  }

  #drawConflict(conflict: Listed): Node[] {
    const { id, path, reason, base, field } = conflict;
    const drawSide = (side: Side) => {
      const isTaken = conflict.side === side;
      const take = Object.assign(button(`Take ${side}`, () => void attempt(() => this.#settle(id, side))), { ariaPressed: String(isTaken) });
      const head = element("div", "line", element("h3", "grow", name(this.#preview.sides[side])), take);
      return element("section", isTaken ? "side taken" : "side", head, element("div", "value", drawValue(conflict[side], field)));
    };
    const before = element("section", "side base", element("h3", "", "before either side changed it"), element("div", "value", drawValue(base, field)));
    return [element("h2", "", name(path)), element("p", "quiet", name(reason)), ...SIDES.map(drawSide), before];
  }

  #drawResult(): Node[] {
    const left = this.#preview.conflicts.length;
    const advice = left > 0 ? `It has our side of the ${counted(left, "conflict")} still to settle.` : "This is what “Finish merge” will write. To change a choice, select its conflict.";
    return [element("h2", "", "The result"), element("p", "quiet", advice)];
  }
}
