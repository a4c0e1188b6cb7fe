// Measures great circles between the places that are tapped.

/** @import { Ground } from "./ground.js" */
/** @import { Pen } from "./pen.js" */
/** @import { LatLon, Place } from "./types.js" */
import { byId, distanceText } from "./dom.js";
import { angleBetween, fromLatLon } from "./vectors.js";

const CASING = { colour: "#0b142099", width: 4.5 };

export class Ruler {
  cursor = "crosshair";
  isOn = false;
  #ground; #onChange; #button; #panel; #total;
  /** @type {LatLon[]} */
  #stops = [];
  /** @type {LatLon | null} */
  #pointer = null;

  /** @param {ShadowRoot} root @param {Ground} ground @param {() => void} onChange */
  constructor(root, ground, onChange) {
    this.#ground = ground;
    this.#onChange = onChange;
    this.#button = byId(root, "measure", HTMLButtonElement);
    this.#panel = byId(root, "ruler", HTMLElement);
    this.#total = byId(root, "length", HTMLElement);
    this.#button.addEventListener("click", () => this.switchTo(!this.isOn));
    byId(root, "step-back", HTMLButtonElement).addEventListener("click", () => this.#setStops(this.#stops.slice(0, -1)));
  }

  /** @param {boolean} isOn */
  switchTo(isOn) {
    this.isOn = isOn;
    this.#button.ariaPressed = String(isOn);
    this.#panel.hidden = !isOn;
    this.#setStops([]);
  }

  /** @param {{lat: number, lon: number} | null} place */
  tap(place) {
    if (place) this.#setStops([...this.#stops, [place.lat, place.lon]]);
  }

  /** @param {Place | null} place */
  hover(place) {
    this.#pointer = place && [place.lat, place.lon];
    if (this.#stops.length) this.#onChange();
  }

  /** @param {Pen} pen */
  draw(pen) {
    const stops = this.#stops;
    for (const style of [CASING, {}]) pen.line(stops, style);
    if (stops.length && this.#pointer) pen.line([...stops.slice(-1), this.#pointer], { width: 1.5, dash: [2, 5] });
    for (const stop of stops) pen.dot(stop);
    for (let k = 1; k < stops.length; k++) pen.text(stops[k], distanceText(this.#km(stops.slice(0, k + 1))));
  }

  /** @param {LatLon[]} stops */
  #km(stops) {
    const points = stops.map((stop) => fromLatLon(...stop));
    return points.slice(1).reduce((sum, point, k) => sum + angleBetween(points[k], point), 0) * this.#ground.radiusKm;
  }

  /** @param {LatLon[]} stops */
  #setStops(stops) {
    this.#stops = stops;
    this.#total.textContent = ["Choose where to start", "Choose the next place"][stops.length] ?? distanceText(this.#km(stops));
    this.#onChange();
  }
}
