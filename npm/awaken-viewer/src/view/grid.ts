// The ground's grid. It follows the camera, has a power of ten between its lines, and hides nothing.

import { type Camera, CircleGeometry, DoubleSide, Mesh, ShaderMaterial, Vector2, type Vector3, type WebGLRenderer } from "three";
import type { Palette } from "./palette.js";

/** How far it reaches, in distances of the camera. */
const REACH = 1.1;

const VERTEX = /* glsl */ `
varying vec2 vPlace;

void main() {
  vPlace = position.xz;
  gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}`;

const FRAGMENT = /* glsl */ `
uniform vec3 color;
uniform vec2 middle;
uniform float cells, minor;
varying vec2 vPlace;

// A pixel wide, and gone before they are so dense that they flicker.
float lines(vec2 at) {
  vec2 pixel = fwidth(at);
  vec2 cover = max(1.0 - abs(fract(at + 0.5) - 0.5) / pixel, 0.0) * (1.0 - smoothstep(0.05, 0.3, pixel));
  return max(cover.x, cover.y);
}

void main() {
  vec2 at = middle + vPlace * cells;
  float strength = max(minor * lines(at), lines(at / 10.0));
  gl_FragColor = vec4(color, 0.75 * strength * (1.0 - smoothstep(0.1, 1.0, length(vPlace))));
}`;

export class Grid {
  height = 0;
  /** `middle` and `cells`, the radius, count in small cells. */
  readonly #uniforms = { middle: { value: new Vector2() }, cells: { value: 1 }, minor: { value: 1 } };
  readonly #disc: Mesh;

  constructor(palette: Palette) {
    const uniforms = { ...this.#uniforms, color: { value: palette.grid } };
    const material = new ShaderMaterial({ uniforms, vertexShader: VERTEX, fragmentShader: FRAGMENT, side: DoubleSide });
    material.setValues({ transparent: true, depthTest: false, depthWrite: false });
    this.#disc = new Mesh(new CircleGeometry(1, 16).rotateX(-Math.PI / 2), material);
  }

  render(renderer: WebGLRenderer, camera: Camera, target: Vector3): void {
    const distance = Math.max(camera.position.distanceTo(target), Math.abs(camera.position.y - this.height));
    const level = Math.log10(distance / 7);
    const cell = 10 ** Math.floor(level);
    this.#disc.position.set(target.x, this.height, target.z);
    this.#disc.scale.setScalar(distance * REACH);
    this.#uniforms.middle.value.set((target.x / cell) % 10, (target.z / cell) % 10);
    this.#uniforms.cells.value = (distance * REACH) / cell;
    this.#uniforms.minor.value = 1 - (level - Math.floor(level));
    renderer.render(this.#disc, camera);
  }
}
