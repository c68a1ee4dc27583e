// A flight over endless islands. To see it, install farfell and three, serve that folder, and open
// node_modules/farfell/example/. Add ?preset=alpine&seed=3 for other land, or ?speed=0 to hover.
import { World } from "farfell";
import * as THREE from "three";

const asked = new URLSearchParams(location.search);
const speed = Number(asked.get("speed") ?? 150), distance = 30_000;
const world = await World.open(asked.get("preset") ?? "islands", { seed: Number(asked.get("seed") ?? 7) });
const stream = await world.stream({ spacing: 4 });

const renderer = new THREE.WebGLRenderer({ antialias: true, logarithmicDepthBuffer: true });
document.body.append(renderer.domElement);
const camera = new THREE.PerspectiveCamera(55, 1, 5, distance);
const scene = new THREE.Scene(), sky = new THREE.Color("#bcd4ea"), sun = new THREE.DirectionalLight("#fff1dc", 3.2);
scene.background = sky;
scene.fog = new THREE.Fog(sky, distance / 10, distance);
sun.position.set(-1, 0.7, -0.6);
const sea = new THREE.Mesh(
  new THREE.CircleGeometry(distance, 64).rotateX(-Math.PI / 2),
  new THREE.MeshBasicMaterial({ color: "#2a6f96", transparent: true, opacity: 0.86 }),
);
const land = new THREE.Group(), ground = new THREE.MeshLambertMaterial({ vertexColors: true });
scene.add(sun, new THREE.HemisphereLight("#a9c8f0", "#57503f", 1.1), sea, land);

/** @type {Map<number, THREE.Mesh>} */
const meshes = new Map();
const linear = Array.from({ length: 256 }, (_, byte) => new THREE.Color(byte).b);

/** @param {import("farfell").Chunk} chunk */
function addChunk(chunk) {
  const geometry = new THREE.BufferGeometry()
    .setIndex(new THREE.BufferAttribute(stream.indices, 1))
    .setAttribute("position", new THREE.BufferAttribute(chunk.positions, 3))
    .setAttribute("normal", new THREE.BufferAttribute(chunk.normals, 3))
    .setAttribute("color", new THREE.BufferAttribute(Float32Array.from(chunk.colours, (byte) => linear[byte] ?? 0), 4));
  const mesh = new THREE.Mesh(geometry, ground);
  mesh.position.set(chunk.x, 0, chunk.z);
  meshes.set(chunk.id, mesh);
}

// Start at the western edge of some good land, and look east over it.
const { origin, size, spacing } = await world.window();
camera.position.set(origin[0] + 0.15 * size[0] * spacing[0], 0.9 * world.heightRange[1] + 200, origin[1] + 0.5 * size[1] * spacing[1]);
camera.lookAt(camera.position.clone().add(new THREE.Vector3(1, -0.2, 0)));
const start = camera.position.x;

function fitWindow() {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
fitWindow();
addEventListener("resize", fitWindow);

renderer.setAnimationLoop((milliseconds) => {
  camera.position.x = start + (speed * milliseconds) / 1000;
  sea.position.set(camera.position.x, world.seaLevel, camera.position.z);
  renderer.render(scene, camera);
});

// The ground keeps up at its own pace, so the picture never waits for it.
for (;;) {
  const frame = await stream.update({ position: camera.position.toArray(), distance, focalPixels: innerHeight, maxTriangles: 800_000 });
  for (const id of frame.freed) {
    meshes.get(id)?.geometry.dispose();
    meshes.delete(id);
  }
  frame.arrived.forEach(addChunk);
  land.clear();
  for (const mesh of frame.drawn.flatMap(({ id }) => meshes.get(id) ?? [])) land.add(mesh);
  document.body.dataset.settled = String(frame.settled);
  await new Promise((resume) => setTimeout(resume, 5));
}
