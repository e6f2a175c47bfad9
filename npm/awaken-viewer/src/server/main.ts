// `awaken-view`: checks its inputs, then serves the page until the merge is finished or it is told to stop.

import { messageOf } from "../errors.js";
import { type Arguments, HELP, readArguments } from "./arguments.js";
import { openBrowser } from "./browser.js";
import { Command } from "./command.js";
import { listen } from "./http.js";
import { findToolkit, pageFiles, versionOf } from "./installed.js";
import { Scratch } from "./scratch.js";
import { Session } from "./session.js";

const UNFINISHED = 1;
const FAILURE = 2;
const SIGNALS: NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];

async function run(args: Arguments): Promise<number> {
  if (args.wants !== "serve") {
    console.log(args.wants === "help" ? HELP : `awaken-view ${versionOf()}`);
    return 0;
  }
  const toolkit = findToolkit();
  const stopped = new Promise<"stopped">((resolve) => {
    for (const signal of SIGNALS) process.on(signal, () => resolve("stopped"));
  });
  const scratch = new Scratch();
  process.on("exit", () => scratch.remove());
  const session = new Session(args.job, new Command(toolkit, args.flags), scratch);

  if ((await Promise.race([stopped, session.check()])) === "stopped") {
    await session.stop();
    return conclude(session);
  }
  const { url, close } = await listen({ session, scratch, files: pageFiles(toolkit) }, args.port);
  console.log(url);
  if (args.opensBrowser) {
    // A browser in a sandbox, or outside WSL, may start and then not find the file. No exit status tells of that.
    console.error("If no browser shows the viewer, open that address in one.");
    openBrowser(url, scratch, () => console.error("No browser could be started."));
  }
  console.error(args.job.mode === "merge" ? "Nothing is written until you finish there. Ctrl-C gives up." : "Ctrl-C stops the viewer.");

  await Promise.race([stopped, session.finished]);
  await session.stop();
  await close();
  return conclude(session);
}

/** Says what became of a merge, and gives the exit status. */
function conclude({ job, writes, isFinished }: Session): number {
  for (const { stdout, stderr } of writes) {
    process.stderr.write(stderr);
    process.stdout.write(stdout);
  }
  if (job.mode !== "merge" || isFinished) return 0;
  const isUntouched = writes.every(({ status }) => status === FAILURE);
  console.error(isUntouched ? "The merge was not finished, and nothing was written." : "The merge was not finished.");
  return UNFINISHED;
}

// A terminal or pipe that has closed must not cut a write short.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

try {
  process.exitCode = await run(readArguments(process.argv.slice(2)));
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = FAILURE;
}
