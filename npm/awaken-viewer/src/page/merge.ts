// A merge at which git has stopped: its conflicts, the sides of each, and finishing.
//
// Invariant: every conflict and picture is the command's answer to some choices. The page keeps only the choices.

import type { Side } from "awaken-toolkit";

import { messageOf } from "../errors.js";
import type { Preview } from "../protocol.js";
import { button, counted, element, number } from "../shared.js";
import { type ListedConflict, SIDES, conflictCard, finishedCard, resultCard } from "./cards.js";
import { List } from "./list.js";
import { name, part } from "./parts.js";
import type { OpenSettings, Screen } from "./screen.js";
import { fetchPreview, finishMerge } from "./server.js";
import { sidesOfConflict } from "./sides.js";
import { attempt, latestOnly } from "./status.js";

/** The choices outlast loading the page again. The address differs for each run of the server. */
const STORAGE_KEY = `choices ${location.pathname}`;

export class Merge {
  readonly #screen: Screen;
  readonly #whenFree = latestOnly();
  readonly #list = new List<ListedConflict>({
    label: "Conflicts",
    empty: "There is no conflict",
    draw: (conflict) => this.#drawRow(conflict),
    text: ({ id, path, reason }) => `${id} ${path} ${reason}`,
    onSelect: ({ id }) => this.#goTo(id),
  });
  readonly #showResult = button("Show the result", () => {
    this.#list.select(undefined);
    this.#goTo(undefined);
  });
  readonly #finishButton = button("Finish merge", () => void attempt(() => this.#finish()));
  #take: Record<string, Side> = {};
  #preview!: Preview;
  /** In the order in which they first came up, so that a choice moves none. */
  #conflicts = new Map<string, ListedConflict>();
  /** Undefined while the result is shown. */
  #shownId: string | undefined;
  #isFinished = false;

  constructor(screen: Screen) {
    this.#screen = screen;
    this.#finishButton.className = "primary";
  }

  async start(): Promise<void> {
    const kept = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "{}") as Record<string, Side>;
    // The command lists the settled ones last.
    if (Object.keys(kept).length > 0) this.#conflicts = listOf(await fetchPreview({ take: {} }));
    await this.#choose(kept);
    this.#screen.conflictsPanel.append(this.#list.root);
    part("actions").prepend(this.#showResult, this.#finishButton);
    await this.#select(this.#preview.conflicts[0]?.id);
  }

  async #choose(take: Record<string, Side>): Promise<void> {
    const { conflicts } = (this.#preview = await fetchPreview({ take }));
    this.#take = take;
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(take));
    const now = listOf(this.#preview);
    for (const id of this.#conflicts.keys()) if (!now.has(id)) this.#conflicts.delete(id);
    for (const [id, conflict] of now) this.#conflicts.set(id, conflict);

    this.#list.show([...this.#conflicts.values()], this.#conflicts.get(this.#list.selected?.id ?? ""));
    this.#screen.tabs.offer("Conflicts", true, now.size);
    this.#finishButton.disabled = conflicts.length > 0;
    const progress = conflicts.length > 0 ? `${number(conflicts.length)} of ${counted(now.size, "conflict")} left` : "No conflict is left";
    part("summary").replaceChildren(element("span", "", progress), element("span", "quiet", "Nothing is written until you finish"));
  }

  /** Until the next card is there, the last one must not look as if it were of the conflict that is selected. */
  #goTo(id: string | undefined): void {
    part("conflict").inert = true;
    this.#whenFree(() => this.#show(id).finally(() => (part("conflict").inert = this.#list.selected?.id !== this.#shownId)));
  }

  #select(id: string | undefined): Promise<void> {
    this.#list.select(this.#conflicts.get(id ?? ""));
    return this.#show(id);
  }

  async #show(id: string | undefined): Promise<void> {
    if (this.#isFinished) return;
    const conflict = this.#conflicts.get(id ?? "");
    let card;
    if (conflict) {
      const previews = await Promise.all(SIDES.map((side) => fetchPreview({ take: { ...this.#take, [conflict.id]: side } })));
      const { ours, theirs } = this.#preview.sides;
      await this.#draw(previews, { sides: sidesOfConflict(ours, theirs), conflict });
      card = await conflictCard(conflict, this.#preview, previews, (side) => void attempt(() => this.#settle(conflict.id, side)));
    } else {
      await this.#choose(this.#take);
      await this.#draw([this.#preview], { sides: null, conflict: null });
      card = resultCard(this.#preview);
    }
    this.#shownId = conflict?.id;
    this.#showCard(card, part("conflict").contains(document.activeElement));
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
    card.hidden = card.inert = false;
    card.replaceChildren(...content);
    if (takesFocus) Object.assign(card.querySelector("h2")!, { tabIndex: -1 }).focus();
  }

  async #settle(id: string, side: Side): Promise<void> {
    // A second click may have waited behind the first.
    if (id !== this.#shownId || this.#isFinished) return;
    await this.#choose({ ...this.#take, [id]: side });
    const listed = [...this.#conflicts.values()];
    const at = listed.findIndex((conflict) => conflict.id === id);
    await this.#select([...listed.slice(at + 1), ...listed].find((conflict) => !conflict.side)?.id);
  }

  async #finish(): Promise<void> {
    if (this.#isFinished) return;
    const { lines } = await finishMerge({ take: this.#take, digest: this.#preview.digest }).catch(async (refusal: unknown) => {
      // If the files have changed meanwhile, the person must see the new result before finishing again.
      await this.#select(undefined).catch(() => {});
      throw refusal;
    });
    this.#isFinished = true;
    this.#finishButton.hidden = this.#showResult.hidden = true;
    this.#screen.tabs.offer("Conflicts", false);
    part("summary").replaceChildren("The merge is written");
    this.#showCard(finishedCard(lines), true);
  }

  #drawRow({ path, reason, side }: ListedConflict): Node[] {
    const state = Object.assign(element("span", side ? "sign added" : "sign warning", side ? "✓" : "!"), { ariaHidden: "true" });
    return [state, element("div", "grow", name(path, "clamped"), name(side ? `took ${this.#preview.sides[side]}` : reason, "quiet clamped"))];
  }
}

function listOf({ conflicts, settled }: Preview): Map<string, ListedConflict> {
  return new Map([...conflicts, ...settled].map((conflict) => [conflict.id, conflict]));
}
