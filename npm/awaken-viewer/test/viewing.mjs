// Starting the installed `awaken-view`, and repositories for it. Each lasts as long as the test `t` that asked for it.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { AWAKEN, TESTDATA, fixture } from "../../awaken-toolkit/test/setting.mjs";

/** The tests run in a folder where the packages are installed. */
export const VIEWER = resolve("node_modules/awaken-viewer");

const ENV = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_"))),
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_CONFIG_GLOBAL: devNull,
  GIT_AUTHOR_NAME: "Tester",
  GIT_AUTHOR_EMAIL: "tester@example.com",
  GIT_COMMITTER_NAME: "Tester",
  GIT_COMMITTER_EMAIL: "tester@example.com",
  GIT_EDITOR: "true",
};

/** An empty folder in which git, the command and the viewer run. */
export class Sandbox {
  #viewers = [];

  constructor(t) {
    this.home = mkdtempSync(join(tmpdir(), "awaken-test-"));
    this.folder = join(this.home, "work");
    /** Where the viewer keeps its temporary files. */
    this.temporary = join(this.home, "tmp");
    for (const folder of [this.folder, this.temporary]) mkdirSync(folder);
    this.env = { ...ENV, GIT_CEILING_DIRECTORIES: this.home, TMPDIR: this.temporary, TEMP: this.temporary };
    t.after(async () => {
      await Promise.all(this.#viewers.map((viewer) => viewer.stop()));
      rmSync(this.home, { recursive: true });
    });
  }

  path(name) {
    return join(this.folder, name);
  }

  /** Puts the demo game at `project`: a file if that ends in `.awaken`, and otherwise a folder. */
  addDemo(project) {
    if (project.endsWith(".awaken")) writeFileSync(this.path(project), fixture("demo.awaken"));
    else this.awaken(["unpack", join(TESTDATA, "demo.awaken"), project]);
    return this;
  }

  /** What it prints. It must exit with `status`. */
  awaken(args, status = 0) {
    return this.#run(AWAKEN, args, status);
  }

  git(args, status = 0) {
    return this.#run("git", args, status);
  }

  commit() {
    this.git(["add", "--all"]);
    this.git(["commit", "--quiet", "--message", "Edit"]);
  }

  #run(program, args, expected) {
    const { status, stdout, stderr } = spawnSync(program, args, { cwd: this.folder, env: this.env, encoding: "utf8" });
    assert.equal(status, expected, `${args.join(" ")}\n${stdout}${stderr}`);
    return stdout;
  }

  /** Starts `awaken-view` with just these arguments. `ended` gives its `status`, `stdout` and `stderr`; `stop` is Ctrl-C. */
  launch(args, env = {}) {
    const child = spawn(process.execPath, [join(VIEWER, "bin/awaken-view.js"), ...args], { cwd: this.folder, env: { ...this.env, ...env } });
    const printed = { stdout: "", stderr: "" };
    for (const name of Object.keys(printed)) child[name].setEncoding("utf8").on("data", (text) => (printed[name] += text));
    const ended = once(child, "close").then(([status]) => ({ status, ...printed }));
    const viewer = { child, printed, ended, stop: () => (child.kill("SIGINT"), ended) };
    this.#viewers.push(viewer);
    return viewer;
  }

  /** Starts `awaken-view` without a browser, and waits until it serves the page at `url`. */
  view(...args) {
    return serving(this.launch(["--no-open", ...args]));
  }
}

export async function serving(viewer) {
  const first = await Promise.race([once(viewer.child.stdout, "data"), viewer.ended]);
  assert.ok(Array.isArray(first), `awaken-view ended: ${first.stderr}`);
  return { ...viewer, url: first[0].trim() };
}

/** A repository that is set up, with the demo game committed at `project` on the branch `main`. */
export function repository(t, project) {
  const sandbox = new Sandbox(t).addDemo(project);
  sandbox.git(["init", "--quiet", "--initial-branch", "main"]);
  writeFileSync(sandbox.path(".gitignore"), "*.bak\n*.bak.*\n");
  sandbox.awaken(["git-setup"]);
  sandbox.commit();
  return sandbox;
}

/** Each edit is a command and what follows its PROJECT. These conflict twice, and the camera's change is theirs alone. */
export const EDITS = {
  ours: [["set", "Level 1/Sun", "Light.intensity=4"], ["set", "Level 1/Flag", "Transform.position.y=3"]],
  theirs: [["set", "Level 1/Sun", "Light.intensity=5"], ["set", "Level 1/Flag", "Transform.position.y=0.25"], ["set", "Level 1/Camera", "Camera.fovDeg=42"]],
};

/** A repository in which `git merge other` has stopped at the conflicts of these edits. */
export function stoppedMerge(t, project, { ours, theirs } = EDITS) {
  const sandbox = repository(t, project);
  for (const [branch, edits] of [[["-b", "other"], theirs], [["main"], ours]]) {
    sandbox.git(["checkout", "--quiet", ...branch]);
    for (const [command, ...rest] of edits) sandbox.awaken([command, project, ...rest]);
    sandbox.commit();
  }
  sandbox.git(["merge", "other"], 1);
  return sandbox;
}
