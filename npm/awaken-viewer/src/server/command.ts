// Running the toolkit's `awaken` command.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";

import type { Diagnostic } from "awaken-toolkit";

import { Refused } from "./refused.js";

/** 0 and 1 both come with a result. */
const MAX_STATUS_WITH_RESULT = 1;

export interface Printed {
  /** `null` if a signal ended it. */
  status: number | null;
  stdout: string;
  stderr: string;
}

export class Command {
  readonly #script: string;
  readonly #flags: string[];
  #reading: ChildProcess | undefined;
  #isStopped = false;

  /** `flags` go to every run. */
  constructor(toolkit: string, flags: string[]) {
    this.#script = join(toolkit, "bin", "awaken.js");
    this.#flags = flags;
  }

  /** The `--json` of a run that changes none of the person's files. */
  async read<Reply>(flags: string[], path: string): Promise<Reply> {
    const { status, stdout, stderr } = await this.#read([...flags, "--json"], path);
    if (status !== null && status <= MAX_STATUS_WITH_RESULT && stdout) return JSON.parse(stdout) as Reply;
    if (!stdout) throw new Refused(500, `error[io]: awaken ended without a result; try again\n${stderr}`.trim());
    // Only the text has the error as the command words it, with the note on what to type for `awaken`.
    const again = await this.#read(flags, path);
    const { error } = JSON.parse(stdout) as { error: Diagnostic };
    throw new Refused(409, again.status === status ? again.stderr.trim() : error.message);
  }

  /** A run that goes to its end whatever happens to us. In its own group, it does not get the terminal's Ctrl-C. */
  write(flags: string[], path: string): Promise<Printed> {
    return printedBy(this.#start(flags, path, true));
  }

  /** Ends a run that only reads, and starts no other. */
  stop(): void {
    this.#isStopped = true;
    this.#reading?.kill();
  }

  #read(flags: string[], path: string): Promise<Printed> {
    this.#reading = this.#start(flags, path, false);
    return printedBy(this.#reading);
  }

  #start(flags: string[], path: string, detached: boolean): ChildProcess {
    if (this.#isStopped) throw new Refused(503, "awaken-view is stopping; start it again");
    const args = [this.#script, ...flags, ...this.#flags, "--", path];
    const env = { ...process.env, NO_COLOR: "1" };
    return spawn(process.execPath, args, { stdio: ["ignore", "pipe", "pipe"], env, detached, windowsHide: true });
  }
}

async function printedBy(child: ChildProcess): Promise<Printed> {
  const [stdout, stderr] = [child.stdout, child.stderr].map((stream) => (stream ? text(stream) : ""));
  const [out = "", err = ""] = await Promise.all([stdout, stderr, once(child, "close")]);
  return { status: child.exitCode, stdout: out, stderr: err };
}
