// Vectors, and angles on the sphere.

/** @import { LatLon, Vector } from "./types.js" */

export const DEGREE = Math.PI / 180;

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** From -180 to 180. @type {(degrees: number) => number} */
export const wrapped = (degrees) => degrees - 360 * Math.round(degrees / 360);

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vector) => number} */
export const length = (a) => Math.sqrt(dot(a, a));

/** @type {(a: Vector, factor: number) => Vector} */
export const scaled = (a, factor) => [a[0] * factor, a[1] * factor, a[2] * factor];

/** @type {(a: Vector, b: Vector, factor?: number) => Vector} */
export const plus = (a, b, factor = 1) => [a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor];

/** @type {(a: Vector, b: Vector) => Vector} */
export const minus = (a, b) => plus(a, b, -1);

/** @type {(a: Vector) => Vector} */
export const normalised = (a) => scaled(a, 1 / length(a));

/** The vector with these parts along three axes. @type {(axes: Vector[], parts: Vector) => Vector} */
export const along = (axes, parts) => plus(plus(scaled(axes[0], parts[0]), axes[1], parts[1]), axes[2], parts[2]);

/** In radians, and exact at any size. @type {(a: Vector, b: Vector) => number} */
export const angleBetween = (a, b) => 2 * Math.atan2(length(minus(a, b)), length(plus(a, b)));

/** @type {(lat: number, lon: number) => Vector} */
export function fromLatLon(lat, lon) {
  const out = Math.cos(lat * DEGREE);
  return [out * Math.cos(lon * DEGREE), out * Math.sin(lon * DEGREE), Math.sin(lat * DEGREE)];
}

/** @type {(point: Vector) => LatLon} */
export const toLatLon = ([x, y, z]) => [Math.atan2(z, Math.hypot(x, y)) / DEGREE, Math.atan2(y, x) / DEGREE];

/** The point a share of the way along a great circle. @type {(a: Vector, b: Vector, share: number) => Vector} */
export function between(a, b, share) {
  const angle = angleBetween(a, b), onward = plus(b, a, -dot(a, b));
  if (angle < 1e-12) return a;
  // Any great circle joins opposite points.
  const way = length(onward) > 1e-12 ? normalised(onward) : axesAt(...toLatLon(a), 0)[0];
  return plus(scaled(a, Math.cos(share * angle)), way, Math.sin(share * angle));
}

/**
 * Rightwards, forwards and upwards, for someone at a place who faces a compass heading.
 * @type {(lat: number, lon: number, heading: number) => Vector[]}
 */
export function axesAt(lat, lon, heading) {
  const east = fromLatLon(0, lon + 90), north = fromLatLon(lat + 90, lon);
  const cos = Math.cos(heading * DEGREE), sin = Math.sin(heading * DEGREE);
  return [plus(scaled(east, cos), north, -sin), plus(scaled(east, sin), north, cos), fromLatLon(lat, lon)];
}
