// Draw lists and poses.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Project, Stage, compare, configure, diff, formatOf } from "awaken-toolkit";
import { fixture } from "./setting.mjs";

const demo = fixture("demo.awaken");

function transform(matrix, [x, y, z]) {
  return [0, 1, 2].map((row) => matrix[row] * x + matrix[4 + row] * y + matrix[8 + row] * z + matrix[12 + row]);
}

/** Each vertex of a draw in the world, as a vertex shader would place it. */
function pointsOf({ mesh, skin, matrix }) {
  return Array.from({ length: mesh.positions.length / 3 }, (_, vertex) => {
    const point = mesh.positions.subarray(3 * vertex);
    if (!skin) return transform(matrix, point);
    const skinned = [0, 0, 0];
    for (let at = 4 * vertex; at < 4 * vertex + 4; at++) {
      const moved = transform(skin.matrices.subarray(16 * skin.joints[at]), point);
      for (const axis of [0, 1, 2]) skinned[axis] += skin.weights[at] * moved[axis];
    }
    return transform(matrix, skinned);
  });
}

function assertNear(found, expected) {
  assert.equal(found.length, expected.length);
  assert(found.every((value, index) => Math.abs(value - expected[index]) < 1e-2), `${found} is not ${expected}`);
}

test("the arrays of each draw fill the box that `find` measures", async () => {
  const project = await Project.open(demo);
  const { entities } = await project.find({ path: "**", scene: "Level 1", components: ["MeshRenderer"] });
  const draws = (await Stage.open(project, { scene: "Level 1" })).draws();
  assert.deepEqual(draws.map(({ entity }) => entity), entities.map(({ id }) => id));
  for (const [index, { path, bounds }] of entities.entries()) {
    if (path.endsWith("Island")) continue; // Its box holds its children too.
    const axes = [0, 1, 2].map((axis) => pointsOf(draws[index]).map((point) => point[axis]));
    assertNear(axes.map((values) => Math.min(...values)), Object.values(bounds.min));
    assertNear(axes.map((values) => Math.max(...values)), Object.values(bounds.max));
  }
});

test("a pose moves the skin as the processor does, and the attachment with it", async () => {
  const stage = await Stage.open(fixture("ship/demo-v2.awks"));
  const [guide, lantern] = [stage.find("Guide"), stage.find("Guide/Lantern")];
  const drawn = () => stage.draws().find(({ entity }) => entity === guide);
  const [atRest, lanternAtRest] = [drawn(), stage.worldMatrix(lantern)];
  const pose = stage.statePose(guide, "leading", 0.3);
  assert.equal(pose.length, 10 * stage.animators[0].joints.length);
  assertNear(stage.blend(stage.statePose(guide, "waiting", 0), pose, 1), pose);
  stage.setPose(guide, pose);

  assert.equal(drawn().mesh, atRest.mesh);
  assert.notDeepEqual(pointsOf(drawn()), pointsOf(atRest));
  assert.notDeepEqual(stage.worldMatrix(lantern), lanternAtRest);
  assertNear(pointsOf(drawn()).flat(), pointsOf({ mesh: stage.posedMesh(guide), matrix: drawn().matrix }).flat());
});

test("cameras, lights, materials and textures are whole", async () => {
  const stage = await Stage.open(demo, { scene: "Level 1" });
  const [{ matrix, view, projection, camera }] = stage.cameras(2);
  assertNear(transform(view, matrix.subarray(12)), [0, 0, 0]);
  assertNear([projection[5], projection[0] * 2], Array(2).fill(1 / Math.tan((camera.fovDeg * Math.PI) / 360)));
  assert.deepEqual(stage.lights().map(({ entity }) => entity), [stage.find("Sun"), stage.find("Lantern")]);
  const { material } = stage.draws().find((draw) => draw.material.albedo);
  const { width, height, pixels } = stage.texture(material.albedo);
  assert.deepEqual([pixels.length, material.color.length], [4 * width * height, 4]);
});

test("a stage moves an entity, loads another scene, and outlasts its errors", async () => {
  const stage = await Stage.open(demo, { scene: "Level 1" });
  const at = { position: { x: 7, y: 8, z: 9 }, rotation: { x: 0, y: 0, z: 0, w: 1 }, scale: { x: 1, y: 1, z: 1 } };
  stage.setTransform(stage.find("Flag"), at);
  assertNear(stage.worldMatrix(stage.find("Flag")).subarray(12), [7, 8, 9, 1]);
  assert.throws(() => stage.load("Level 9"), { code: "not-found" });
  assert.throws(() => stage.setPose(stage.find("Guide"), new Float64Array(7)), { code: "usage" });
  assert.throws(() => stage.setTransform(stage.find("Flag"), { ...at, scale: [1, 1] }), { code: "usage" });
  assert.throws(() => stage.cameras(), { code: "usage" });
  stage.load("Coin");
  assert.deepEqual(stage.draws().map(({ mesh }) => mesh.id), ["coin"]);
});

test("a model is shown as it is converted", async () => {
  const stage = await Stage.open(fixture("compressed/draco.glb"));
  assert(stage.draws()[0].mesh.indices.length > 0);
});

test("a stage lists its file, and shows an asset by itself", async () => {
  const stage = await Stage.open(demo, { scene: null });
  assert.deepEqual(stage.draws(), []);
  assert.deepEqual(stage.scenes().map(({ asset, isDefault }) => [asset, isDefault]), [["scenes:Level 1", true], ["scenes:Level 2", false], ["prefabs:Coin", false]]);
  assert.deepEqual(stage.assets(), (await Project.open(demo)).assets());
  assert(stage.get("sounds:jump").data instanceof Uint8Array);
  assert.deepEqual(stage.clips("guide-bones").sort(), ["crouch", "nod", "skip", "sway"]);

  assert(stage.preview("materials:gold") && !stage.preview("sounds:jump"));
  assert.deepEqual(stage.draws().map(({ mesh, materialId }) => [mesh.id, materialId]), [["sphere", "gold"]]);
  assert(stage.preview("scenes:Level 2"));
  assert.equal(stage.entity(stage.find("Spire")).components.MeshRenderer.mesh, "spire");
  assert.throws(() => stage.entity(99), { code: "usage" });
});

test("a comparison has the changes of a diff, and names rows of the outlines", async () => {
  const project = await Project.open(demo);
  await project.delete("Coin A");
  await project.set("Flag", "Transform.position.y+=1");
  const { changes, scenes } = await compare(demo, project);
  assert.deepEqual(changes.map(({ mark, ...change }) => [mark, change]), (await diff(demo, project)).changes.map((change, index) => [["removed", "moved"][index], change]));
  const [old, next] = await Promise.all([demo, project].map(async (source) => (await Stage.open(source)).scenes()[0].outline.names));
  const marked = scenes[0].entities.filter(({ mark }) => mark).map(({ before, after, mark }) => [old[before], next[after], mark]);
  assert.deepEqual(marked, [["Coin A", undefined, "removed"], ["Flag", "Flag", "moved"]]);
});

test("a format is told by content", async () => {
  const sources = [demo, (await Project.open(demo)).saveFolder(), fixture("gltf/no-normals.gltf"), new Uint8Array(9), { "notes.txt": "" }];
  const project = { name: "project", isModel: false };
  assert.deepEqual(await Promise.all(sources.map(formatOf)), [project, project, { name: "gltf", isModel: true }, null, null]);
});

test("a listener hears of each phase until it is taken away", async () => {
  const phases = [];
  configure({ onProgress: ({ phase }) => phases.push(phase) });
  const stage = await Stage.open(demo);
  configure({ onProgress: undefined });
  stage.load("Level 2");
  assert.deepEqual(phases.filter((phase) => phase === "Placing entities"), ["Placing entities"]);
});
