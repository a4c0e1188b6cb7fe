// A perspective camera that looks at a point on the ground. Lengths are in planet radii.

/** @import { Pixel, Vector, View } from "./types.js" */
import { DEGREE, along, axesAt, clamp, dot, length, minus, normalised, plus, scaled, wrapped } from "./vectors.js";

const FOCAL_LENGTH = 1.25; // in the viewer's shorter side, which then spans 44 degrees
const DISC_RADIUS = 0.44; // the planet's at zoom 1, in the same unit
const USUAL_DISTANCE = Math.hypot(1, FOCAL_LENGTH / DISC_RADIUS) - 1;
const MIN_ZOOM = 0.5, MAX_TILT = 80;

export class Camera {
  /** @type {View} */
  view = { lat: 0, lon: 0, zoom: 1, heading: 0, tilt: 0 };
  width = 1;
  height = 1;
  /** How far above sea level the point in the middle lies. */
  lift = 0;
  /** The limit of `pixelsPerRadian`. */
  maxPixelsPerRadian = Infinity;
  /** Rightwards, forwards and upwards at the point in the middle. @type {Vector[]} */
  groundAxes = [];
  /** Rightwards, up the screen, and towards the viewer. @type {Vector[]} */
  axes = [];
  /** @type {Vector} */
  eye = [];

  constructor() {
    this.look({});
  }

  /** @param {Partial<View>} changes */
  look(changes) {
    const { lat, lon, zoom, heading, tilt } = { ...this.view, ...changes };
    const maxZoom = Math.max((this.maxPixelsPerRadian * USUAL_DISTANCE) / this.focalLength, 12);
    this.view = {
      lat: clamp(lat, -90, 90),
      lon: wrapped(lon),
      zoom: clamp(zoom, MIN_ZOOM, maxZoom),
      heading: wrapped(heading),
      tilt: clamp(tilt, 0, MAX_TILT),
    };
    this.groundAxes = axesAt(this.view.lat, this.view.lon, this.view.heading);
    const cos = Math.cos(this.view.tilt * DEGREE), sin = Math.sin(this.view.tilt * DEGREE);
    this.axes = [[1, 0, 0], [0, cos, sin], [0, -sin, cos]].map((axis) => along(this.groundAxes, axis));
    this.eye = plus(scaled(this.target, 1 + this.lift), this.axes[2], this.distance);
  }

  get target() {
    return this.groundAxes[2];
  }

  get distance() {
    return USUAL_DISTANCE / this.view.zoom;
  }

  /** In CSS pixels. */
  get focalLength() {
    return FOCAL_LENGTH * Math.min(this.width, this.height);
  }

  /** The scale in the middle. */
  get pixelsPerRadian() {
    return this.focalLength / this.distance;
  }

  /** @returns {Pixel} */
  get middle() {
    return [this.width / 2, this.height / 2];
  }

  /** The zoom at which the viewer's shorter side spans an angle. @param {number} radians */
  zoomToSpan(radians) {
    return USUAL_DISTANCE / (FOCAL_LENGTH * radians);
  }

  /** @param {Pixel} pixel */
  rayAt([x, y]) {
    return normalised(along(this.axes, [x - this.width / 2, this.height / 2 - y, -this.focalLength]));
  }

  /** Where a pixel's ray first meets a sphere `height` above sea level, or null. @param {Pixel} pixel */
  sphereAt(pixel, height = 0) {
    const ray = this.rayAt(pixel), nearest = -dot(this.eye, ray);
    const reach = nearest - Math.sqrt(nearest ** 2 + (1 + height) ** 2 - dot(this.eye, this.eye));
    return reach > 0 ? normalised(plus(this.eye, ray, reach)) : null;
  }

  /** A position along `axes`, from the eye. @param {Vector} position */
  seen(position) {
    const away = minus(position, this.eye);
    return this.axes.map((axis) => dot(axis, away));
  }

  /**
   * Where a point appears, which may be outside the viewer; null behind the horizon or the eye.
   * @param {Vector} point
   * @returns {Pixel | null}
   */
  project(point, height = 0) {
    if (dot(this.eye, point) < 1 - Math.abs(height)) return null;
    const [right, up, back] = this.seen(scaled(point, 1 + height)), scale = -this.focalLength / back;
    return back < 0 ? [this.width / 2 + right * scale, this.height / 2 - up * scale] : null;
  }

  /** @param {Pixel} pixel */
  shows([x, y]) {
    return x >= 0 && x <= this.width && y >= 0 && y <= this.height;
  }

  /** Whether any of a ball may lie within the viewer's four sides. @param {Vector} centre @param {number} radius */
  mayShow(centre, radius) {
    const [right, up, back] = this.seen(centre), { focalLength } = this;
    /** @type {(aside: number, side: number) => number} */
    const beyond = (aside, side) => (Math.abs(aside) * focalLength + (back * side) / 2) / Math.hypot(focalLength, side / 2);
    return beyond(right, this.width) < radius && beyond(up, this.height) < radius;
  }

  /** The angle at the planet's centre from the eye to the horizon. */
  get horizon() {
    return Math.acos(Math.min((1 + Math.min(this.lift, 0)) / length(this.eye), 1));
  }
}
