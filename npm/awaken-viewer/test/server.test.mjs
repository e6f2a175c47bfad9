// `awaken-view`: its command line, and its side of src/protocol.ts.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { delimiter, dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { findChromium } from "../../awaken-toolkit/test/browser.mjs";
import { filesUnder, fixture, readPath, requireTool } from "../../awaken-toolkit/test/setting.mjs";
import { Sandbox, VIEWER, repository, serving, stoppedMerge } from "./viewing.mjs";

const onUnix = { skip: process.platform === "win32" };

/** Unlike `fetch`, it sends the path and the headers as they are. A route that starts with `/` lacks the secret. */
async function send({ url }, route, { body, headers = {}, method = body === undefined ? "GET" : "POST" } = {}) {
  const { hostname, port, pathname, origin } = new URL(url);
  const own = body === undefined ? {} : { origin, "content-type": "application/json" };
  const sent = Object.fromEntries(Object.entries({ ...own, ...headers }).filter(([, value]) => value !== undefined));
  const asking = request({ hostname, port, method, path: route.startsWith("/") ? route : pathname + route, headers: sent, agent: false });
  const [response] = await once(asking.end(typeof body === "object" ? JSON.stringify(body) : body), "response");
  const bytes = await buffer(response);
  const isJson = response.headers["content-type"] === "application/json";
  return { status: response.statusCode, headers: response.headers, bytes, json: isJson ? JSON.parse(bytes) : undefined };
}

async function ask(viewer, route, body) {
  const { status, json, bytes } = await send(viewer, route, { body });
  assert.equal(status, 200, json?.message);
  return json ?? bytes;
}

async function assertRefused(answer, status, message = /./) {
  assert.equal((await answer).status, status);
  assert.match((await answer).json.message, message);
}

/** What finishes the merge with `side` for each conflict. */
async function finishing(viewer, side) {
  const { conflicts } = await ask(viewer, "preview", { take: {} });
  const take = Object.fromEntries(conflicts.map(({ id }) => [id, side]));
  return { take, digest: (await ask(viewer, "preview", { take })).digest };
}

/** Starts `awaken-view` with a shell script in place of the program that opens the browser. */
function viewWithOpener(sandbox, script) {
  const programs = sandbox.path("bin");
  mkdirSync(programs);
  for (const name of ["open", "xdg-open"]) writeFileSync(join(programs, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return serving(sandbox.launch([], { PATH: programs + delimiter + process.env.PATH }));
}

test("it has the toolkit's version, help, and the licence of what it bundles", async (t) => {
  const sandbox = new Sandbox(t);
  const { version } = JSON.parse(readFileSync("node_modules/awaken-toolkit/package.json"));
  assert.deepEqual(JSON.parse(readFileSync(join(VIEWER, "package.json"))).dependencies, { "awaken-toolkit": version });
  assert.deepEqual(await sandbox.launch(["--version"]).ended, { status: 0, stdout: `awaken-view ${version}\n`, stderr: "" });
  assert.match((await sandbox.launch(["--help"]).ended).stdout, /awaken-view --merge PATH/);
  assert.match(readFileSync(join(VIEWER, "THIRD-PARTY-NOTICES"), "utf8"), /\nthree [\d.]+ \(MIT\)\n[^]*Permission is hereby granted/);
});

test("bad input is an error before anything is served", async (t) => {
  const sandbox = repository(t, "game.awaken");
  writeFileSync(sandbox.path("cut.awaken"), fixture("bad/cut-in-header.awaken"));
  const taken = createServer().listen(0, "127.0.0.1");
  t.after(() => taken.close());
  await once(taken, "listening");
  const cases = [
    [["--prot", "1"], /^error\[usage\]: Unknown option '--prot'; see/],
    [["--port", "65536"], /a port is a number/],
    [["--port", String(taken.address().port)], /cannot listen .* --port/],
    [["a", "b", "c"], /at most two/],
    [["--budget", "much"], /a budget is/],
    [["game.awaken", "--components", "cut.awaken"], /cut\.awaken/],
    [["--merge"], /one file or folder/],
    [["--", "--json"], /^error\[io\]: --json: /],
    [["cut.awaken"], /^error\[.*\]: cut\.awaken: /],
    [["game.awaken", "mian:game.awaken"], /git knows no revision "mian"/],
    [["--merge", "game.awaken"], /git has no conflict in this file/],
  ];
  for (const [args, message] of cases) {
    const { status, stdout, stderr } = await sandbox.launch(["--no-open", ...args]).ended;
    assert.deepEqual([status, stdout], [2, ""], stderr);
    assert.match(stderr, message);
  }
  assert.deepEqual(readdirSync(sandbox.temporary), []);
});

test("the browser is led to the address by a private file, and no argument holds it", onUnix, async (t) => {
  const sandbox = new Sandbox(t);
  const viewer = await viewWithOpener(sandbox, 'printf %s "$*" > new && mv new opened');
  while (!existsSync(sandbox.path("opened"))) await setTimeout(20, undefined, { signal: t.signal });
  const file = readFileSync(sandbox.path("opened"), "utf8");
  assert.ok(!file.includes(new URL(viewer.url).pathname.slice(1, -1)), file);
  assert.equal(dirname(dirname(file)), sandbox.temporary);
  assert.deepEqual([file, dirname(file)].map((path) => statSync(path).mode & 0o077), [0, 0]);

  const browser = await requireTool("playwright-core").chromium.launch({ executablePath: findChromium() });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const [job] = await Promise.all([page.waitForResponse(`${viewer.url}job`), page.goto(pathToFileURL(file).href, { waitUntil: "commit" })]);
  assert.deepEqual([page.url(), job.status()], [viewer.url, 200]);

  // For a browser that cannot read the file.
  assert.match((await viewer.stop()).stderr, /open that address/);
  assert.deepEqual(readdirSync(sandbox.temporary), []);
});

test("it serves the page and the module at the printed address, also when no browser starts", onUnix, async (t) => {
  const viewer = await viewWithOpener(new Sandbox(t), "exit 3");
  assert.match(viewer.url, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
  while (!viewer.printed.stderr.includes("No browser could be started")) await setTimeout(20, undefined, { signal: t.signal });

  assert.deepEqual(await ask(viewer, "job"), { mode: "look", names: [] });
  const types = { "": "text/html", "?x": "text/html", "main.css": "text/css", "worker.js": "text/javascript", "toolkit/wasm/base.wasm": "application/wasm" };
  for (const [route, type] of Object.entries(types)) {
    const { status, headers } = await send(viewer, route);
    assert.deepEqual([status, headers["content-type"].split(";")[0]], [200, type]);
    assert.match(headers["content-security-policy"], /^default-src 'self'.*frame-ancestors 'none'/);
    assert.deepEqual([headers["referrer-policy"], headers["x-content-type-options"], headers["cache-control"]], ["no-referrer", "nosniff", "no-store"]);
  }
  await assertRefused(send(viewer, "sources/0"), 404);
  await assertRefused(send(viewer, "finish", { body: { take: {}, digest: "0".repeat(64) } }), 409, /--merge/);
  assert.equal((await viewer.stop()).status, 0);
});

test("a source is read afresh, and few are kept, privately and until Ctrl-C", onUnix, async (t) => {
  const sandbox = new Sandbox(t);
  const write = (name) => writeFileSync(sandbox.path("level.json"), JSON.stringify({ version: 4, entities: [{ id: 0, name, components: {} }] }));
  write("first");
  const viewer = await sandbox.view("level.json");
  const sources = [];
  for (let count = 0; count < 9; count++) {
    write(`Rock ${count}`);
    sources.push(await ask(viewer, "sources/0"));
  }
  const bytes = readFileSync(sandbox.path("level.json"));
  const { url, ...last } = sources.at(-1);
  const digest = createHash("sha256").update(bytes).digest("hex");
  assert.deepEqual(last, { name: "level.json", size: bytes.length, digest, components: null, warnings: [] });
  assert.deepEqual(await ask(viewer, url), bytes);
  await assertRefused(send(viewer, sources[0].url), 404, /no longer kept/);
  assert.equal(filesUnder(sandbox.temporary).length, 8);
  assert.equal(statSync(join(sandbox.temporary, readdirSync(sandbox.temporary)[0])).mode & 0o077, 0);

  writeFileSync(sandbox.path("level.json"), "{");
  await assertRefused(send(viewer, "sources/0"), 409, /level\.json/);
  await viewer.stop();
  assert.deepEqual(readdirSync(sandbox.temporary), []);
});

test("a folder is compared with a revision, each with its description", async (t) => {
  const sandbox = repository(t, "game");
  const describe = (name) => writeFileSync(sandbox.path("awaken.components.json"), JSON.stringify({ components: [{ name, fields: [] }] }));
  describe("Door");
  sandbox.commit();
  describe("Gate");
  sandbox.awaken(["set", "game", "Level 1/Sun", "Light.intensity=4"]);
  const viewer = await sandbox.view("HEAD:game", "game", "--budget", "64");
  assert.deepEqual(await ask(viewer, "job"), { mode: "compare", names: ["HEAD:game", "game"], limits: { budgetFloor: 64e6 } });
  const sources = await Promise.all([0, 1].map((index) => ask(viewer, `sources/${index}`)));
  assert.deepEqual(sources.map(({ components }) => JSON.parse(components).components[0].name), ["Door", "Gate"]);
  for (const [index, { url }] of sources.entries()) writeFileSync(sandbox.path(`${index}.awaken`), await ask(viewer, url));
  assert.equal(sandbox.awaken(["diff", "0.awaken", "1.awaken"], 1), "Level 1/Sun: Light.intensity 3 → 4\n");
});

for (const project of ["game.awaken", "my game"]) {
  test(`a stopped merge of ${project} is written once, as it was shown, and only at the finish`, async (t) => {
    const sandbox = stoppedMerge(t, project);
    const before = readPath(sandbox.folder);
    const viewer = await sandbox.view("--merge", project);
    const first = await ask(viewer, "preview", { take: {} });
    assert.deepEqual(first.sides, { ours: "ours (main)", theirs: "theirs (other)" });
    const [sun, flag] = ["Sun", "Flag"].map((name) => first.conflicts.find(({ path }) => path.includes(name)).id);
    await assertRefused(send(viewer, "finish", { body: { take: {}, digest: first.digest } }), 409, /2 conflicts are left/);

    // More than any command line holds, for conflicts that are not there.
    const take = Object.fromEntries(Array.from({ length: 100_000 }, (_, count) => [`ffffff-${count}`, "ours"]));
    Object.assign(take, { [sun]: "theirs", [flag]: "ours" });
    const { result, digest, conflicts, settled } = await ask(viewer, "preview", { take });
    assert.deepEqual([conflicts, Object.fromEntries(settled.map(({ id, side }) => [id, side]))], [[], { [sun]: "theirs", [flag]: "ours" }]);
    const shown = await ask(viewer, result.url);
    await assertRefused(send(viewer, "finish", { body: { take, digest: first.digest } }), 409, /have changed since you saw/);
    assert.deepEqual(readPath(sandbox.folder), before);

    // Two tabs finish at once.
    const answers = await Promise.all([0, 1].map(() => send(viewer, "finish", { body: { take: { [sun]: "theirs", [flag]: "ours" }, digest } })));
    assert.deepEqual(answers.map(({ status }) => status).sort(), [200, 409]);
    const { status, stdout } = await viewer.ended;
    assert.equal(status, 0);
    const last = `no conflict is left; run \`git add "${project}"\`, then \`git commit\``;
    assert.deepEqual([stdout.split("\n").at(-2), answers.find(({ json }) => json.lines).json.lines.at(-1)], [last, last]);
    assert.deepEqual(readdirSync(sandbox.temporary), []);

    sandbox.git(["add", project]);
    sandbox.git(["commit", "--no-edit"]);
    const file = join(sandbox.home, "shown.awaken");
    writeFileSync(file, shown);
    sandbox.awaken(["diff", file, `HEAD:${project}`]);
    assert.deepEqual(sandbox.awaken(["diff", `HEAD~1:${project}`, file], 1).trim().split("\n").map((line) => line.replace(/ \S+ →/, "")).sort(), [
      "Level 1/Camera: Camera.fovDeg 42",
      "Level 1/Sun: Light.intensity 5",
    ]);
    const again = await sandbox.launch(["--no-open", "--merge", project]).ended;
    assert.deepEqual([again.status, again.stdout], [2, ""]);
  });
}

test("a choice whose conflict another choice has made go away does not count", async (t) => {
  const sandbox = stoppedMerge(t, "game.awaken", {
    ours: [["set", "Level 1/Flag", "parent=Island"], ["set", "Level 1/Sun", "parent=Flag"]],
    theirs: [["set", "Level 1/Flag", "parent=Sun"]],
  });
  const viewer = await sandbox.view("--merge", "game.awaken");
  const { conflicts: [moved] } = await ask(viewer, "preview", { take: {} });
  const { conflicts: [cycle] } = await ask(viewer, "preview", { take: { [moved.id]: "theirs" } });
  assert.equal(cycle.kind, "cycle");
  const chosen = { [moved.id]: "ours", [cycle.id]: "theirs" };
  const { result, digest, settled } = await ask(viewer, "preview", { take: chosen });
  assert.deepEqual(settled.map(({ id }) => id), [moved.id]);
  await ask(viewer, "finish", { take: chosen, digest });
  assert.equal(createHash("sha256").update(readFileSync(sandbox.path("game.awaken"))).digest("hex"), result.digest);
});

test("what happens to the merge meanwhile is never written over", onUnix, async (t) => {
  const sandbox = stoppedMerge(t, "game.awaken");
  const viewer = await sandbox.view("--merge", "game.awaken");
  const body = await finishing(viewer, "theirs");
  const assertNotFinished = async (message) => {
    const before = readPath(sandbox.folder);
    await assertRefused(send(viewer, "finish", { body }), 409, message);
    assert.deepEqual(readPath(sandbox.folder), before);
  };
  sandbox.awaken(["set", "game.awaken", "Level 1/Camera", "Camera.fovDeg=70"]);
  await assertNotFinished(/have changed since you saw/);

  sandbox.git(["reset", "--hard"]);
  await assertNotFinished(/git has no conflict in this file/);

  // Another merge, with conflicts of the same ids and the same result.
  sandbox.awaken(["set", "game.awaken", "Level 1/Sun", "Light.intensity=9"]);
  sandbox.commit();
  sandbox.git(["merge", "other"], 1);
  await assertNotFinished(/no longer at the merge/);

  const before = readPath(sandbox.folder);
  const { status, stderr } = await viewer.stop();
  assert.equal(status, 1);
  assert.match(stderr, /not finished, and nothing was written/);
  assert.deepEqual(readPath(sandbox.folder), before);
});

test("a write from another origin, another host, and a path outside what was given are refused", async (t) => {
  const sandbox = stoppedMerge(t, "game.awaken");
  writeFileSync(sandbox.path("private.js"), "private");
  const viewer = await sandbox.view("--merge", "game.awaken");
  const body = await finishing(viewer, "theirs");
  const before = readPath(sandbox.folder);
  const { port, pathname } = new URL(viewer.url);

  for (const origin of ["http://other.example", `http://127.0.0.1:${Number(port) + 1}`, `http://127.0.0.1:${port}.other.example`, "null", undefined]) {
    await assertRefused(send(viewer, "finish", { body, headers: { origin } }), 403, /did not come from our page/);
  }
  const rebound = { host: `other.example:${port}`, origin: `http://other.example:${port}` };
  await assertRefused(send(viewer, "finish", { body, headers: rebound }), 403, /not our host/);
  await assertRefused(send(viewer, "job", { headers: rebound }), 403, /not our host/);
  await assertRefused(send(viewer, "finish", { body, headers: { "content-type": "text/plain" } }), 415);
  await assertRefused(send(viewer, "finish", { body: "", headers: { "content-length": 9_000_000 } }), 413);
  await assertRefused(send(viewer, "finish", { method: "OPTIONS" }), 405);
  for (const route of ["/finish", `/${"0".repeat(32)}/finish`]) await assertRefused(send(viewer, route, { body }), 404);
  for (const bad of ["{", [], { take: body.take }, ...[null, [], { "--as-is": "ours" }, { "3fa9c1": "mine" }].map((take) => ({ ...body, take }))]) {
    await assertRefused(send(viewer, "finish", { body: bad }), 400);
  }

  const outside = ["/", "/job", pathname.slice(0, -1), "finish", "game.awaken", "private.js", "sources/1", "sources/../private.js", "../server.js"];
  for (const start of ["", "data/", "toolkit/"]) {
    outside.push(...["../package.json", "..%2fbin%2fawaken.js", "%2e%2e/bin/awaken.js", "..\\server.js", "0", "__proto__"].map((path) => start + path));
    outside.push(start + encodeURI(sandbox.path("private.js")));
  }
  for (const route of outside) await assertRefused(send(viewer, route), 404);
  assert.deepEqual(readPath(sandbox.folder), before);

  // The same in a browser: another page cannot finish even if it knows the address, and ours can.
  const other = createServer((_, response) => response.end()).listen(0, "127.0.0.1");
  t.after(() => other.close());
  const browser = await requireTool("playwright-core").chromium.launch({ executablePath: findChromium() });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const post = ([url, body, mode]) => fetch(`${url}finish`, { method: "POST", mode, body: JSON.stringify(body), headers: { "content-type": "application/json" } }).then(({ status }) => status, () => "failed");
  await page.goto(`http://127.0.0.1:${other.address().port}/`);
  for (const mode of ["cors", "no-cors"]) assert.equal(await page.evaluate(post, [viewer.url, body, mode]), "failed");
  assert.deepEqual(readPath(sandbox.folder), before);
  await page.goto(`${viewer.url}job`);
  assert.equal(await page.evaluate(post, [viewer.url, body, "cors"]), 200);
  assert.equal((await viewer.ended).status, 0);
});
