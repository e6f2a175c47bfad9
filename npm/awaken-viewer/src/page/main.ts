// The page: it asks the server what to show, and shows that or whatever is dropped on it.

import "../../../../crates/awaken-cli/src/report/shared/look.css";
import "./main.css";

import type { Given } from "../messages.js";
import { button } from "../shared.js";
import { acceptFiles } from "./dropping.js";
import { Merge } from "./merge.js";
import { part, setTitle } from "./parts.js";
import { Screen } from "./screen.js";
import { fetchJob, fetchSource } from "./server.js";
import { sidesOfDiff } from "./sides.js";
import { attempt } from "./status.js";
import { themeButton } from "./theme.js";
import { ask } from "./worker.js";

const screen = new Screen();
const swap = button("Swap", () => void attempt(() => open(opened.toReversed())));
let opened: Given[] = [];

async function open(given: Given[]): Promise<void> {
  const names = given.map(({ name }) => name);
  const [old = "", next] = names;
  await screen.open(given, { sides: next === undefined ? null : sidesOfDiff(old, next) });
  opened = given;
  setTitle(names.join(" → "));
  // Only the order of dropped files is a guess.
  swap.hidden = given.length < 2 || given.some((file) => "url" in file);
}

async function start(): Promise<void> {
  const { mode, names, limits } = await fetchJob();
  screen.limits = limits;
  if (mode === "merge") {
    setTitle(`Merging ${names.join()}`);
    return new Merge(screen).start();
  }
  part("actions").prepend(swap, ...acceptFiles(async (files) => open(await ask("sortDropped", files))));
  part("welcome").hidden = names.length > 0;
  if (names.length > 0) await open(await Promise.all(names.map((_, index) => fetchSource(index))));
}

swap.hidden = true;
part("actions").append(themeButton(() => screen.followTheme()));
void attempt(start);
