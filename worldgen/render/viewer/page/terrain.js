// Tiles of heights, and the mesh of a piece of the globe.

/** @import { Tile } from "./types.js" */
import { placeIn, pointOn } from "./cube.js";
import { clamp, minus } from "./vectors.js";

export const HEIGHTS_SIDE = 129;
const FLAT_SEGMENTS = 16, MAX_SEGMENTS = 64;
const SKIRT_DEPTH = 0.1; // of a piece's side

/** @typedef {{tile: Tile, value: Float32Array}} Heights */

/** Metres at shares of the way down and across a tile. @param {Float32Array} heights @param {number} down @param {number} across */
export function heightIn(heights, down, across) {
  const steps = HEIGHTS_SIDE - 1, row = down * steps, column = across * steps;
  const top = clamp(Math.floor(row), 0, steps - 1), left = clamp(Math.floor(column), 0, steps - 1), i = top * HEIGHTS_SIDE + left;
  const inRow = (/** @type {number} */ k) => heights[k] + (heights[k + 1] - heights[k]) * (column - left);
  return inRow(i) + (inRow(i + HEIGHTS_SIDE) - inRow(i)) * (row - top);
}

/** The floats in each of `meshOf`'s vertices: 3 from the centre, 2 on the tile, and the height in m. */
export const VERTEX_FLOATS = 6;

/**
 * A square of vertices. They are relative to its centre, so that float32 holds them to a millimetre.
 * An outer ring hangs down as a skirt, which hides the cracks beside coarser pieces.
 * @param {Tile} tile @param {Heights | null} heights
 */
export function meshOf(tile, heights) {
  const [left, top, share] = heights ? placeIn(tile, heights.tile) : [0, 0, 0];
  const segments = clamp(share * (HEIGHTS_SIDE - 1), FLAT_SEGMENTS, MAX_SEGMENTS), side = segments + 3;
  const centre = pointOn(tile, 0.5, 0.5), vertices = new Float32Array(side * side * VERTEX_FLOATS);
  for (let i = 0; i < side * side; i++) {
    const row = Math.floor(i / side) - 1, column = (i % side) - 1;
    const down = clamp(row / segments, 0, 1), across = clamp(column / segments, 0, 1);
    const isSkirt = Math.min(row, column) < 0 || Math.max(row, column) > segments;
    const point = pointOn(tile, down, across), offset = minus(point, centre), at = i * VERTEX_FLOATS;
    const drop = isSkirt ? SKIRT_DEPTH / 2 ** tile.level : 0;
    for (let axis = 0; axis < 3; axis++) vertices[at + axis] = offset[axis] - point[axis] * drop;
    vertices[at + 3] = across;
    vertices[at + 4] = down;
    vertices[at + 5] = heights ? heightIn(heights.value, top + down * share, left + across * share) : 0;
  }
  return { centre, side, vertices };
}

/** The triangles of a square of vertices. @param {number} side */
export function gridIndices(side) {
  return Uint16Array.from({ length: 6 * (side - 1) ** 2 }, (_, k) => {
    const square = Math.floor(k / 6);
    return square + Math.floor(square / (side - 1)) + [0, side, 1, 1, side, side + 1][k % 6];
  });
}
