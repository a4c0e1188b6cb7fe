// Draws on the ground, over the globe. Places are [latitude, longitude] in degrees.

/** @import { Ground } from "./ground.js" */
/** @import { LatLon, Vector } from "./types.js" */
import { along, angleBetween, axesAt, between, clamp, fromLatLon } from "./vectors.js";

const SEGMENT_PIXELS = 8, MAX_SEGMENTS = 2000; // of a line between two places
const CIRCLE_SEGMENTS = 64;
const HALO = "#0b1420b0";

/**
 * @typedef {object} Style
 * @property {string} [colour]
 * @property {number} [width] in pixels
 * @property {number} [km] a width on the ground, in place of `width`
 * @property {number[]} [dash]
 * @property {boolean} [closed]
 * @property {string} [fill]
 */

export class Pen {
  #ground;

  /** @param {CanvasRenderingContext2D} context @param {Ground} ground */
  constructor(context, ground) {
    this.context = context;
    this.#ground = ground;
  }

  /** A place's pixel, or null behind the horizon. @param {LatLon} place */
  project(place) {
    return this.#ground.project(fromLatLon(...place));
  }

  /** Great circles through some places. @param {LatLon[]} places @param {Style} style */
  line(places, style = {}) {
    const points = places.map((place) => fromLatLon(...place)), { pixelsPerRadian } = this.#ground.camera;
    if (style.closed) points.push(...points.slice(0, 1));
    this.#stroke(style, points.flatMap((point, k) => {
      const from = points[k - 1] ?? point;
      const count = clamp(Math.ceil((angleBetween(from, point) * pixelsPerRadian) / SEGMENT_PIXELS), 1, MAX_SEGMENTS);
      return Array.from({ length: count }, (_, step) => between(from, point, (step + 1) / count));
    }));
  }

  /** @param {LatLon} centre @param {number} radiusKm @param {Style} style */
  circle(centre, radiusKm, style = {}) {
    const axes = axesAt(...centre, 0), angle = radiusKm / this.#ground.radiusKm, out = Math.sin(angle);
    this.#stroke(style, Array.from({ length: CIRCLE_SEGMENTS + 1 }, (_, k) => {
      const turn = (2 * Math.PI * k) / CIRCLE_SEGMENTS;
      return along(axes, [out * Math.cos(turn), out * Math.sin(turn), Math.cos(angle)]);
    }));
  }

  /** @param {LatLon} place */
  dot(place, { colour = "#fff", radius = 4 } = {}) {
    const pixel = this.project(place), { context } = this;
    if (!pixel) return;
    Object.assign(context, { fillStyle: colour, strokeStyle: HALO, lineWidth: 3 });
    context.beginPath();
    context.arc(...pixel, radius, 0, 2 * Math.PI);
    context.stroke();
    context.fill();
  }

  /** Just above a place. @param {LatLon} place @param {string} text */
  text(place, text) {
    const pixel = this.project(place), { context } = this;
    if (!pixel) return;
    const type = { font: "600 12px system-ui, sans-serif", textAlign: "center", lineJoin: "round" };
    Object.assign(context, { ...type, fillStyle: "#fff", strokeStyle: HALO, lineWidth: 4 });
    context.strokeText(text, pixel[0], pixel[1] - 11);
    context.fillText(text, pixel[0], pixel[1] - 11);
  }

  /** @param {Style} style @param {Vector[]} points */
  #stroke({ colour = "#fff", width = 2, km, dash = [], fill }, points) {
    const { context } = this, ground = this.#ground;
    const lineWidth = km ? (km / ground.radiusKm) * ground.camera.pixelsPerRadian : width;
    context.save();
    Object.assign(context, { strokeStyle: colour, fillStyle: fill, lineWidth, lineCap: "round", lineJoin: "round" });
    context.setLineDash(dash);
    context.beginPath();
    let isDrawing = false;
    for (const pixel of points.map((point) => ground.project(point))) {
      if (pixel && !isDrawing) context.moveTo(...pixel);
      if (pixel) context.lineTo(...pixel);
      isDrawing = Boolean(pixel);
    }
    if (fill) context.fill();
    context.stroke();
    context.restore();
  }
}
