// A world that a server sends a part at a time. serve/globe.py is the other end.

/** @import { Tile, Vector, World } from "./types.js" */
import { toLatLon } from "./vectors.js";

const RETRY_MS = 1500;
const CONFLICT = 409, BUSY = 503;

/**
 * @param {string} id the globe's, as the server knows it
 * @param {() => void} [onGone] called when the server no longer has this globe
 * @returns {Promise<World>}
 */
export async function servedWorld(id, onGone) {
  const base = new URL(`../${id}/`, import.meta.url);

  /** It asks again until the server answers. @type {(path: string, signal: AbortSignal) => Promise<Blob>} */
  async function ask(path, signal) {
    for (;;) {
      const answer = await fetch(new URL(path, base), { signal }).catch(() => null);
      const body = await answer?.blob().catch(() => null);
      signal.throwIfAborted();
      world.onConnection?.(Boolean(body));
      if (answer?.ok && body) return body;
      if (answer?.status === CONFLICT) {
        onGone?.();
        throw new DOMException("This world is no longer served.", "AbortError");
      }
      if (body && answer?.status !== BUSY) throw new Error(await body.text());
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }

  /** @type {(path: string, signal: AbortSignal) => Promise<any>} */
  const json = async (path, signal) => JSON.parse(await (await ask(path, signal)).text());
  const address = (/** @type {Tile} */ { level, face, y, x }) => `${level}/${face}/${y}/${x}`;
  const when = (/** @type {number} */ month) => (month ? `?month=${month}` : "");
  const degrees = (/** @type {Vector} */ point) => toLatLon(point).map((angle) => angle.toFixed(6)).join();

  /** @type {Omit<World, "about">} */
  const world = {
    picture: async (layer, month, tile, signal) =>
      createImageBitmap(await ask(`pictures/${layer}/${address(tile)}${when(month)}`, signal)),
    heights: async (tile, signal) => new Float32Array(await (await ask(`heights/${address(tile)}`, signal)).arrayBuffer()),
    legend: (layer, month, signal) => json(`legends/${layer}${when(month)}`, signal),
    flow: (name, signal) => json(`flows/${name}`, signal),
    cells: (point, level, signal) => json(`cells?at=${degrees(point)}&level=${level}`, signal),
    names: (signal) => json("names", signal),
    settlements: (tile, signal) => json(`settlements/${address(tile)}`, signal),
    route: (from, to, signal) => json(`route?from=${from}&to=${to}`, signal),
  };
  return Object.assign(world, { about: await json("about", new AbortController().signal) });
}
