// A scene's lights, a key light where they are too few, and one shadow. The fill light is in shaders.ts.

import type { CompleteLight } from "awaken-toolkit";
import { type Box3, DirectionalLight, Group, MathUtils, PointLight, Sphere, SpotLight, Vector3 } from "three";
import { type Picture, matrixAt } from "./picture.js";
import { quantile } from "./subject.js";

/** Of each kind. Each costs every pixel, so only those that light the focus most are on. */
const MAX_LIGHTS = { directional: 3, point: 8, spot: 4 };
/** In lux. With the fill, white that faces this much light is just white. */
const FULL_LIGHT = 2.2;
/** With less than this, a key light is added. */
const MIN_LIGHT = 1;
const KEY_DIRECTION = new Vector3(0.2, -0.7, -0.68).normalize();
const MAX_SAMPLES = 64;
const SHADOW_SIDE = 2048;

interface Source {
  light: CompleteLight;
  position: Vector3;
  direction: Vector3;
}

type Lamp = DirectionalLight | PointLight | SpotLight;

/** How much light the brighter parts of a scene receive, in lux. */
export function brightnessOf(picture: Picture, subject: Box3[]): number {
  const sources = sourcesOf(picture, picture.frame.lights);
  const step = Math.ceil(subject.length / MAX_SAMPLES);
  const spheres = subject.filter((_, index) => index % step === 0).map((box) => box.getBoundingSphere(new Sphere()));
  const received = spheres.map((sphere) => sources.reduce((sum, source) => sum + illuminance(source, sphere), 0));
  return quantile(received, 0.75) || 0;
}

export class Lighting {
  readonly group = new Group();
  readonly #picture: Picture;
  readonly #lamps: Record<string, Lamp[]>;
  readonly #key = new DirectionalLight();
  readonly #subject: Sphere;
  readonly #hasShadow: boolean;
  /** What the shadow's map covers. It is empty when the map is out of date. */
  readonly #shaded = new Sphere();
  #sources: Source[];
  #gain = 1;

  constructor(picture: Picture, subject: Box3, hasShadow: boolean) {
    this.#picture = picture;
    this.#subject = subject.getBoundingSphere(new Sphere());
    this.#hasShadow = hasShadow && this.#subject.radius > 0;
    this.#sources = sourcesOf(picture, picture.frame.lights);
    const lamps = (kind: keyof typeof MAX_LIGHTS, make: () => Lamp) =>
      Array.from({ length: Math.min(MAX_LIGHTS[kind], picture.lights.filter(({ light }) => light.type === kind).length) }, make);
    this.#lamps = {
      directional: lamps("directional", () => new DirectionalLight()),
      point: lamps("point", () => new PointLight()),
      spot: lamps("spot", () => new SpotLight()),
    };
    this.group.add(this.#key, ...Object.values(this.#lamps).flat());
  }

  /** Two versions get the same `brightness`, so that a change of light shows. */
  expose(brightness: number): void {
    this.#gain = Math.min(1, FULL_LIGHT / brightness);
    const wanted = this.#sources.length === 0 ? 0.9 * FULL_LIGHT : MIN_LIGHT - brightness;
    this.#key.intensity = Math.max(0, wanted);
    this.#key.visible = wanted > 0;
  }

  pose(matrices: Float32Array): void {
    this.#sources = sourcesOf(this.#picture, matrices);
    this.#shaded.makeEmpty();
  }

  /** Readies the lights for a picture of what is in `focus`. */
  aim(focus: Sphere): void {
    let caster: [DirectionalLight, Vector3] | undefined;
    for (const [kind, lamps] of Object.entries(this.#lamps)) {
      const ranked = this.#sources.filter(({ light }) => light.type === kind).map((source) => ({ source, lux: illuminance(source, focus) }));
      ranked.sort((a, b) => b.lux - a.lux);
      for (const [index, lamp] of lamps.entries()) {
        const { source } = ranked[index]!;
        this.#set(lamp, source);
        if (lamp instanceof DirectionalLight && source.light.castShadows) caster ??= [lamp, source.direction];
      }
    }
    point(this.#key, new Vector3(), KEY_DIRECTION);
    if (this.#key.visible) caster ??= [this.#key, KEY_DIRECTION];
    if (caster && this.#hasShadow) this.#castShadow(...caster, focus);
  }

  dispose(): void {
    this.#shaded.makeEmpty();
    for (const lamp of [this.#key, ...Object.values(this.#lamps).flat()]) lamp.dispose();
  }

  #set(lamp: Lamp, { light, position, direction }: Source): void {
    lamp.color.fromArray(light.color);
    lamp.intensity = Math.max(0, light.intensity * this.#gain);
    if (lamp instanceof DirectionalLight) return point(lamp, new Vector3(), direction);
    // To three.js, a distance of 0 has no end.
    lamp.distance = light.range === null ? 0 : Math.max(light.range, 1e-6);
    lamp.position.copy(position);
    if (lamp instanceof PointLight) return;
    const outer = MathUtils.clamp(light.outerDeg, 0.01, 90);
    lamp.angle = MathUtils.degToRad(outer);
    lamp.penumbra = MathUtils.clamp(1 - light.innerDeg / outer, 0.001, 1);
    point(lamp, position, direction);
  }

  /** The map covers the subject, or in a large one the surroundings of the focus, and is drawn again only when that changes. */
  #castShadow(lamp: DirectionalLight, direction: Vector3, focus: Sphere): void {
    const radius = 2 ** Math.ceil(Math.log2(focus.radius * 4));
    const center = focus.center.clone().divideScalar(radius / 4).round().multiplyScalar(radius / 4);
    const region = radius < this.#subject.radius ? new Sphere(center, radius) : new Sphere(this.#subject.center, this.#subject.radius * 1.25);
    const depth = region.center.distanceTo(this.#subject.center) + 2 * this.#subject.radius;
    point(lamp, region.center.clone().addScaledVector(direction, -depth), direction, depth);
    if (region.equals(this.#shaded)) return;

    this.#shaded.copy(region);
    lamp.castShadow = true;
    const { shadow } = lamp;
    const side = region.radius;
    Object.assign(shadow.camera, { left: -side, right: side, bottom: -side, top: side, near: 0, far: 3 * depth }).updateProjectionMatrix();
    shadow.mapSize.setScalar(SHADOW_SIDE);
    shadow.normalBias = (5 * side) / SHADOW_SIDE;
    shadow.bias = -side / depth / SHADOW_SIDE;
    shadow.radius = 2;
    shadow.intensity = 0.85;
    shadow.autoUpdate = false;
    shadow.needsUpdate = true;
  }
}

function point(lamp: DirectionalLight | SpotLight, from: Vector3, direction: Vector3, distance = 1): void {
  lamp.position.copy(from);
  lamp.target.position.copy(from).addScaledVector(direction, distance);
  lamp.target.updateMatrixWorld();
}

function sourcesOf(picture: Picture, matrices: Float32Array): Source[] {
  return picture.lights.map(({ light }, index) => {
    const matrix = matrixAt(matrices, index);
    const [position, direction] = [new Vector3().fromArray(matrix, 12), new Vector3().fromArray(matrix, 8).negate().normalize()];
    if (Number.isFinite(position.length()) && direction.length() > 0) return { light, position, direction };
    // One light that is not a number would blacken every pixel.
    return { light: { ...light, intensity: 0 }, position: new Vector3(), direction: KEY_DIRECTION };
  });
}

/** Roughly what a light gives to the things in a sphere, in lux. */
function illuminance({ light, position, direction }: Source, { center, radius }: Sphere): number {
  const strength = Math.max(0, light.intensity * Math.max(light.color[0], light.color[1], light.color[2]));
  if (light.type === "directional") return strength;
  const way = center.clone().sub(position);
  const distance = way.length();
  if (distance - radius > (light.range ?? Infinity)) return 0;
  const isAside = distance > radius && way.angleTo(direction) - Math.asin(radius / distance) > MathUtils.degToRad(light.outerDeg);
  if (light.type === "spot" ? isAside : light.type !== "point") return 0;
  return strength / Math.max(distance, radius / 2, 1e-6) ** 2;
}
