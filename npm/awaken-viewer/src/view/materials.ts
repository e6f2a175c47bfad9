// One three.js material for each variant and pass. A material's numbers are in the tables, so many share a variant.

import type { CompleteMaterial } from "awaken-toolkit";
import { CustomBlending, type DataTexture, DoubleSide, FrontSide, type IUniform, type Material, MaxEquation } from "three";
import { MeshStandardMaterial, NoBlending, ShaderMaterial, type ShaderMaterialParameters, Vector2 } from "three";
import { MAPS, type Picture } from "./picture.js";
import { UNLIT_FRAGMENT, UNLIT_VERTEX, adaptStandard } from "./shaders.js";
import { toDataTexture } from "./textures.js";

/** What draws must have in common to share a call. */
export interface Variant {
  /** Only its maps, alpha mode and sides count. */
  material: CompleteMaterial;
  hasNormals: boolean;
  hasUvs: boolean;
  hasColors: boolean;
  isSkinned: boolean;
}

const MASK = { depthTest: false, depthWrite: false, blending: CustomBlending, blendEquation: MaxEquation };
// A ghost that is just where something solid is stays behind it.
const BEHIND = { polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 4 };

const UNLIT_PASSES = {
  ghosts: { transparent: true, depthWrite: false, ...BEHIND },
  mark_mask: MASK,
  ghost_mask: MASK,
  selection_mask: MASK,
  ids: { blending: NoBlending },
  ghost_ids: { blending: NoBlending, ...BEHIND },
  shadow: { colorWrite: false },
} satisfies Record<string, ShaderMaterialParameters>;

export type Pass = "lit" | keyof typeof UNLIT_PASSES;

export class Materials {
  readonly #picture: Picture;
  readonly #uniforms: Record<string, IUniform>;
  readonly #textures: Map<string, DataTexture>;
  readonly #variants = new Map<string, Variant>();
  readonly #made = new Map<Variant, Partial<Record<Pass, Material>>>();
  /** For each material, a number that those with the same maps, alpha mode and sides share. */
  readonly #kinds: number[];

  constructor(picture: Picture, uniforms: Record<string, IUniform>, maxTextureSide: number) {
    this.#picture = picture;
    this.#uniforms = uniforms;
    this.#textures = new Map(Array.from(picture.textures, ([id, texture]) => [id, toDataTexture(texture, maxTextureSide)]));
    const kinds = new Map<string, number>();
    this.#kinds = picture.materials.map((material) => {
      const key = JSON.stringify([material.alphaMode, material.doubleSided, ...MAPS.map((map) => material[map])]);
      if (!kinds.has(key)) kinds.set(key, kinds.size);
      return kinds.get(key)!;
    });
  }

  /** The same object for all draws that can share a call. */
  variantOf(draw: number): Variant {
    const { draws, meshes, materials } = this.#picture;
    const { normals, uvs, colors } = meshes[draws.mesh[draw]!]!;
    const [hasNormals, hasUvs, hasColors, isSkinned] = [!!normals, !!uvs, !!colors, draws.skin[draw]! >= 0];
    const key = `${this.#kinds[draws.material[draw]!]} ${hasNormals} ${hasUvs} ${hasColors} ${isSkinned}`;
    const variant = this.#variants.get(key) ?? { material: materials[draws.material[draw]!]!, hasNormals, hasUvs, hasColors, isSkinned };
    this.#variants.set(key, variant);
    return variant;
  }

  get(variant: Variant, pass: Pass): Material {
    const made = this.#made.get(variant) ?? {};
    this.#made.set(variant, made);
    return (made[pass] ??= pass === "lit" ? this.#lit(variant) : this.#unlit(variant, pass));
  }

  dispose(): void {
    for (const made of this.#made.values()) {
      for (const material of Object.values(made)) material.dispose();
    }
    for (const texture of this.#textures.values()) texture.dispose();
  }

  #lit(variant: Variant): Material {
    const { material: source, hasNormals, hasUvs } = variant;
    const map = (id: string) => this.#textures.get(id) ?? null;
    const isBlended = source.alphaMode === "blend";
    const material = new MeshStandardMaterial({
      ...sharedBy(variant),
      roughness: 1,
      metalness: 1,
      map: map(source.albedo),
      normalMap: hasUvs ? map(source.normal) : null,
      // `v` counts downwards.
      normalScale: new Vector2(1, -1),
      roughnessMap: map(source.metalRough),
      metalnessMap: map(source.metalRough),
      aoMap: map(source.occlusion),
      emissiveMap: map(source.emissiveMap),
      flatShading: !hasNormals,
      transparent: isBlended,
      depthWrite: !isBlended,
    });
    material.defines = { ...material.defines, ...definesOf(variant) };
    material.onBeforeCompile = (shader) => {
      Object.assign(shader.uniforms, this.#uniforms);
      adaptStandard(shader);
    };
    return material;
  }

  #unlit(variant: Variant, pass: keyof typeof UNLIT_PASSES): Material {
    const albedo = this.#textures.get(variant.material.albedo) ?? null;
    const name = pass === "ghost_ids" ? "IDS" : pass.toUpperCase();
    const isTextured = albedo !== null && variant.material.alphaMode !== "opaque";
    return new ShaderMaterial({
      ...sharedBy(variant),
      ...UNLIT_PASSES[pass],
      defines: { ...definesOf(variant), [`PASS_${name}`]: true, TEXTURED: isTextured, FACETED: !variant.hasNormals },
      uniforms: { ...this.#uniforms, albedo: { value: albedo } },
      vertexShader: UNLIT_VERTEX,
      fragmentShader: UNLIT_FRAGMENT,
    });
  }
}

function sharedBy({ material, hasColors }: Variant): Pick<Material, "side" | "vertexColors"> {
  return { side: material.doubleSided ? DoubleSide : FrontSide, vertexColors: hasColors };
}

function definesOf({ material, isSkinned }: Variant): Record<string, boolean> {
  return { SKINNED: isSkinned, CUTOUT: material.alphaMode === "mask", BLENDED: material.alphaMode === "blend" };
}
