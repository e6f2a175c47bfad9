// Jobs that the module must do as the command does. This file runs in Node, in a page and in a worker.
//
// A case has `inputs`, copied from testdata/; commands to run `before`; and the `command`, which writes `out` or prints
// `keys`. Its `call` does the same with the module, given a function that reads a file or folder.

const DEMO = { "game.awaken": "demo.awaken" };
const WOBBLE = "const a = 1;\n\n\nconst b = 2;\n\n\nexport const sum = a;\n";

/** @param {string[]} fixtures The paths under testdata/. */
export function casesOf(fixtures) {
  const matching = (pattern) => {
    const found = fixtures.filter((path) => pattern.test(path));
    if (found.length === 0) throw new Error(`no fixture matches ${pattern}`);
    return found;
  };
  const projects = matching(/^(projects|gltf|reimport)\/[^/]*\.awaken$/);
  return [
    ...projects.map(saving),
    ...projects.map((path) => shipping(path, "out.json", [], {})),
    ...shippingOptions(),
    ...projects.filter((path) => path.includes("demo")).map(merging),
    ...merges(),
    ...matching(/^bad\/.*\.awaken$/).flatMap((path) => [opening(path), validating(path)]),
    ...matching(/^bad\/.*\.json$/).map((path) => diffing(path, path)),
    ...matching(/^(scenes|content|ship)\/|^gltf\/[^/]*\.gltf$/).map(validating),
    diffing("scenes/level-v1.json", "scenes/lists-v4.json"),
    diffing("projects/demo-v03.awaken", "projects/unfamiliar-v15.awaken"),
    diffing("ship/demo-v2.awks", "stripped/game-v1.json"),
    {
      ...diffing("demo.awaken", "demo.awaken"),
      name: "diff of ship files with WebP and PNG textures",
      before: [["ship", "old", "-o", "webp.fg", "--textures", "webp"], ["ship", "old", "-o", "png.fg"]],
      ...comparing("webp.fg", "png.fg"),
    },
    ...["projects/demo-v03.awaken", "ship/demo-v2.awks", "compressed/draco.glb"].map(inspecting),
    ...["out.glb", "out.bg2", "out.yugma.json", "out.rigscene"].map((out) => converting("demo.awaken", out)),
    ...matching(/^compressed\/.*\.glb$|^ship\//).map((path) => converting(path, "out.awaken")),
    ...edits(),
    ...imports(),
    ...folders(),
  ];
}

const baseName = (path) => path.split("/").at(-1);
const open = async (awaken, read, name = "game.awaken") => awaken.Project.open(await read(name), { name });

function saving(path) {
  return {
    name: `save ${path}`,
    inputs: { "game.awaken": path },
    command: ["migrate", "game.awaken", "-o", "out.awaken"],
    out: "out.awaken",
    call: async (awaken, read) => ({ out: (await open(awaken, read)).save() }),
  };
}

/** `deps` takes nothing but a project, as `Project.open` does. */
function opening(path) {
  return { name: `open ${path}`, inputs: { "game.awaken": path }, command: ["deps", "game.awaken"], call: open };
}

function shipping(path, out, flags, options) {
  return {
    name: `ship ${path} ${out} ${flags.join(" ")}`,
    inputs: { "game.awaken": path },
    command: ["ship", "game.awaken", "-o", out, ...flags],
    out,
    keys: ["assets", "leftOut", "savings"],
    async call(awaken, read) {
      const shipped = await (await open(awaken, read)).ship(options);
      return { ...shipped, out: shipped.bytes };
    },
  };
}

function shippingOptions() {
  const rows = [
    ["out.fg", "--textures webp --float-meshes", { format: "fg", textures: "webp", floatMeshes: true }],
    ["out.fg", "--optimize", { format: "fg", optimize: true }],
    ["out.awks", "--optimize", { format: "awks", optimize: true }],
    ["out.json", "--optimize --textures png --strip-sources", { optimize: true, textures: "png", stripSources: true }],
    ["out.json", "--optimize --clip-error 2 --max-texture 2", { optimize: true, clipError: 2, maxTexture: 2 }],
    ["out.json", "--keep sounds:* --entry-only --allow-missing", { keep: ["sounds:*"], entryOnly: true, allowMissing: true }],
    ["out.json", "--exclude meshes:coin", { exclude: ["meshes:coin"] }],
    ["out.json", "--entry Nowhere", { entry: "Nowhere" }],
    ["out.json", "--strict", { strict: true }],
  ];
  return rows.map(([out, flags, options]) => shipping("demo.awaken", out, flags.split(" "), options));
}

/** Each side is the base after its commands, which name it as `$`. */
function merge(name, base, sides, { flags = [], options = {}, inputs = {}, text = {} } = {}) {
  const before = Object.entries(sides).flatMap(([side, commands]) => [
    ["migrate", "base.awaken", "-o", `${side}.awaken`],
    ...commands.map((command) => command.map((word) => (word === "$" ? `${side}.awaken` : word))),
  ]);
  return {
    name: `merge ${name}`,
    inputs: { "base.awaken": base, ...inputs },
    text,
    before,
    command: ["merge", "base.awaken", "ours.awaken", "theirs.awaken", "-o", "out.awaken", ...flags],
    out: "out.awaken",
    keys: ["conflicts", "settled"],
    async call(awaken, read) {
      const versions = await Promise.all(["base", "ours", "theirs"].map((side) => read(`${side}.awaken`)));
      const components = text["awaken.components.json"];
      const merged = await awaken.merge(...versions, { ...options, components });
      return { out: merged.bytes, conflicts: merged.conflicts.map(withoutText), settled: merged.settled.map(withoutText) };
    },
  };
}

function withoutText({ text, ...others }) {
  if (!text) throw new Error("it has no text");
  return others;
}

function merging(path) {
  return merge(path, path, {
    ours: [["place", "$", "--scene", "(open scene)", "--name", "Hat", "--rotate", "10,20,30"]],
    theirs: [["place", "$", "--scene", "(open scene)", "--name", "Crab"], ["rename", "$", "meshes:coin", "disc"]],
  });
}

function merges() {
  const lit = (value) => [["set", "$", "Level 1/Sun", `Light.intensity=${value}`]];
  const script = (from, to) => [["set", "$", "--asset", "scripts:wobble", `source=${WOBBLE.replace(from, to)}`]];
  const scripts = merge("scripts that compile only apart", "demo.awaken", {
    ours: script("const a = 1;", "const a = 1, c = 3;"),
    theirs: script("export const sum", "export const c = 4, sum"),
  });
  scripts.text = { "wobble.ts": WOBBLE };
  scripts.before.unshift(["import", "base.awaken", "wobble.ts"]);
  const described = { "awaken.components.json": JSON.stringify({ components: [{ name: "Link", fields: [{ name: "to", type: "entityRef" }] }] }) };
  const linked = {
    ours: [["set", "$", "Level 1/Player", 'Link={"to":6}']],
    theirs: [["delete", "$", "Level 1/Sun"]],
  };
  return [
    { ...merge("with a conflict", "demo.awaken", { ours: lit(2), theirs: lit(5) }), status: 1 },
    merge("for theirs", "demo.awaken", { ours: lit(2), theirs: lit(5) }, { flags: ["--prefer", "theirs"], options: { prefer: "theirs" } }),
    merge("with own components", "demo.awaken", linked, { text: described }),
    { ...scripts, status: 1 },
  ];
}

function diffing(old, next) {
  return { name: `diff ${old} ${next}`, inputs: { old, new: next }, ...comparing("old", "new") };
}

function comparing(old, next) {
  return {
    command: ["diff", old, next],
    keys: ["changes"],
    async call(awaken, read) {
      return { changes: (await awaken.diff(await read(old), await read(next))).changes.map(withoutText) };
    },
  };
}

function validating(path) {
  const name = baseName(path);
  return {
    name: `validate ${path}`,
    inputs: { [name]: path },
    command: ["validate", name],
    keys: ["findings"],
    call: async (awaken, read) => ({ findings: await awaken.validate(await read(name), { name }) }),
  };
}

function inspecting(path) {
  const name = baseName(path);
  return {
    name: `inspect ${path}`,
    inputs: { [name]: path },
    command: ["info", name],
    keys: ["kind", "version", "bytes", "counts", "largest", "unrecognised", "bounds"],
    call: async (awaken, read) => awaken.inspect(await read(name), { name }),
  };
}

function converting(path, out) {
  const name = baseName(path);
  return {
    name: `convert ${path} ${out}`,
    inputs: { [name]: path },
    command: ["convert", name, out],
    out,
    call: async (awaken, read) => ({ out: (await awaken.convert(await read(name), out, { name })).bytes }),
  };
}

function editing([command, ...words], keys, edit, inputs = {}) {
  return {
    name: `${command} ${words.join(" ")}`,
    inputs: { ...DEMO, ...inputs },
    command: [command, "game.awaken", ...words, "-o", "out.awaken"],
    out: "out.awaken",
    keys,
    async call(awaken, read) {
      const project = await open(awaken, read);
      return { ...(await edit(project, read)), out: project.save() };
    },
  };
}

function edits() {
  const assets = ["added", "replaced", "kept", "removed", "unresolved"];
  const placement = { prefab: "Coin", scene: "Level 1", parent: "Island", at: [1, 2, 3], rotate: [10, 20, 30], scale: 2, name: "D" };
  const placeFlags = ["--scene", "Level 1", ..."--parent Island --at 1,2,3 --rotate 10,20,30 --scale 2 --name D".split(" ")];
  return [
    editing(["set", "Coin *", "Transform.position.y+=0.1"], ["changed"], (it) => it.set("Coin *", "Transform.position.y+=0.1")),
    editing(["set", "Sun", "--scene", "Level 2", "name=12", "Light=null"], ["changed"], (it) =>
      it.set({ path: "Sun", scene: "Level 2" }, { name: "12", Light: null }),
    ),
    editing(["set", "Sun", "Light.intensty=2"], [], (it) => it.set("Sun", { "Light.intensty": 2 })),
    editing(["set", "--asset", "materials:*", "roughness=0.25"], [], (it) => it.setAssets("materials:*", { roughness: 0.25 })),
    editing(["set", "--asset", "scripts:pickup", "source=\nlet let"], [], (it) => it.setAssets("scripts:pickup", { source: "\nlet let" })),
    editing(["set", "--asset", "scripts:pickup", "source=export = 1"], [], (it) => it.setAssets("scripts:pickup", "source=export = 1")),
    editing(["set", "--settings", "entry=Level 2"], [], (it) => it.setSettings({ entry: "Level 2" })),
    editing(["place", "Coin", ...placeFlags], ["placed"], (it) => it.place(placement)),
    editing(["delete", "Level 1/Player"], [], (it) => it.delete("Level 1/Player")),
    editing(["delete", "Level 1/Player", "--force"], ["removed", "cleared"], (it) => it.delete("Level 1/Player", { force: true })),
    editing(["rename", "gold", "materials:brass"], assets, (it) => it.rename("gold", "materials:brass")),
    editing(["remove", "sounds:*", "--force"], assets, (it) => it.remove("sounds:*", { force: true })),
    editing(["replace", "meshes:cube", "coin"], assets, (it) => it.replace("meshes:cube", "coin")),
    editing(["prune", "--keep", "sounds:gong"], assets, (it) => it.prune({ keep: "sounds:gong" })),
    editing(["dedupe"], assets, (it) => it.dedupe()),
  ];
}

function imports() {
  const importing = (path, flags = [], options = {}) => {
    const name = baseName(path);
    const edit = async (it, read) => it.import({ [name]: await read(name) }, options);
    return editing(["import", name, ...flags], ["added", "replaced", "unresolved"], edit, { [name]: path });
  };
  const pack = editing(["import", "art"], ["added"], async (it, read) => it.import(await read("art", "art/"), { paths: ["art"] }), {
    art: "gltf/pack",
  });
  const again = editing(["reimport"], ["replaced", "updated", "copies"], async (it, read) => it.reimport(await read("art", "art/")), {
    "game.awaken": "reimport/undecided/game.awaken",
    art: "reimport/undecided/art",
  });
  return [
    ...["content/torch.awakenprefab", "content/wobble.ts", "media/photo.jpg", "media/Demo-Regular.ttf"].map((path) => importing(path)),
    importing("compressed/draco.glb", ["--as-scene", "--prefix", "x-"], { asScene: true, prefix: "x-" }),
    pack,
    again,
  ];
}

function folders() {
  const unpack = (to) => ["unpack", "game.awaken", to];
  return [
    {
      name: "unpack",
      inputs: DEMO,
      command: unpack("out"),
      out: "out",
      call: async (awaken, read) => ({ out: (await open(awaken, read)).saveFolder() }),
    },
    {
      name: "edit a folder that holds other files too",
      inputs: DEMO,
      before: [unpack("out")],
      textAfter: { "out/NOTES.md": "mine" },
      command: ["rename", "out", "meshes:coin", "disc"],
      out: "out",
      async call(awaken, read) {
        const project = await open(awaken, read, "out");
        await project.rename("meshes:coin", "disc");
        return { out: project.saveFolder() };
      },
    },
    {
      name: "merge folders",
      inputs: DEMO,
      before: [unpack("out"), unpack("theirs"), ["delete", "out", "Level 2/Dunes"], ["rename", "theirs", "gold", "brass"]],
      command: ["merge", "game.awaken", "out", "theirs"],
      out: "out",
      call: async (awaken, read) => ({ out: (await awaken.merge(await read("game.awaken"), await read("out"), await read("theirs"))).files }),
    },
  ];
}

/** What a case gives with the module, in the form of `expectedOf`. `read` gives a file's bytes or a folder's map. */
export async function outcomeOf(job, awaken, read) {
  let result;
  try {
    result = await job.call(awaken, read);
  } catch (error) {
    if (!(error instanceof awaken.AwakenError)) throw error;
    return { error: { ...error.diagnostic, code: error.code, file: error.file, pointer: error.pointer } };
  }
  return summaryOf(job, result, result.out);
}

/** The values of a case's keys, and the checksums of what it wrote. A folder's `.sync/` is the command's alone. */
export async function summaryOf(job, json, out) {
  const summary = {};
  for (const key of job.keys ?? []) summary[key] = json[key] ?? null;
  for (const [path, bytes] of out instanceof Map ? out : job.out ? [["", out]] : []) {
    if (path.startsWith(".sync/")) continue;
    const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
    summary[`${job.out}/${path}`] = `${bytes.length} bytes, ${Array.from(digest.subarray(0, 12)).join(".")}`;
  }
  return summary;
}
