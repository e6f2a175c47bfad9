// Small games whose pictures are easy to judge.
import { Project } from "awaken-toolkit";

export const cube = (id, name, x, material = "", z = 0) => ({
  id,
  name,
  parent: null,
  components: { Transform: { position: { x, y: 0.5, z } }, MeshRenderer: { mesh: "cube", material } },
});

export const sceneOf = (entities) => JSON.stringify({ version: 4, entities });

/** A project with the materials `red` and `blue`, and a scene `Yard` that has a cube for each name, position and material. */
export async function yard(cubes) {
  const project = await Project.create({ scene: "Yard" });
  const files = project.saveFolder();
  const materials = { red: { name: "Paint", color: [1, 0, 0, 1], roughness: 0.9, metallic: 0 }, blue: { color: [0, 0, 1, 1] } };
  const root = JSON.parse(new TextDecoder().decode(files.get("project.json")));
  files.set("project.json", JSON.stringify({ ...root, materials }));
  files.set("scenes/Yard.json", sceneOf(cubes.map((fields, id) => cube(id, ...fields))));
  return (await Project.open(files)).save();
}
