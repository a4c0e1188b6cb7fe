// The ground as the camera sees it: its relief, the point under a pixel, and the pieces in view.
// Seen from above it is a smooth sphere, and needs no heights. Its relief rises as the camera tilts.

/** @import { Camera } from "./camera.js" */
/** @import { TileCache } from "./tiles.js" */
/** @import { Pixel, Place, Tile, Vector } from "./types.js" */
import { FACES, FACE_ANGLE, childrenOf, locate, pointOn, tileAt } from "./cube.js";
import { prefersStill } from "./dom.js";
import { heightIn } from "./terrain.js";
import { angleBetween, clamp, dot, length, minus, normalised, plus, scaled, toLatLon } from "./vectors.js";

export const PIECE_PIXELS = 256;
const MAX_STRETCH = 1.4; // screen pixels to one of a tile's, before it is split
const MIN_PIECE_LEVEL = 2; // a larger piece would show its flat triangles
const FULL_RELIEF_TILT = 25; // degrees
const TRUE_SCALE_DISTANCE = 0.008, MAX_EXAGGERATION = 8; // from farther than so many radii, heights grow
const CLEARANCE = 0.1; // the eye's least height over the ground, as a share of its distance
const LIFT_MS = 80, FRAME_MS = 16; // the time constant with which it follows the ground, and a usual frame
const MAX_RELIEF = 0.013; // radii; exaggeration stops here, so that a rugged moon stays round
const MAX_RAY_STEPS = 400, SIGHT_SAMPLES = 24;

/** @typedef {Tile & {detail: number, distance: number}} Piece `detail` is the level of picture that it needs */

export class Ground {
  /** @type {TileCache<Float32Array> | null} */
  heights = null;
  radiusKm = 1;
  highestM = 0;
  /** @type {number | null} */
  #lastLiftMs = null;

  /** @param {Camera} camera */
  constructor(camera) {
    this.camera = camera;
  }

  get exaggeration() {
    const { distance, view } = this.camera;
    const most = clamp((MAX_RELIEF * 1000 * this.radiusKm) / this.highestM, 1, MAX_EXAGGERATION);
    return clamp(Math.sqrt(distance / TRUE_SCALE_DISTANCE), 1, most) * Math.min(view.tilt / FULL_RELIEF_TILT, 1);
  }

  /** Radii, as drawn, for each metre of height. */
  get relief() {
    return this.exaggeration / (1000 * this.radiusKm);
  }

  /** In radii, as drawn. @param {Vector} point */
  heightAt(point) {
    if (!this.heights || !this.camera.view.tilt) return 0;
    const site = locate(point), found = this.heights.best(tileAt(site, this.heights.deepest));
    if (!found) return 0;
    const { level, y, x } = found.tile;
    return this.relief * heightIn(found.value, site[1] * 2 ** level - y, site[2] * 2 ** level - x);
  }

  /** Ease the camera towards the height of the ground, and keep it out of it. True until it has arrived. */
  liftCamera() {
    const { camera } = this, { target, distance, groundAxes } = camera;
    // The mean over some of the view, so that a flight does not follow every gully.
    const around = [0, 1].flatMap((axis) => [-0.1, 0.1].map((way) => normalised(plus(target, groundAxes[axis], way * distance))));
    const level = [target, ...around].reduce((sum, point) => sum + this.heightAt(point), 0) / 5;
    const clear = camera.lift + 1 + this.heightAt(normalised(camera.eye)) + CLEARANCE * distance - length(camera.eye);
    const gap = Math.max(level, clear) - camera.lift, isEasing = Math.abs(gap) > 1e-3 * distance && !prefersStill();
    const now = performance.now(), share = isEasing ? 1 - Math.exp(((this.#lastLiftMs ?? now - FRAME_MS) - now) / LIFT_MS) : 1;
    this.#lastLiftMs = isEasing ? now : null;
    camera.lift = Math.max(camera.lift + gap * share, clear - (CLEARANCE * distance) / 2);
    camera.look({});
    return isEasing;
  }

  /** The point under a pixel, or null in space. @param {Pixel} pixel */
  pointAt(pixel) {
    const { camera } = this, ray = camera.rayAt(pixel);
    if (!camera.view.tilt) return camera.sphereAt(pixel);
    let reach = 0, above = this.#heightOver(camera.eye);
    for (let step = 0; step < MAX_RAY_STEPS && reach < length(camera.eye); step++) {
      const stride = Math.max(0.5 * above, 0.005 * reach), next = this.#heightOver(plus(camera.eye, ray, reach + stride));
      if (next <= 0) return normalised(plus(camera.eye, ray, reach + (stride * above) / (above - next)));
      reach += stride;
      above = next;
    }
    return null;
  }

  /** @param {Pixel} pixel @returns {Place | null} */
  placeAt(pixel) {
    const point = this.pointAt(pixel), [lat, lon] = point ? toLatLon(point) : [];
    return lat === undefined || lon === undefined ? null : { lat, lon, x: pixel[0], y: pixel[1] };
  }

  /** The height of a sphere by which the ground at a pixel can be dragged. @param {Pixel} pixel */
  heightUnder(pixel) {
    const { camera } = this, point = this.pointAt(pixel);
    return Math.min(point ? this.heightAt(point) : camera.lift, (camera.lift + length(camera.eye) - 1) / 2);
  }

  /** @param {Vector} point */
  project(point) {
    return this.camera.project(point, this.heightAt(point));
  }

  /** Whether higher ground stands before a point. @param {Vector} point */
  hides(point) {
    if (!this.camera.view.tilt) return false;
    const { eye } = this.camera, sight = minus(scaled(point, 1 + this.heightAt(point)), eye);
    for (let k = 1; k < SIGHT_SAMPLES; k++) {
      if (this.#heightOver(plus(eye, sight, k / SIGHT_SAMPLES)) < 0) return true;
    }
    return false;
  }

  /** The scale at a point. @param {Vector} point */
  pixelsPerRadianAt(point) {
    return this.camera.focalLength / length(minus(scaled(point, 1 + this.camera.lift), this.camera.eye));
  }

  /**
   * The leaves of the quadtree that may be in view, from the nearest.
   * @param {number} pixelRatio device pixels to each of CSS @param {number} finestLevel
   */
  piecesInView(pixelRatio, finestLevel) {
    const { camera } = this, { eye } = camera, below = normalised(eye);
    // Summits show from beyond the horizon, and may stand higher than any cell.
    const sight = camera.horizon + Math.acos(1 / (1 + 2 * this.highestM * this.relief));
    const sharpness = (camera.focalLength * pixelRatio) / (PIECE_PIXELS * MAX_STRETCH);
    /** @type {(tile: Tile, detail: number | null) => Piece[]} */
    const visit = (tile, detail) => {
      const side = FACE_ANGLE / 2 ** tile.level, middle = pointOn(tile, 0.5, 0.5), height = this.heightAt(middle);
      const corners = [0, 1, 2, 3].map((k) => pointOn(tile, k >> 1, k & 1));
      const radius = Math.max(...corners.map((corner) => angleBetween(corner, middle)));
      const spread = Math.max(...corners.map((corner) => Math.abs(this.heightAt(corner) - height)));
      const centre = scaled(middle, 1 + height), away = minus(eye, centre), distance = length(away);
      const bound = radius * (camera.view.tilt ? 1.15 : 1) + spread;
      if (angleBetween(below, middle) - radius > sight || !camera.mayShow(centre, bound)) return [];
      // Ground that is seen at a slant needs fewer pixels.
      const slant = Math.sqrt(clamp(dot(away, middle) / distance + radius, 0.3, 1));
      const nearest = Math.max(distance - 0.6 * radius, length(eye) - 1 - height - spread, 1e-9);
      if (side * slant * sharpness <= nearest || tile.level >= finestLevel) detail ??= tile.level;
      if (detail !== null && tile.level >= MIN_PIECE_LEVEL) return [{ ...tile, detail, distance }];
      return childrenOf(tile).flatMap((child) => visit(child, detail));
    };
    return FACES.flatMap((face) => visit(face, null)).sort((a, b) => a.distance - b.distance);
  }

  /** @param {Vector} position */
  #heightOver(position) {
    return length(position) - 1 - this.heightAt(normalised(position));
  }
}
