// The ground's grid. It follows the camera, has a power of ten between its lines, and hides nothing.

import { BufferGeometry, type Camera, Float32BufferAttribute, LineSegments, ShaderMaterial, Vector3, type WebGLRenderer } from "three";
import type { Palette } from "./palette.js";

/** On each side of the middle. */
const LINES = 80;
/** How far it reaches, in distances of the camera. */
const REACH = 1.5;

const VERTEX = /* glsl */ `
uniform float minor;
varying vec3 vPlace;
varying float vStrength;

void main() {
  // In place of a height, a line has whether it is every tenth.
  vStrength = max(position.y, minor);
  vPlace = (modelMatrix * vec4(position.x, 0.0, position.z, 1.0)).xyz;
  gl_Position = projectionMatrix * modelViewMatrix * vec4(position.x, 0.0, position.z, 1.0);
}`;

const FRAGMENT = /* glsl */ `
uniform vec3 color, middle;
uniform float reach;
varying vec3 vPlace;
varying float vStrength;

void main() {
  gl_FragColor = vec4(color, 0.8 * vStrength * (1.0 - smoothstep(0.15, 1.0, distance(vPlace.xz, middle.xz) / reach)));
}`;

export class Grid {
  height = 0;
  readonly #uniforms = { middle: { value: new Vector3() }, reach: { value: 1 }, minor: { value: 1 } };
  readonly #lines: LineSegments;

  constructor(palette: Palette) {
    const ends: number[] = [];
    for (let line = -LINES; line <= LINES; line++) {
      const major = line % 10 === 0 ? 1 : 0;
      ends.push(line, major, -LINES, line, major, LINES, -LINES, major, line, LINES, major, line);
    }
    const uniforms = { ...this.#uniforms, color: { value: palette.grid } };
    this.#lines = new LineSegments(
      new BufferGeometry().setAttribute("position", new Float32BufferAttribute(ends, 3)),
      new ShaderMaterial({ uniforms, vertexShader: VERTEX, fragmentShader: FRAGMENT, transparent: true, depthTest: false, depthWrite: false }),
    );
    this.#lines.frustumCulled = false;
  }

  render(renderer: WebGLRenderer, camera: Camera, target: Vector3): void {
    const distance = Math.max(camera.position.distanceTo(target), Math.abs(camera.position.y - this.height));
    const level = Math.log10(distance / 5);
    const step = 10 ** Math.floor(level);
    const snap = (value: number) => Math.round(value / step / 10) * step * 10;
    this.#lines.position.set(snap(target.x), this.height, snap(target.z));
    this.#lines.scale.setScalar(step);
    this.#uniforms.middle.value.copy(target);
    this.#uniforms.reach.value = distance * REACH;
    this.#uniforms.minor.value = 1 - (level - Math.floor(level));
    renderer.render(this.#lines, camera);
  }
}
