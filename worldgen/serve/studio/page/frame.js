// A frame on the ground, which is dragged by its inside and resized by its corners.

/** @import { Pen } from "/globe/code/pen.js" */
/** @import { Place, Tool, Viewer } from "/globe/code/viewer.js" */

/** @typedef {{lat: number, lon: number, km: number}} Square its centre and its width */
/** @typedef {(square: Square, east: number, north: number) => [number, number]} Layout where a point lies; its edges are at -1 and 1 */

export const DEGREE = Math.PI / 180;
const CORNERS = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, 1],
];
const EDGE_STEPS = 16;
const GRIP_PIXELS = 20;
const LEAST_KM = 2;

/** @param {number} lon */
export const wrapped = (lon) => lon - 360 * Math.round(lon / 360);

/** As a regional map lies: in the azimuthal equidistant projection. @param {() => number} radiusKm @returns {Layout} */
export function equidistant(radiusKm) {
  return ({ lat, lon, km }, east, north) => {
    const [angle, bearing] = [(Math.hypot(east, north) * km) / 2 / radiusKm(), Math.atan2(east, north)];
    const [sin, cos] = [Math.sin(lat * DEGREE), Math.cos(lat * DEGREE)];
    const up = sin * Math.cos(angle) + cos * Math.sin(angle) * Math.cos(bearing);
    const aside = Math.atan2(
      Math.sin(bearing) * Math.sin(angle),
      cos * Math.cos(angle) - sin * Math.sin(angle) * Math.cos(bearing),
    );
    return [Math.asin(up) / DEGREE, lon + aside / DEGREE];
  };
}

export class Frame {
  /** @type {Square | null} */
  #square = null;
  /** @type {Pen | null} the last that drew it, which knows where it is on the screen */
  #pen = null;
  /** @type {((place: Place) => Square) | null} */
  #drag = null;

  /**
   * @param {Viewer} viewer
   * @param {Layout} layout
   * @param {(square: Square) => void} onchange called during a drag, and at its end
   */
  constructor(viewer, layout, onchange) {
    this.viewer = viewer;
    this.layout = layout;
    viewer.overlays.add((pen) => this.#draw(pen));
    /** @type {Square | null} */
    let before = null;
    const end = (/** @type {Square | null} */ square) => {
      this.#drag = null;
      this.square = square;
      if (square) onchange(square);
    };
    /** @type {Tool} */
    this.tool = {
      down: (place, event) => {
        before = this.square;
        // The Enter key, which points at the middle of the view, brings the frame there.
        if (place && before && event instanceof KeyboardEvent) {
          this.square = { ...before, lat: place.lat, lon: place.lon };
        }
        return Boolean((this.#drag = place && this.#dragFrom(place)));
      },
      move: (place) => place && this.#drag && onchange((this.square = this.#drag(place))),
      up: () => end(this.square),
      cancel: () => end(before),
    };
  }

  get square() {
    return this.#square;
  }

  /** Null hides it. */
  set square(square) {
    this.#square = square;
    this.viewer.redraw();
  }

  get isDragged() {
    return Boolean(this.#drag);
  }

  /** @param {Square} square */
  #outline(square) {
    return CORNERS.flatMap(([east, north], corner) => {
      const [nextEast, nextNorth] = CORNERS[(corner + 1) % 4];
      return Array.from({ length: EDGE_STEPS }, (_, step) =>
        this.layout(square, east + ((nextEast - east) * step) / EDGE_STEPS, north + ((nextNorth - north) * step) / EDGE_STEPS),
      );
    });
  }

  /** @param {Pen} pen */
  #draw(pen) {
    this.#pen = pen;
    if (!this.square) return;
    const outline = this.#outline(this.square);
    pen.line(outline, { colour: "#00000080", width: 4, closed: true });
    pen.line(outline, { colour: "#ffffff", width: 2, closed: true });
    for (const [east, north] of CORNERS) {
      pen.dot(this.layout(this.square, east, north), { colour: "#ffffff", radius: 6 });
    }
  }

  /** What a drag from here does, or null if it misses the frame. @param {Place} start */
  #dragFrom(start) {
    const square = this.square;
    const pen = this.#pen;
    const centre = square && pen?.project([square.lat, square.lon]);
    if (!square || !pen) return null;
    const corners = CORNERS.map(([east, north]) => pen.project(this.layout(square, east, north)));
    const apart = (/** @type {number[]} */ [x, y], /** @type {Place} */ place) => Math.hypot(place.x - x, place.y - y);
    const grip = centre && corners.find((corner) => corner && apart(corner, start) < Math.min(GRIP_PIXELS, apart(centre, start)));
    if (grip) {
      return (/** @type {Place} */ place) => ({
        ...square,
        km: Math.max((square.km * apart(centre, place)) / apart(centre, start), LEAST_KM),
      });
    }
    const shape = new Path2D();
    for (const point of this.#outline(square).map((each) => pen.project(each))) {
      if (point) shape.lineTo(point[0], point[1]);
    }
    if (!new OffscreenCanvas(1, 1).getContext("2d")?.isPointInPath(shape, start.x, start.y)) return null;
    return (/** @type {Place} */ place) => ({
      km: square.km,
      lat: Math.min(Math.max(square.lat + place.lat - start.lat, -90), 90),
      lon: wrapped(square.lon + place.lon - start.lon),
    });
  }
}
