// A bounded cache of one kind of tile, which loads what a view lacks, coarse tiles first.

/** @import { Tile } from "./types.js" */
import { FACES, ancestorOf, keyOf } from "./cube.js";

/** A view is covered once its tiles are within this many levels of sharp. */
export const PREVIEW_LEVELS = 2;
const MAX_KEPT = 500;

/**
 * @template T
 * @typedef {object} Loader
 * @property {(tile: Tile, signal: AbortSignal) => Promise<T>} load
 * @property {(value: T) => void} [free]
 * @property {number} atOnce a browser makes six requests to a server at once
 * @property {(error?: Error) => void} onChange
 */

/** @template T */
export class TileCache {
  #loader;
  /** The least recently used come first. @type {Map<number, {tile: Tile, value: T}>} */
  #kept = new Map();
  /** @type {Set<number>} */
  #loading = new Set();
  /** @type {Set<number>} */
  #failed = new Set();
  /** @type {Tile[]} */
  #queue = [];
  #abort = new AbortController();
  /** The finest level that has been loaded. */
  deepest = 0;

  /** @param {Loader<T>} loader */
  constructor(loader) {
    this.#loader = loader;
  }

  get isBusy() {
    return this.#loading.size > 0;
  }

  /** A tile, or else its nearest ancestor that is loaded. @param {Tile} tile */
  best(tile) {
    for (let level = Math.min(tile.level, this.deepest); level >= 0; level--) {
      const found = this.#kept.get(keyOf(ancestorOf(tile, level)));
      if (found) return found;
    }
    return null;
  }

  /** Whether each of these has been loaded, or has failed. @param {Tile[]} tiles */
  covers(tiles) {
    return tiles.every((tile) => this.best(tile)?.tile.level === tile.level || this.#failed.has(keyOf(tile)));
  }

  /** Load these and nothing else, in this order. @param {Tile[]} tiles */
  load(tiles) {
    for (const key of tiles.map(keyOf)) {
      const found = this.#kept.get(key);
      if (found && this.#kept.delete(key)) this.#kept.set(key, found);
    }
    this.#queue = tiles.toReversed();
    this.#loadNext();
  }

  /** Load a view's tiles, after a few coarse ones that fill it soon. @param {Tile[]} tiles */
  refine(tiles) {
    const blurred = tiles.filter((tile) => (this.best(tile)?.tile.level ?? -1) < tile.level - PREVIEW_LEVELS);
    const previews = blurred.map((tile) => ancestorOf(tile, tile.level - PREVIEW_LEVELS));
    this.load([...tiles.map((tile) => ancestorOf(tile, 0)), ...previews, ...tiles, ...FACES]);
  }

  close() {
    this.#abort.abort();
    this.#queue = [];
    for (const { value } of this.#kept.values()) this.#loader.free?.(value);
    this.#kept.clear();
  }

  #loadNext() {
    for (let tile; this.#loading.size < this.#loader.atOnce && (tile = this.#queue.pop());) {
      const key = keyOf(tile);
      if (![this.#kept, this.#loading, this.#failed].some((known) => known.has(key))) this.#fetch(tile, key);
    }
  }

  /** @param {Tile} tile @param {number} key */
  async #fetch(tile, key) {
    const { load, free, onChange } = this.#loader, { signal } = this.#abort;
    this.#loading.add(key);
    try {
      const value = await load(tile, signal);
      if (signal.aborted) return free?.(value);
      this.#kept.set(key, { tile, value });
      this.deepest = Math.max(this.deepest, tile.level);
      for (const [oldest, entry] of this.#kept) {
        if (this.#kept.size <= MAX_KEPT) break;
        this.#kept.delete(oldest);
        free?.(entry.value);
      }
      onChange();
    } catch (error) {
      this.#failed.add(key);
      onChange(/** @type {Error} */ (error));
    }
    this.#loading.delete(key);
    this.#loadNext();
  }
}
