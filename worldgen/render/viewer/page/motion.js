// Ways to move the camera. The chosen heading stays up, except near a pole, where the globe rolls
// freely and rights itself afterwards.

/** @import { Camera } from "./camera.js" */
/** @import { Pixel, Vector, View } from "./types.js" */
import { prefersStill } from "./dom.js";
import { DEGREE, angleBetween, axesAt, between, dot, fromLatLon, normalised, plus, scaled, toLatLon, wrapped } from "./vectors.js";

const POLAR_LATITUDE = 60;
const RIGHTING_PIXELS = 250; // of dragging, to undo most of a roll
const GLIDE_MS = 110; // the time constant with which a key's step or a flick dies away
const GRAZING = 0.12; // the sine of a ray's angle to the ground, below which a pixel is too wide a turn

/** @typedef {{right: number, down: number, zoom: number, heading: number, tilt: number}} Step pixels, e-folds and degrees */
const NO_STEP = { right: 0, down: 0, zoom: 0, heading: 0, tilt: 0 };
const STEP_PARTS = /** @type {(keyof Step)[]} */ (Object.keys(NO_STEP));

export class Motion {
  #camera;
  #onMove;
  #chosenHeading = 0;
  /** What is left of the steps that were asked for. @type {Step} */
  #glide = NO_STEP;
  /** @type {{start: number, ms: number, at: (share: number) => Partial<View>} | null} */
  #flight = null;
  #lastMs = 0;

  /** @param {Camera} camera @param {() => void} onMove */
  constructor(camera, onMove) {
    this.#camera = camera;
    this.#onMove = onMove;
  }

  /** @param {Partial<View>} changes */
  look(changes) {
    this.#chosenHeading = changes.heading ?? this.#chosenHeading;
    this.#set(changes);
  }

  stop() {
    this.#glide = NO_STEP;
    this.#flight = null;
  }

  /** Take a step smoothly. @param {Partial<Step>} step */
  glide(step) {
    if (prefersStill()) return this.step(step);
    this.#flight = null;
    this.#glide = eachPart((part) => this.#glide[part] + (step[part] ?? 0));
    this.#lastMs = performance.now();
    this.#onMove();
  }

  /** @param {Partial<Step>} step */
  step({ right = 0, down = 0, zoom = 0, heading = 0, tilt = 0 }) {
    const { view } = this.#camera;
    this.look({ zoom: view.zoom * Math.exp(zoom), tilt: view.tilt + tilt, ...(heading && { heading: view.heading + heading }) });
    this.#pan(right, down);
  }

  /** Go along a great circle, rising on the way as far as it takes to see both ends. @param {Partial<View>} changes */
  fly(changes) {
    const camera = this.#camera, from = camera.view, to = { ...from, ...changes };
    this.stop();
    if (prefersStill()) return this.look(to);
    const start = camera.target, end = fromLatLon(to.lat, to.lon);
    const overview = Math.max(camera.zoomToSpan(1.5 * angleBetween(start, end)), 1);
    const climb = Math.max(Math.log(Math.min(from.zoom, to.zoom) / overview), 0), descent = Math.log(to.zoom / from.zoom);
    const at = (/** @type {number} */ share) => {
      // Most of the way is covered while the camera is high.
      const eased = smooth(share), way = climb ? smooth(eased) : Math.expm1(-descent * eased) / Math.expm1(-descent);
      const [lat, lon] = share < 1 ? toLatLon(between(start, end, Number.isNaN(way) ? eased : way)) : [to.lat, to.lon];
      const zoom = from.zoom * Math.exp(descent * eased - (climb && climb + Math.abs(descent) / 2) * 4 * eased * (1 - eased));
      const heading = from.heading + wrapped(to.heading - from.heading) * eased;
      return { lat, lon, zoom, heading, tilt: from.tilt + (to.tilt - from.tilt) * eased };
    };
    this.#flight = { start: performance.now(), ms: 600 + 220 * (2 * climb + Math.abs(descent)), at };
    this.#onMove();
  }

  /** Carry on with a glide or a flight. It is called before each frame. */
  advance() {
    const now = performance.now(), flight = this.#flight, glide = this.#glide;
    if (flight) {
      const share = Math.min((now - flight.start) / flight.ms, 1);
      if (share === 1) this.#flight = null;
      this.look(flight.at(share));
    } else if (glide !== NO_STEP) {
      const isSpent = Math.hypot(glide.right, glide.down, 300 * glide.zoom, 5 * glide.heading, 5 * glide.tilt) < 0.3;
      const share = isSpent ? 1 : 1 - Math.exp((this.#lastMs - now) / GLIDE_MS);
      this.#glide = isSpent ? NO_STEP : eachPart((part) => glide[part] * (1 - share));
      this.step(eachPart((part) => glide[part] * share));
    }
    this.#lastMs = now;
  }

  /**
   * Zoom, and bring the ground at one pixel to another.
   * @param {Pixel} from @param {Pixel} to @param {number} magnify @param {number} height that ground's
   */
  carry(from, to, magnify, height) {
    const camera = this.#camera, right = to[0] - from[0], down = to[1] - from[1];
    const steeplyAt = (/** @type {Pixel} */ pixel) => {
      const point = camera.sphereAt(pixel, height);
      return point && -dot(point, camera.rayAt(pixel)) > GRAZING ? point : null;
    };
    const point = steeplyAt(from);
    this.#set({ zoom: camera.view.zoom * magnify });
    const under = steeplyAt(to), { lat, lon, heading } = camera.view;
    if (!point || !under) return this.#pan(right, down);
    const seen = camera.groundAxes.map((axis) => dot(axis, under));
    const upright = Math.abs(lat) < POLAR_LATITUDE && viewHolding(point, seen, heading);
    // Near a pole, keeping the heading would take a spin far wider than the drag.
    const limit = (2.5 * angleBetween(point, under)) / DEGREE + 1e-9;
    if (!upright || Math.hypot(upright.lat - lat, wrapped(upright.lon - lon)) > limit) return this.#roll(point, under);
    this.#set(viewHolding(point, seen, this.#righted(Math.hypot(right, down))) ?? upright);
  }

  /** Move the ground in the middle by some pixels. @param {number} right @param {number} down */
  #pan(right, down) {
    const camera = this.#camera, pixels = Math.hypot(right, down), angle = pixels / camera.pixelsPerRadian;
    if (!pixels) return;
    const [rightwards, forwards, target] = camera.groundAxes, { lat, heading } = camera.view;
    const way = normalised(plus(scaled(rightwards, right), forwards, -down));
    this.#roll(target, plus(scaled(target, Math.cos(angle)), way, Math.sin(angle)));
    if (Math.abs(lat) >= POLAR_LATITUDE || Math.abs(camera.view.lat) >= POLAR_LATITUDE) return;
    this.#set({ heading });
    this.#set({ heading: this.#righted(pixels) });
  }

  /** The shortest turn that brings `point` to where `under` is now. @param {Vector} point @param {Vector} under */
  #roll(point, under) {
    /** Two reflections make a rotation. @type {(v: Vector, normal: Vector) => Vector} */
    const mirrored = (v, normal) => plus(v, normal, (-2 * dot(v, normal)) / dot(normal, normal));
    const [, forwards, target] = this.#camera.groundAxes.map((axis) => mirrored(mirrored(axis, under), plus(under, point)));
    const [lat, lon] = toLatLon(target), [east, north] = axesAt(lat, lon, 0);
    this.#set({ lat, lon, heading: Math.atan2(dot(forwards, east), dot(forwards, north)) / DEGREE });
  }

  /** @param {number} pixels */
  #righted(pixels) {
    const astray = wrapped(this.#camera.view.heading - this.#chosenHeading) * Math.exp(-pixels / RIGHTING_PIXELS);
    return this.#chosenHeading + (pixels && Math.abs(astray) < 0.2 ? 0 : astray);
  }

  /** @param {Partial<View>} changes */
  #set(changes) {
    this.#camera.look(changes);
    this.#onMove();
  }
}

/** @type {(value: (part: keyof Step) => number) => Step} */
const eachPart = (value) => /** @type {Step} */ (Object.fromEntries(STEP_PARTS.map((part) => [part, value(part)])));

/** @type {(share: number) => number} */
const smooth = (share) => share * share * (3 - 2 * share);

/**
 * The view with this heading in which `point` has the parts `seen` along the ground's axes, if there is one.
 * @param {Vector} point @param {Vector} seen @param {number} heading
 */
function viewHolding(point, [right, forward, up], heading) {
  const cos = Math.cos(heading * DEGREE), sin = Math.sin(heading * DEGREE);
  const east = right * cos + forward * sin, north = forward * cos - right * sin;
  const lat = Math.asin(point[2] / Math.hypot(north, up)) - Math.atan2(north, up);
  const aside = Math.atan2(east, up * Math.cos(lat) - north * Math.sin(lat));
  return Math.abs(lat) <= Math.PI / 2 ? { lat: lat / DEGREE, lon: toLatLon(point)[1] - aside / DEGREE, heading } : null;
}
