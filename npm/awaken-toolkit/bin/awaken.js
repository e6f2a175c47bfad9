#!/usr/bin/env node
// Runs the native `awaken` from the package for this platform, and ends as that does.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { dirname, join } from "node:path";

/**
 * @typedef {object} Manifest
 * @property {string} name
 * @property {string} version
 * @property {Record<string, string>} [optionalDependencies] The platforms that were built.
 * @property {string} [minGlibc] The oldest glibc that a platform's binary runs on.
 */

/** The exit status of a job that could not be done. An uncaught error would give 1, which means findings. */
const FAILURE = 2;
/** @type {NodeJS.Signals[]} */
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];
const FROM_SOURCE = "install Rust (https://rustup.rs) and run `cargo install --locked --path crates/awaken-cli` in the toolkit's source";
const isWindows = process.platform === "win32";

/**
 * @param {string | URL} file
 * @returns {Manifest}
 */
function readManifest(file) {
  return JSON.parse(readFileSync(file, "utf8"));
}

/** @returns {string | undefined} As in `2.36`; nothing under another C library. */
function glibcVersion() {
  // Otherwise the report may wait for a name server.
  Object.assign(process.report, { excludeNetwork: true });
  return /** @type {{ header: { glibcVersionRuntime?: string } }} */ (process.report.getReport()).header.glibcVersionRuntime;
}

/** @returns {string} The binary's path. It throws the cause and the remedy if there is none that can run. */
function findBinary() {
  const toolkit = readManifest(new URL("../package.json", import.meta.url));
  const glibc = process.platform === "linux" ? glibcVersion() : undefined;
  const platform = `${process.platform}-${process.arch}${process.platform === "linux" && !glibc ? "-musl" : ""}`;
  const name = `${toolkit.name}-${platform}`;
  const built = Object.keys(toolkit.optionalDependencies ?? {});

  let manifestFile;
  try {
    manifestFile = createRequire(import.meta.url).resolve(`${name}/package.json`);
  } catch {
    if (built.includes(name)) {
      throw new Error(
        `the command is in the optional dependency ${name}, which is not installed; ` +
          `run \`npm install --include=optional\`, or \`npm install\` its tarball, ${name}-${toolkit.version}.tgz`,
      );
    }
    const others = built.map((other) => other.slice(toolkit.name.length + 1)).join(", ");
    throw new Error(`${toolkit.name} ${toolkit.version} has the command for ${others}, but not for ${platform}; ${FROM_SOURCE}`);
  }
  const { version, minGlibc } = readManifest(manifestFile);
  if (version !== toolkit.version) {
    throw new Error(
      `${toolkit.name} is ${toolkit.version}, but its command in ${name} is ${version}; ` +
        "install the same version of both, or remove node_modules and run `npm install`",
    );
  }
  // The system's loader would exit with 1.
  if (glibc && minGlibc && glibc.localeCompare(minGlibc, "en", { numeric: true }) < 0) {
    throw new Error(`the command in ${name} needs glibc ${minGlibc}, and this system has ${glibc}; use a newer system, or ${FROM_SOURCE}`);
  }
  return join(dirname(manifestFile), "bin", isWindows ? "awaken.exe" : "awaken");
}

/** @param {string} binary */
function run(binary) {
  // We outlive the binary, so that the shell's prompt does not come back while it still works. A Windows console tells
  // the binary of Ctrl-C itself, and `kill` would end it at once there.
  for (const signal of SIGNALS) {
    process.on(signal, () => isWindows || child.kill(signal));
  }
  const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
  child.on("error", (error) => {
    const { code } = /** @type {NodeJS.ErrnoException} */ (error);
    fail(`${binary}: cannot be started (${code}); remove node_modules and run \`npm install\``);
  });
  child.on("exit", (status, signal) => {
    process.exitCode = signal ? 128 + constants.signals[signal] : (status ?? FAILURE);
    // A shell ends its loop or script only if the program died of the signal.
    if (signal && SIGNALS.includes(signal) && !isWindows) {
      process.removeAllListeners(signal);
      process.kill(process.pid, signal);
    }
  });
}

/**
 * Reports a failure as the binary would.
 * @param {string} message
 */
function fail(message) {
  process.exitCode = FAILURE;
  if (process.argv.includes("--json")) {
    const error = { severity: "error", code: "io", file: null, pointer: "", message };
    console.log(JSON.stringify({ warnings: [], error }, null, 2));
  } else {
    console.error(`error[io]: ${message}`);
  }
}

try {
  run(findBinary());
} catch (error) {
  fail(error instanceof Error ? error.message : String(error));
}
