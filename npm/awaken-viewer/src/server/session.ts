// What the page can ask for, done by the command, one job at a time.
//
// Invariant: only `finish` changes the person's files, at most once, and only to a result that the page was given.

import { createHash } from "node:crypto";
import { writeFile } from "node:fs/promises";

import type { Diagnostic } from "awaken-toolkit";

import type { Choices, Finished, Finishing, Job, Preview, Source } from "../protocol.js";
import type { Command, Printed } from "./command.js";
import { Refused } from "./refused.js";
import type { Scratch } from "./scratch.js";

/** What the address of a Source's bytes starts with. Its digest follows. */
export const DATA = "data/";

/** Of `awaken snapshot`. */
interface FileReply {
  components: string | null;
  warnings: Diagnostic[];
}

/** Of `awaken resolve -o`. */
interface MergeReply extends FileReply, Omit<Preview, "result" | "digest"> {
  versions: string;
  committed: boolean;
}

export class Session {
  readonly job: Job;
  /** Settles once the merge is written. */
  readonly finished: Promise<void>;
  /** What the command printed for each write so far. A write that met a new conflict has not finished the merge. */
  readonly writes: Printed[] = [];
  readonly #command: Command;
  readonly #scratch: Scratch;
  #queue: Promise<unknown> = Promise.resolve();
  #onFinished: () => void = () => {};
  /** The merge that was there at the start. The next step of a rebase may have other conflicts of the same ids. */
  #merge: Pick<MergeReply, "versions" | "committed"> | undefined;

  constructor(job: Job, command: Command, scratch: Scratch) {
    this.job = job;
    this.#command = command;
    this.#scratch = scratch;
    this.finished = new Promise((resolve) => (this.#onFinished = resolve));
  }

  get isFinished(): boolean {
    return this.writes.some(({ status }) => status === 0);
  }

  /** Fails if the job's inputs cannot be read. */
  async check(): Promise<void> {
    if (this.job.mode !== "merge") {
      for (const index of this.job.names.keys()) await this.source(index);
      return;
    }
    const { conflicts } = await this.preview({ take: {} });
    if (this.#merge?.committed && conflicts.length === 0) {
      throw new Refused(409, "error[git]: no merge has stopped, and the last one left no conflict here; leave out --merge to look");
    }
  }

  source(index: number, signal?: AbortSignal): Promise<Source> {
    const { mode, names } = this.job;
    const name = names[index];
    if (name === undefined) throw new Refused(404, "the job has no such source; ask for `job`");
    const against = mode === "compare" ? [`--against=${names[1 - index]}`] : [];
    const read = async (file: string) => {
      const reply = await this.#command.read<FileReply>(["snapshot", `--output=${file}`, ...against], name);
      return this.#keep(name, file, reply);
    };
    return this.#inTurn(() => this.#scratch.withFile(read), signal);
  }

  preview(choices: Choices, signal?: AbortSignal): Promise<Preview> {
    return this.#inTurn(() => this.#withChoices(choices, (flags, name) => this.#preview(flags, name)), signal);
  }

  finish(finishing: Finishing): Promise<Finished> {
    const write = async (flags: string[], name: string) => {
      const { digest, conflicts } = await this.#preview(flags, name);
      if (conflicts.length > 0) {
        const left = conflicts.length === 1 ? "1 conflict is" : `${conflicts.length} conflicts are`;
        throw new Refused(409, `nothing was written, as ${left} left; choose a side for each`);
      }
      if (digest !== finishing.digest) {
        throw new Refused(409, "nothing was written, as the files have changed since you saw the result; look at it again, then finish");
      }
      const printed = await this.#command.write(flags, name);
      this.writes.push(printed);
      const text = (printed.stderr + printed.stdout).trimEnd();
      if (printed.status !== 0) throw new Refused(409, text || "awaken was ended while it wrote; finish again");
      this.#onFinished();
      return { lines: text.split("\n") };
    };
    return this.#inTurn(() => this.#withChoices(finishing, write));
  }

  /** Starts nothing more, and waits for a write that is under way. */
  async stop(): Promise<void> {
    this.#command.stop();
    await this.#queue;
  }

  /** A job whose page has stopped waiting is skipped. */
  #inTurn<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const result = this.#queue.then(() => {
      signal?.throwIfAborted();
      return work();
    });
    this.#queue = result.catch(() => {});
    return result;
  }

  /** The choices go in a file, since thousands would not fit on a command line. */
  #withChoices<T>({ take }: Choices, use: (flags: string[], name: string) => Promise<T>): Promise<T> {
    const [name] = this.job.names;
    if (this.job.mode !== "merge" || name === undefined) throw new Refused(409, "nothing is being merged; start awaken-view with --merge");
    if (this.isFinished) throw new Refused(409, "the merge is finished already; go on in the terminal");
    return this.#scratch.withFile(async (file) => {
      await writeFile(file, JSON.stringify(take));
      return use(["resolve", `--take-from=${file}`], name);
    });
  }

  #preview(flags: string[], name: string): Promise<Preview> {
    return this.#scratch.withFile(async (file) => {
      const reply = await this.#command.read<MergeReply>([...flags, `--output=${file}`], name);
      const { conflicts, settled, sides, replacedEdits, versions, committed } = reply;
      this.#merge ??= { versions, committed };
      if (this.#merge.versions !== versions || this.#merge.committed !== committed) {
        throw new Refused(409, "git is no longer at the merge that this page shows; if it has stopped at another, start awaken-view again");
      }
      const result = await this.#keep(name, file, reply);
      const digest = createHash("sha256").update(JSON.stringify([result.digest, replacedEdits])).digest("hex");
      return { result, conflicts, settled, sides, replacedEdits, digest };
    });
  }

  async #keep(name: string, file: string, { components, warnings }: FileReply): Promise<Source> {
    const { digest, size } = await this.#scratch.keep(file);
    return { name, url: DATA + digest, size, digest, components, warnings };
  }
}
