// Doing what a person asks for, one thing at a time, and saying how far it is or why it failed.

import type { Progress } from "awaken-toolkit";

import { messageOf } from "../errors.js";
import { button, element } from "../shared.js";
import { part } from "./parts.js";

const phaseText = element("span", "clipped");
const bar = Object.assign(element("progress", ""), { ariaHidden: "true" });
let queue = Promise.resolve();
let pending = 0;

part("progress").append(phaseText, bar);

export function showProgress({ phase, done, total }: Progress): void {
  if (phaseText.textContent !== phase) phaseText.textContent = phase;
  if (total > 0) bar.value = done / total;
  else bar.removeAttribute("value");
}

export function showFailure(error: unknown): void {
  const failure = part("failure");
  failure.replaceChildren(element("p", "grow", messageOf(error)), button("Dismiss", () => (failure.hidden = true)));
  failure.hidden = false;
}

/** Runs `job` after those before it. It never rejects. */
export function attempt(job: () => Promise<void>): Promise<void> {
  if (pending === 0) part("failure").hidden = true;
  countPending(1);
  queue = queue.then(job).catch(showFailure).finally(() => countPending(-1));
  return queue;
}

/** Makes an `attempt` that drops each job for which a later one is waiting, as when a key is held down in a list. */
export function latestOnly(): (job: () => Promise<void>) => void {
  let latest: unknown;
  return (job) => {
    latest = job;
    void attempt(async () => (latest === job ? job() : undefined));
  };
}

function countPending(change: number): void {
  if (pending === 0) showProgress({ phase: "Working", done: 0, total: 0 });
  pending += change;
  part("progress").hidden = pending === 0;
  document.body.toggleAttribute("data-busy", pending > 0);
}
