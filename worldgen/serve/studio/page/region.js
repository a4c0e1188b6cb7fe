// Where a drawing of a region lies, and the frame that moves it.

import { make } from "./dom.js";
import { DEGREE, Frame, wrapped } from "./frame.js";
import { BOUNDS, readingOf } from "./reading.js";

/** @import { Square } from "./frame.js" */
/** @import { Stage } from "./stage.js" */

const MOST_LAT = 89;
const MOST_HALF_SPAN_DEG = 179; // any wider, and it would be read as a planet

/**
 * West, south, east and north, such that the picture keeps its shape on the ground.
 * @param {Square} square
 * @param {number} aspect its height over its width
 * @param {number} radiusKm
 */
export function boundsOf({ lat, lon, km }, aspect, radiusKm) {
  const across = Math.min(km / 2 / radiusKm / DEGREE, MOST_LAT / aspect);
  const up = across * aspect;
  const middle = Math.min(Math.max(lat, up - MOST_LAT), MOST_LAT - up);
  const aside = Math.min(across / Math.cos(middle * DEGREE), MOST_HALF_SPAN_DEG);
  return [lon - aside, middle - up, lon + aside, middle + up].map((edge) => Number(edge.toFixed(3)));
}

export class RegionFrame {
  /** Its picture's place in the document's list. */
  index = -1;
  #aspect = 1;
  #image = make("img");
  #stage;
  #problem;

  /** @param {Stage} stage @param {HTMLElement} problem */
  constructor(stage, problem) {
    this.#stage = stage;
    this.#problem = problem;
    /** @type {import("./frame.js").Layout} */
    const layout = (square, right, up) => {
      const [west, south, east, north] = this.#bounds(square);
      return [south + ((north - south) * (up + 1)) / 2, west + ((east - west) * (right + 1)) / 2];
    };
    this.frame = new Frame(stage.viewer, layout, (square) => this.#moved(square));
  }

  /** Frames one of the pictures, if it is a region. @param {number} index */
  select(index) {
    const { state, radiusKm } = this.#stage.server;
    const picture = state.pictures[index];
    this.index = index;
    this.frame.square = null;
    if (picture?.role !== "region") return;
    const [west, south, east, north] = String(picture.settings[BOUNDS])
      .split(/[\s,;]+/)
      .map(Number);
    const span = east - west + (east < west ? 360 : 0);
    const lat = (south + north) / 2;
    const across = span * Math.cos(lat * DEGREE);
    this.#aspect = (north - south) / across;
    this.frame.square = { lat, lon: wrapped(west + span / 2), km: across * DEGREE * radiusKm };
    // Without its picture, the frame alone shows a drag.
    const image = (this.#image = make("img"));
    readingOf(picture).then(
      ({ given }) => (image.src = given ?? ""),
      () => {},
    );
  }

  /** @param {Square} square */
  #bounds(square) {
    return boundsOf(square, this.#aspect, this.#stage.server.radiusKm);
  }

  /** The picture lies on the globe from the start of a drag until the world has it. @param {Square} square */
  async #moved(square) {
    const { server, viewer } = this.#stage;
    const bounds = this.#bounds(square);
    if (this.#image.naturalWidth) viewer.drape(this.#image, { bounds, opacity: 0.75 });
    if (this.frame.isDragged) return;
    const pictures = structuredClone(server.state.pictures);
    const { settings } = pictures[this.index];
    if (settings[BOUNDS] !== bounds.join()) {
      settings[BOUNDS] = bounds.join();
      if (await server.change({ label: "Move a region", pictures }, this.#problem)) await this.#stage.caughtUp();
      else this.select(this.index);
    }
    if (!this.frame.isDragged) viewer.drape(null);
  }
}
