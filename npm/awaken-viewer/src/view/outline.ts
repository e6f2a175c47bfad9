// Outlines that show through everything. Shapes are drawn into a mask, a channel for each colour, whose edges go onto the picture.

import { ShaderMaterial, Vector2, type Vector3, WebGLRenderTarget, type WebGLRenderer } from "three";
import { FullScreenQuad } from "three/addons/postprocessing/Pass.js";

const VERTEX = /* glsl */ `
varying vec2 vUv;

void main() {
  vUv = uv;
  gl_Position = vec4(position.xy, 0.0, 1.0);
}`;

const FRAGMENT = /* glsl */ `
uniform sampler2D mask;
uniform vec2 reach;
uniform vec3 colors[4];
uniform float fill;
varying vec2 vUv;

vec4 across(float x, float y) {
  return max(texture2D(mask, vUv + reach * vec2(x, y)), texture2D(mask, vUv - reach * vec2(x, y)));
}

void main() {
  vec4 inside = texture2D(mask, vUv);
  vec4 near = max(max(across(1.0, 0.0), across(0.0, 1.0)), max(across(0.7, 0.7), across(0.7, -0.7)));
  vec4 cover = max(near - inside, 0.0) + fill * inside;
  float total = dot(cover, vec4(1.0));
  if (total < 0.004) discard;
  gl_FragColor = vec4((colors[0] * cover.x + colors[1] * cover.y + colors[2] * cover.z + colors[3] * cover.w) / total, min(total, 1.0));
}`;

export interface OutlineStyle {
  /** For the mask's four channels. */
  colors: Vector3[];
  /** In CSS pixels. */
  width: number;
  /** How strongly the inside is tinted. */
  fill: number;
}

export class Outline {
  readonly #mask = new WebGLRenderTarget(1, 1, { depthBuffer: false, samples: 4 });
  readonly #uniforms = {
    mask: { value: this.#mask.texture },
    reach: { value: new Vector2() },
    colors: { value: [] as Vector3[] },
    fill: { value: 0 },
  };
  readonly #quad = new FullScreenQuad(
    new ShaderMaterial({ uniforms: this.#uniforms, vertexShader: VERTEX, fragmentShader: FRAGMENT, transparent: true, depthTest: false }),
  );

  /** Outlines what `drawMask` draws, in the renderer's viewport, which has this `size`. */
  render(renderer: WebGLRenderer, size: { width: number; height: number }, style: OutlineStyle, drawMask: () => void): void {
    const ratio = renderer.getPixelRatio();
    this.#mask.setSize(Math.ceil(size.width * ratio), Math.ceil(size.height * ratio));
    renderer.setRenderTarget(this.#mask);
    renderer.setClearColor(0, 0);
    renderer.clear();
    drawMask();
    renderer.setRenderTarget(null);

    this.#uniforms.reach.value.set(style.width / size.width, style.width / size.height);
    this.#uniforms.colors.value = style.colors;
    this.#uniforms.fill.value = style.fill;
    this.#quad.render(renderer);
  }

  dispose(): void {
    this.#mask.dispose();
  }
}
