// Reads back what packing.py wrote.

/** @import { PackedField, Site } from "./types.js" */

export const MONTHS = 12;

/** @param {string} text */
export function fromBase64(text) {
  const letters = atob(text), bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return bytes;
}

/** @param {string} text */
export function inflated(text) {
  return new Response(new Blob([fromBase64(text)]).stream().pipeThrough(new DecompressionStream("deflate")));
}

/** @param {PackedField} packed */
export async function unpackField({ n, step, bytes }) {
  const planes = new Uint8Array(await inflated(bytes).arrayBuffer());
  const values = new Int16Array(planes.length / 2), size = 6 * (n + 2) ** 2;
  for (let first = 0; first < values.length; first += size) {
    let sum = 0;
    for (let i = first; i < first + size; i++) {
      const zigzag = planes[i] | (planes[i + values.length] << 8);
      sum = (sum + ((zigzag >> 1) ^ -(zigzag & 1))) | 0;
      values[i] = sum + (first ? values[i - size] : 0);
    }
  }
  return new Field(n, step, values);
}

/** @typedef {(face: number, y: number, x: number) => number} Reader */

/** Layers of six cube faces, each inside a halo of one cell. */
export class Field {
  /** @param {number} n @param {number} step @param {Int16Array} values */
  constructor(n, step, values) {
    this.n = n;
    this.step = step;
    this.values = values;
    this.size = 6 * (n + 2) ** 2;
  }

  /** The four cells round a site, and their bilinear weights. @param {Site} site */
  around([face, y, x], layer = 0) {
    const side = this.n + 2, row = y * this.n + 0.5, column = x * this.n + 0.5, down = row % 1, right = column % 1;
    const first = layer * this.size + (face * side + Math.floor(row)) * side + Math.floor(column);
    return {
      values: [0, 1, side, side + 1].map((offset) => this.step * this.values[first + offset]),
      weights: [(1 - down) * (1 - right), (1 - down) * right, down * (1 - right), down * right],
    };
  }

  /** @param {Site} site */
  nearest(site) {
    const { values, weights } = this.around(site);
    return values[weights.indexOf(Math.max(...weights))];
  }

  /** The mean of some layers. @param {number} first @param {number} count */
  mean(first, count) {
    const cells = new Float32Array(this.size);
    for (let layer = first; layer < first + count; layer++) {
      for (let i = 0; i < this.size; i++) cells[i] += (this.values[layer * this.size + i] * this.step) / count;
    }
    return cells;
  }

  /** A month from 1 to 12, or with 0 the year's mean. A vector's parts have twelve layers each. @param {number} month */
  reader(month, part = 0) {
    return bilinear(month ? this.mean(MONTHS * part + month - 1, 1) : this.mean(MONTHS * part, MONTHS), this.n);
  }
}

/** @type {(cells: Float32Array, n: number) => Reader} */
export function bilinear(cells, n) {
  const side = n + 2;
  return (face, y, x) => {
    const row = y * n + 0.5, column = x * n + 0.5, top = Math.floor(row), left = Math.floor(column);
    const i = (face * side + top) * side + left, right = column - left;
    const upper = cells[i] + (cells[i + 1] - cells[i]) * right;
    const lower = cells[i + side] + (cells[i + side + 1] - cells[i + side]) * right;
    return upper + (lower - upper) * (row - top);
  };
}

/** @type {(values: number[], weights: number[]) => number} */
export const weighted = (values, weights) => values.reduce((sum, value, k) => sum + value * weights[k], 0);
