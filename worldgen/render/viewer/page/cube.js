// The equiangular cube of sphere/grid.py, and the quadtree of tiles on each of its faces.

/** @import { Site, Tile, Vector } from "./types.js" */
import { along, normalised } from "./vectors.js";

/** Each face's outward normal, and the directions in which its x and y grow. */
const FACE_AXES = [
  [[1, 0, 0], [0, 1, 0], [0, 0, -1]],
  [[0, 1, 0], [-1, 0, 0], [0, 0, -1]],
  [[-1, 0, 0], [0, -1, 0], [0, 0, -1]],
  [[0, -1, 0], [1, 0, 0], [0, 0, -1]],
  [[0, 0, 1], [0, 1, 0], [1, 0, 0]],
  [[0, 0, -1], [0, 1, 0], [-1, 0, 0]],
];
export const FACE_ANGLE = Math.PI / 2;
const MAX_TILES_ACROSS = 2 ** 22;

/** @type {Tile[]} */
export const FACES = FACE_AXES.map((_, face) => ({ level: 0, face, y: 0, x: 0 }));

/** @type {(point: Vector) => Site} */
export function locate([x, y, z]) {
  /** @type {(face: number, depth: number, down: number, right: number) => Site} */
  const site = (face, depth, down, right) =>
    [face, 0.5 + Math.atan(down / depth) / FACE_ANGLE, 0.5 + Math.atan(right / depth) / FACE_ANGLE];
  if (Math.abs(z) > Math.max(Math.abs(x), Math.abs(y))) return z > 0 ? site(4, z, x, y) : site(5, -z, -x, y);
  if (Math.abs(x) >= Math.abs(y)) return x > 0 ? site(0, x, -z, y) : site(2, -x, -z, -y);
  return y > 0 ? site(1, y, -z, -x) : site(3, -y, -z, x);
}

/** The point at shares of the way down and across a tile. @type {(tile: Tile, down: number, across: number) => Vector} */
export function pointOn({ level, face, y, x }, down, across) {
  const tangent = (/** @type {number} */ tiles) => Math.tan((tiles / 2 ** level - 0.5) * FACE_ANGLE);
  return normalised(along(FACE_AXES[face], [1, tangent(x + across), tangent(y + down)]));
}

/** @type {(site: Site, level: number) => Tile} */
export function tileAt([face, y, x], level) {
  const count = 2 ** level;
  return { level, face, y: Math.min(Math.floor(y * count), count - 1), x: Math.min(Math.floor(x * count), count - 1) };
}

/** @type {(tile: Tile) => number} */
export const keyOf = ({ level, face, y, x }) => ((level * 6 + face) * MAX_TILES_ACROSS + y) * MAX_TILES_ACROSS + x;

/** @type {(tile: Tile) => Tile[]} */
export const childrenOf = ({ level, face, y, x }) =>
  [0, 1, 2, 3].map((k) => ({ level: level + 1, face, y: 2 * y + (k >> 1), x: 2 * x + (k & 1) }));

/** The tile itself, if `level` is no coarser. @type {(tile: Tile, level: number) => Tile} */
export function ancestorOf(tile, level) {
  const up = tile.level - Math.max(Math.min(level, tile.level), 0);
  return { level: tile.level - up, face: tile.face, y: tile.y >> up, x: tile.x >> up };
}

/** Where a tile lies in an ancestor, in shares of that one's side. @type {(tile: Tile, ancestor: Tile) => number[]} */
export function placeIn(tile, ancestor) {
  const side = 2 ** (ancestor.level - tile.level);
  return [tile.x * side - ancestor.x, tile.y * side - ancestor.y, side];
}
