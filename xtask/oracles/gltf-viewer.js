// The page side of gltf-render.mjs.
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/**
 * Draws a .glb, and counts what was drawn.
 * @param {string} model the file, as base64
 * @param {string} [focus] the node to fill the picture with
 */
export async function draw(model, focus) {
  const bytes = Uint8Array.from(atob(model), (character) => character.charCodeAt(0));
  const { scene } = await new GLTFLoader().parseAsync(bytes.buffer, "");
  scene.add(new THREE.HemisphereLight(0xffffff, 0x667788, 1.5));
  scene.updateMatrixWorld(true);
  const box = new THREE.Box3().setFromObject((focus && scene.getObjectByName(focus)) || scene, true);
  const { center, radius } = box.getBoundingSphere(new THREE.Sphere());
  const camera = new THREE.PerspectiveCamera(40, innerWidth / innerHeight, radius / 100, radius * 100);
  camera.position.set(0.1, 0.45, 1).setLength(radius * (focus ? 2.8 : 1.8)).add(center);
  camera.lookAt(center);

  const renderer = new THREE.WebGLRenderer({ antialias: true, preserveDrawingBuffer: true });
  renderer.setSize(innerWidth, innerHeight);
  renderer.setClearColor(0xbfd8f0);
  document.body.append(renderer.domElement);
  renderer.render(scene, camera);

  const drawn = { triangles: renderer.info.render.triangles, textured: 0, skinned: 0 };
  scene.traverse((object) => {
    if (object instanceof THREE.Mesh && object.material.map) drawn.textured += 1;
    if (object instanceof THREE.SkinnedMesh) drawn.skinned += 1;
  });
  return drawn;
}
