// The command line.

import { parseArgs } from "node:util";

import { messageOf } from "../errors.js";
import type { Job } from "../protocol.js";

export const HELP = `Look at, compare or merge Awaken 3D projects in a browser.

Usage:
  awaken-view                Open a page to drop files on
  awaken-view A              Look at a project, folder, scene, ship file or model
  awaken-view A B            Compare two versions; either may be REV:PATH, as in git
  awaken-view --merge PATH   Settle the conflicts of a file or folder that git could not merge

Options:
      --port PORT        Listen on this port of 127.0.0.1 [default: any that is free]
      --no-open          Only print the address
      --components FILE  Register the components that FILE describes, as awaken does
      --budget MB        Let a job make MB megabytes of its input, as awaken does
  -h, --help             Print help
  -V, --version          Print version

Exit status: 0 fine; 1 stopped before the merge was finished; 2 the job could not be done.

Example:
  awaken-view HEAD~1:game game`;

const MAX_PORT = 65535;

export interface Arguments {
  wants: "help" | "version" | "serve";
  job: Job;
  /** 0 for any. */
  port: number;
  opensBrowser: boolean;
  /** Those that are the command's. */
  flags: string[];
}

export function readArguments(args: string[]): Arguments {
  const { values, positionals: names } = parse(args);
  const wants = values.help ? "help" : values.version ? "version" : "serve";
  if (wants === "serve" && values.merge && names.length !== 1) throw usage("--merge takes one file or folder");
  if (names.length > 2) throw usage(`there are ${names.length} paths, but at most two can be compared`);
  if (!/^\d+$/.test(values.port) || Number(values.port) > MAX_PORT) throw usage(`a port is a number up to ${MAX_PORT}`);
  const job: Job = { mode: values.merge ? "merge" : names.length === 2 ? "compare" : "look", names };
  const flags = values.components.map((file) => `--components=${file}`);
  if (values.budget !== undefined) {
    if (!/^\d{1,9}$/.test(values.budget)) throw usage("a budget is a whole number of megabytes");
    flags.push(`--budget=${values.budget}`);
    job.limits = { budgetFloor: Number(values.budget) * 1e6 };
  }
  return { wants, job, port: Number(values.port), opensBrowser: !values["no-open"], flags };
}

function parse(args: string[]) {
  try {
    return parseArgs({
      args,
      allowPositionals: true,
      options: {
        merge: { type: "boolean" },
        port: { type: "string", default: "0" },
        "no-open": { type: "boolean" },
        components: { type: "string", multiple: true, default: [] },
        budget: { type: "string" },
        help: { type: "boolean", short: "h" },
        version: { type: "boolean", short: "V" },
      },
    });
  } catch (error) {
    // Node's further sentences are about its own syntax.
    throw usage(messageOf(error).split(/\.\s/)[0] ?? "");
  }
}

function usage(cause: string): Error {
  return new Error(`error[usage]: ${cause}; see \`awaken-view --help\``);
}
