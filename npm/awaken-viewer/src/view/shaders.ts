// The GLSL that draws a batch. Each vertex has its draw's index, and finds the rest in the textures of tables.ts.

import type { WebGLProgramParametersWithUniforms } from "three";
import { TABLE_WIDTH } from "./tables.js";

const VARYINGS = /* glsl */ `
varying vec4 vBase;
varying vec3 vFinish; // roughness, metalness, alpha cutoff
varying vec4 vPaint;`;

const PLACING = /* glsl */ `
${VARYINGS}
uniform highp sampler2D drawMatrices, jointMatrices, surfaces;
uniform vec3 markColors[4];
attribute float drawIndex;
#ifdef SKINNED
  attribute vec4 joints, weights;
#endif

vec4 field(highp sampler2D table, float record, int index) {
  int texel = int(record) * 4 + index;
  return texelFetch(table, ivec2(texel & ${TABLE_WIDTH - 1}, texel >> ${Math.log2(TABLE_WIDTH)}), 0);
}

mat4 matrixIn(highp sampler2D table, float record) {
  return mat4(field(table, record, 0), field(table, record, 1), field(table, record, 2), field(table, record, 3));
}

// Also sets vBase and vFinish.
mat4 place() {
  vec4 finish = field(surfaces, drawIndex, 2);
  vBase = field(surfaces, drawIndex, 0);
  vFinish = finish.xyz;
  mat4 world = matrixIn(drawMatrices, drawIndex);
  #ifdef SKINNED
    float total = dot(weights, vec4(1.0));
    vec4 at = joints + finish.w;
    mat4 skin = weights.x * matrixIn(jointMatrices, at.x) + weights.y * matrixIn(jointMatrices, at.y)
      + weights.z * matrixIn(jointMatrices, at.z) + weights.w * matrixIn(jointMatrices, at.w);
    if (total > 0.0) world = world * (skin / total);
  #endif
  return world;
}

// A colour for text is too dull or too pale for a surface, so only its hue is kept.
vec3 paintOf(float mark) {
  vec3 color = markColors[int(mark)];
  color -= 0.35 * min(color.r, min(color.g, color.b));
  color /= max(max(color.r, max(color.g, color.b)), 0.01);
  return color * min(0.97, 0.74 / max(color.g, 0.01));
}

// By cofactors, which are right under shear too.
vec3 turnNormal(mat4 world, vec3 direction) {
  mat3 m = mat3(world);
  m /= max(length(m[0]), max(length(m[1]), length(m[2])));
  vec3 x = cross(m[1], m[2]);
  vec3 turned = mat3(x, cross(m[2], m[0]), cross(m[0], m[1])) * direction;
  return dot(turned, turned) > 0.0 ? normalize(dot(m[0], x) < 0.0 ? -turned : turned) : vec3(0.0, 1.0, 0.0);
}`;

const LIT_VERTEX = /* glsl */ `
mat4 world = place();
float mark = field(surfaces, drawIndex, 3).x;
vPaint = mark < 0.0 ? vec4(0.0) : vec4(paintOf(mark), 1.0);
vGlow = field(surfaces, drawIndex, 1).rgb;
vec3 objectNormal = turnNormal(world, normal);`;

const LIT_DECLARATIONS = /* glsl */ `
${VARYINGS}
varying vec3 vGlow;
uniform vec3 background;
uniform float painted;

// A neutral studio, brighter above, so that shade and metal are never black.
float studio(vec3 direction, float blur) {
  float up = dot(direction, viewMatrix[1].xyz);
  return mix(0.16, 0.38, smoothstep(-0.15 - blur, 0.15 + blur, up)) + 0.12 * max(direction.z, 0.0);
}`;

const BASE_COLOR = /* glsl */ `
diffuseColor = vec4(vBase.rgb, max(vBase.a, 0.75 * painted * vPaint.a));
totalEmissiveRadiance = vGlow;
#include <map_fragment>`;

const CUTOUT = /* glsl */ `
#ifdef CUTOUT
  if (diffuseColor.a < vFinish.z) discard;
#endif`;

const FILL_LIGHT = /* glsl */ `
irradiance += PI * studio(geometryNormal, 1.0);
radiance += (1.0 + metalnessFactor) * studio(reflect(-geometryViewDir, geometryNormal), material.roughness);`;

// In sRGB, after tone mapping, so that a mark has the colour of the page's legend under any light.
const PAINT = /* glsl */ `
#include <colorspace_fragment>
if (painted > 0.5) {
  float grey = dot(gl_FragColor.rgb, vec3(0.3, 0.59, 0.11));
  float facing = 0.5 + 0.5 * dot(normal, normalize(vec3(-0.35, 0.75, 0.55)));
  vec3 faded = mix(vec3(grey), gl_FragColor.rgb, 0.22);
  vec3 receded = background.g > 0.5 ? background * (0.42 + 0.36 * faded + 0.16 * facing) : background + 0.02 + 0.34 * faded + 0.09 * facing;
  vec3 marked = vPaint.rgb * (0.4 + 0.5 * facing + 0.2 * grey) + 0.06 * pow(facing, 4.0);
  gl_FragColor.rgb = mix(receded, marked, vPaint.a);
}`;

/** Makes three.js's standard material draw a batch. */
export function adaptStandard(shader: WebGLProgramParametersWithUniforms): void {
  shader.vertexShader = replaceChunks(shader.vertexShader, {
    common: `#include <common>\n${PLACING}\nvarying vec3 vGlow;`,
    beginnormal_vertex: LIT_VERTEX,
    begin_vertex: "vec3 transformed = (world * vec4(position, 1.0)).xyz;",
  });
  shader.fragmentShader = replaceChunks(shader.fragmentShader, {
    common: `#include <common>\n${LIT_DECLARATIONS}`,
    map_fragment: BASE_COLOR,
    alphatest_fragment: CUTOUT,
    metalnessmap_fragment: "#include <metalnessmap_fragment>\nroughnessFactor *= vFinish.x;\nmetalnessFactor *= saturate(vFinish.y);",
    lights_fragment_maps: FILL_LIGHT,
    colorspace_fragment: PAINT,
  });
}

function replaceChunks(source: string, chunks: Record<string, string>): string {
  return source.replace(/#include <(\w+)>/g, (line, name: string) => chunks[name] ?? line);
}

/** For the passes without light. A `PASS_` define says which. */
export const UNLIT_VERTEX = /* glsl */ `
${PLACING}
uniform float version;
varying vec2 vUv;
varying vec3 vSeen, vNormal;

void main() {
  mat4 world = place();
  vec4 state = field(surfaces, drawIndex, 3); // mark, ghost, selected
  vec4 seen = viewMatrix * (world * vec4(position, 1.0));
  gl_Position = projectionMatrix * seen;
  vUv = uv;
  #ifdef USE_COLOR_ALPHA
    vBase.a *= color.a;
  #endif

  #if defined(PASS_GHOSTS)
    vPaint = vec4(paintOf(state.x), state.y);
    vSeen = seen.xyz;
    vNormal = mat3(viewMatrix) * turnNormal(world, normal);
  #elif defined(PASS_MARK_MASK)
    vPaint = vec4(equal(vec4(state.x), vec4(0.0, 1.0, 2.0, 3.0)));
  #elif defined(PASS_GHOST_MASK)
    vPaint = vec4(equal(vec4(state.x), vec4(0.0, 1.0, 2.0, 3.0))) * state.y;
  #elif defined(PASS_SELECTION_MASK)
    vPaint = vec4(1.0, 0.0, 0.0, 0.0);
    if (state.z == 0.0) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
  #else
    int id = int(drawIndex);
    vPaint = vec4(id & 255, (id >> 8) & 255, id >> 16, version + 1.0) / 255.0;
  #endif
}`;

export const UNLIT_FRAGMENT = /* glsl */ `
${VARYINGS}
uniform sampler2D albedo;
varying vec2 vUv;
varying vec3 vSeen, vNormal;

void main() {
  #if defined(CUTOUT) || defined(BLENDED)
    float alpha = vBase.a;
    #ifdef TEXTURED
      alpha *= texture2D(albedo, vUv).a;
    #endif
    #if defined(CUTOUT)
      if (alpha < vFinish.z) discard;
    #elif defined(PASS_IDS)
      if (alpha < 0.1) discard;
    #elif defined(PASS_SHADOW)
      if (alpha < 0.6) discard;
    #endif
  #endif

  gl_FragColor = vPaint;
  #ifdef PASS_GHOSTS
    #ifdef FACETED
      vec3 normal = normalize(cross(dFdx(vSeen), dFdy(vSeen)));
    #else
      vec3 normal = normalize(vNormal);
    #endif
    float rim = 1.0 - abs(dot(normal, normalize(vSeen)));
    gl_FragColor.a *= 0.3 + 0.4 * rim * rim;
  #endif
}`;
