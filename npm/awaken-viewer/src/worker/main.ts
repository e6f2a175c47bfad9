// The worker: it answers the page's calls, one at a time and in order.

import { configure, diff } from "awaken-toolkit";

import { messageOf } from "../errors.js";
import type { Answer, Calls, Request } from "../messages.js";
import { sortDropped } from "./dropped.js";
import { Session } from "./session.js";

let session: Session | undefined;
let queue = Promise.resolve();

function tell(answer: Answer): void {
  postMessage(answer);
}

function current(): Session {
  if (!session) throw new Error("nothing is open");
  return session;
}

const calls: Calls = {
  sortDropped,
  async open(given, settings) {
    // A file that cannot be opened leaves the last one as it was.
    const [next, opened] = await Session.open(given, settings, (progress) => tell({ progress }));
    session = next;
    return opened;
  },
  showScene: (scene) => current().showScene(scene),
  showAsset: (asset) => current().showAsset(asset),
  showEntity: (row) => current().showEntity(row),
  rowOf: (version, entity) => current().rowOf(version, entity),
  async describeEdit(base, edited) {
    // Under this key, text is compared line by line.
    const fileOf = (value: unknown) => new TextEncoder().encode(JSON.stringify(typeof value === "string" ? { source: value } : value));
    return (await diff(fileOf(base), fileOf(edited))).changes;
  },
  pose: (seconds, clip) => current().pose(seconds, clip),
};

async function answer({ id, call, args }: Request): Promise<void> {
  try {
    tell({ id, value: await (calls[call] as (...args: unknown[]) => unknown)(...args) });
  } catch (error) {
    tell({ id, failure: messageOf(error) });
  }
}

configure({ onProgress: (progress) => tell({ progress }) });
addEventListener("message", (event: MessageEvent<Request>) => {
  queue = queue.then(() => answer(event.data));
});
