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
import type { Screen } from "./screen.js";
import { fetchPreview, finishMerge } from "./server.js";
import { sidesOfConflict } from "./sides.js";
import { attempt } from "./status.js";

/** The choices outlast loading the page again. The address differs for each run of the server. */
const STORAGE_KEY = `choices ${location.pathname}`;

export class Merge {
  readonly #screen: Screen;
  readonly #list = new List<ListedConflict>({
    label: "Conflicts",
    empty: "There is no conflict",
    draw: (conflict) => this.#drawRow(conflict),
    text: ({ id, path, reason }) => `${id} ${path} ${reason}`,
    onSelect: ({ id }) => this.#goTo(id),
  });
  readonly #showResult = button("Show the result", () => this.#goTo(undefined));
  readonly #finishButton = button("Finish merge", () => {
    // A second click, waiting behind one that is refused, must not finish a result that nobody has seen.
    const { digest } = this.#preview;
    void attempt(() => this.#finish(digest));
  });
  #take: Record<string, Side> = {};
  #preview!: Preview;
  /** In the order in which they first came up, so that a choice moves none. */
  #conflicts = new Map<string, ListedConflict>();
  /** Undefined while the result is shown. */
  #shownId: string | undefined;
  /** How often the person has asked for another card. Only the last counts. */
  #turns = 0;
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
    await this.#show(this.#preview.conflicts[0]?.id);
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
    const turn = ++this.#turns;
    part("conflict").inert = true;
    void attempt(async () => {
      try {
        if (turn === this.#turns) await this.#show(id);
      } finally {
        if (turn === this.#turns) {
          this.#list.select(this.#conflicts.get(this.#shownId ?? ""));
          part("conflict").inert = false;
        }
      }
    });
  }

  /** Selects it too, unless the person has meanwhile selected another. */
  async #show(id: string | undefined): Promise<void> {
    if (this.#isFinished) return;
    const conflict = this.#conflicts.get(id ?? "");
    const card = conflict ? await this.#showSides(conflict) : await this.#showWhole();
    this.#shownId = conflict?.id;
    if (!part("conflict").inert) this.#list.select(conflict);
    this.#showCard(card, part("conflict").contains(document.activeElement));
  }

  async #showSides(conflict: ListedConflict): Promise<Node[]> {
    const { ours, theirs } = this.#preview.sides;
    let previews: Preview[] = [];
    await this.#draw(async () => {
      previews = await Promise.all(SIDES.map((side) => fetchPreview({ take: { ...this.#take, [conflict.id]: side } })));
      await this.#screen.open(previews.map(({ result }) => result), { sides: sidesOfConflict(ours, theirs), conflict });
    });
    return conflictCard(conflict, this.#preview, previews, (side) => void attempt(() => this.#settle(conflict.id, side)));
  }

  /** It asks again, since the files may have changed. */
  async #showWhole(): Promise<Node[]> {
    await this.#choose(this.#take);
    await this.#draw(() => this.#screen.open([this.#preview.result], { sides: null, conflict: null }));
    return resultCard(this.#preview);
  }

  /** A file can be merged that cannot be drawn, and its values must still be offered. */
  async #draw(job: () => Promise<void>): Promise<void> {
    try {
      await job();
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

  async #finish(digest: string): Promise<void> {
    if (this.#isFinished) return;
    const { lines } = await finishMerge({ take: this.#take, digest }).catch(async (refusal: unknown) => {
      // If the files have changed meanwhile, the person must see the new result before finishing again.
      await this.#show(undefined).catch(() => {});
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
