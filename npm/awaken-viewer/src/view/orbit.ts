// The camera, and how the mouse, fingers and keys move it.

import { type Box3, MathUtils, PerspectiveCamera, Sphere, Spherical, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Viewpoint } from "./framing.js";

const FLIGHT_SECONDS = 0.45;
/** A tap of a key counts as this long, and a slow frame as no longer than that. */
const MIN_KEY_SECONDS = 0.06;
const MAX_KEY_SECONDS = 0.25;

export const KEYS_HELP = "The arrow keys orbit, W, A, S and D move, Q and E go down and up, and plus and minus zoom.";

type Action = "turn" | "tilt" | "zoom" | "right" | "up" | "forward";

/** Letters go by their place on the keyboard, and the others by what they say. */
const KEYS: Record<string, [Action, number]> = {
  ArrowLeft: ["turn", -1],
  ArrowRight: ["turn", 1],
  ArrowUp: ["tilt", -1],
  ArrowDown: ["tilt", 1],
  "+": ["zoom", -1],
  "=": ["zoom", -1],
  "-": ["zoom", 1],
  _: ["zoom", 1],
  KeyW: ["forward", 1],
  KeyS: ["forward", -1],
  KeyA: ["right", -1],
  KeyD: ["right", 1],
  KeyQ: ["up", -1],
  KeyE: ["up", 1],
};

export class Orbit {
  readonly camera = new PerspectiveCamera(40);
  /** Whether a person has moved the camera since `goTo`. */
  isSteered = false;
  /** The size of the scene, which keeps steps from becoming too small or too large. */
  scale = 1;
  readonly #controls: OrbitControls;
  readonly #onChange: () => void;
  /** By a key's code: what it does, and up to when that has been done, in milliseconds. */
  readonly #held = new Map<string, { action: [Action, number]; since: number }>();
  #flight: { from: Viewpoint; to: Viewpoint; start: number } | null = null;

  constructor(canvas: HTMLCanvasElement, onChange: () => void) {
    this.#onChange = onChange;
    this.camera.position.set(4, 4, 6);
    this.#controls = new OrbitControls(this.camera, canvas);
    this.#controls.zoomSpeed = 1.6;
    this.#controls.addEventListener("change", onChange);
    this.#controls.addEventListener("start", () => this.#steer());
    canvas.addEventListener("keydown", (event) => this.#press(event));
    canvas.addEventListener("keyup", (event) => this.#held.delete(event.code));
    canvas.addEventListener("blur", () => this.#held.clear());
  }

  /** The way from what is looked at to the camera. */
  get back(): Vector3 {
    const { position, target } = this.#flight?.to ?? this.#viewpoint();
    return position.clone().sub(target).normalize();
  }

  get isFlying(): boolean {
    return this.#flight !== null;
  }

  /** What fills the view, around the point that is orbited. */
  get focus(): Sphere {
    return new Sphere(this.#controls.target, this.#controls.getDistance() * Math.tan(MathUtils.degToRad(this.camera.fov / 2)));
  }

  /** It needs one picture that fills the canvas. */
  set zoomsToCursor(on: boolean) {
    this.#controls.zoomToCursor = on;
  }

  goTo(to: Viewpoint, isSmooth: boolean): void {
    this.isSteered = false;
    this.#flight = null;
    if (isSmooth && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
      this.#flight = { from: this.#viewpoint(), to, start: performance.now() };
    } else {
      this.#place(to);
    }
    this.#onChange();
  }

  /** Moves the camera for a new frame, and returns whether it is still on its way. */
  advance(): boolean {
    const now = performance.now();
    if (this.#flight) {
      const { from, to, start } = this.#flight;
      const progress = (now - start) / 1000 / FLIGHT_SECONDS;
      this.#place(progress < 1 ? between(from, to, MathUtils.smootherstep(progress, 0, 1)) : to);
      if (progress >= 1) this.#flight = null;
    }
    for (const key of this.#held.values()) {
      if (now <= key.since) continue;
      this.#move(key.action, Math.min((now - key.since) / 1000, MAX_KEY_SECONDS));
      key.since = now;
    }
    return this.#flight !== null || this.#held.size > 0;
  }

  /** Readies the camera to see all of `bounds`, and the grid. */
  project(aspect: number, bounds: Box3): void {
    const { camera } = this;
    const distance = this.#controls.getDistance();
    const { center, radius } = bounds.getBoundingSphere(new Sphere());
    camera.aspect = aspect;
    camera.near = distance / 100;
    camera.far = 1.1 * Math.max(10 * distance, camera.position.distanceTo(center) + 2 * radius);
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    // Nearer than this, 32-bit coordinates would shake.
    this.#controls.minDistance = Math.min(distance, 1e-5 * Math.max(this.scale, this.#controls.target.length()));
    this.#controls.maxDistance = Math.max(distance, 100 * Math.max(this.scale, radius));
  }

  #viewpoint(): Viewpoint {
    return { position: this.camera.position.clone(), target: this.#controls.target.clone(), fov: this.camera.fov };
  }

  #place({ position, target, fov }: Viewpoint): void {
    this.camera.position.copy(position);
    this.camera.fov = fov;
    this.#controls.target.copy(target);
    this.camera.lookAt(target);
  }

  #steer(): void {
    this.#flight = null;
    this.isSteered = true;
    this.#onChange();
  }

  #press(event: KeyboardEvent): void {
    const action = KEYS[event.key] ?? KEYS[event.code];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return this.#held.clear();
    event.preventDefault();
    if (this.#held.has(event.code)) return;
    this.#steer();
    this.#move(action, MIN_KEY_SECONDS);
    this.#held.set(event.code, { action, since: performance.now() + 1000 * MIN_KEY_SECONDS });
  }

  #move([action, sign]: [Action, number], seconds: number): void {
    const { position, target, fov } = this.#viewpoint();
    const orbit = new Spherical().setFromVector3(position.sub(target));
    const { minDistance, maxDistance } = this.#controls;
    const amount = 1.5 * sign * seconds;
    const stride = 0.6 * amount * Math.max(orbit.radius, this.scale / 50);
    const [sin, cos] = [Math.sin(orbit.theta), Math.cos(orbit.theta)];
    if (action === "turn") orbit.theta += amount;
    if (action === "tilt") orbit.phi = MathUtils.clamp(orbit.phi + amount, 0.01, Math.PI - 0.01);
    if (action === "zoom") orbit.radius = MathUtils.clamp(orbit.radius * Math.exp(amount), minDistance, maxDistance);
    if (action === "right") target.addScaledVector(new Vector3(cos, 0, -sin), stride);
    if (action === "forward") target.addScaledVector(new Vector3(-sin, 0, -cos), stride);
    if (action === "up") target.y += stride;
    this.#place({ position: position.setFromSpherical(orbit).add(target), target, fov });
  }
}

function between(from: Viewpoint, to: Viewpoint, share: number): Viewpoint {
  const orbitOf = ({ position, target }: Viewpoint) => new Spherical().setFromVector3(position.clone().sub(target));
  const [a, b] = [orbitOf(from), orbitOf(to)];
  const turn = MathUtils.euclideanModulo(b.theta - a.theta + Math.PI, 2 * Math.PI) - Math.PI;
  const orbit = new Spherical(MathUtils.lerp(a.radius, b.radius, share), MathUtils.lerp(a.phi, b.phi, share), a.theta + turn * share);
  const target = from.target.clone().lerp(to.target, share);
  return { position: new Vector3().setFromSpherical(orbit).add(target), target, fov: MathUtils.lerp(from.fov, to.fov, share) };
}
