// Measures great circles between the places that are tapped, and asks a server for the quickest route.

/** @import { Ground } from "./ground.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Scene } from "./scene.js" */
/** @import { LatLon, Place, Route } from "./types.js" */
import { byId, distanceText, number } from "./dom.js";
import { angleBetween, fromLatLon } from "./vectors.js";

const CASING = { colour: "#0b142099", width: 4.5 }, ROUTE = { colour: "#ffab70", width: 2.5 };

export class Ruler {
  cursor = "crosshair";
  isOn = false;
  #ground; #onChange; #button; #panel; #total; #byRoute; #journey;
  /** @type {Scene | null} */
  #scene = null;
  /** From each stop to the next. @type {Route[]} */
  #routes = [];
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
    this.#byRoute = byId(root, "by-route", HTMLInputElement);
    this.#journey = byId(root, "journey", HTMLElement);
    this.#byRoute.addEventListener("input", () => this.#setStops([...this.#stops]));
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

  /** @param {Scene} scene */
  measureOn(scene) {
    if (scene === this.#scene) return;
    this.#scene = scene;
    /** @type {HTMLElement} */ (this.#byRoute.parentElement).hidden = !scene.world.route;
    this.#setStops([...this.#stops]);
  }

  /** @param {LatLon} stop */
  add(stop) {
    this.#setStops([...this.#stops, stop]);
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
    for (const { path } of this.#routes) for (const style of [CASING, ROUTE]) pen.line(path, style);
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
    this.#routes = [];
    this.#journey.textContent = "";
    this.#onChange();
    if (this.#byRoute.checked && stops.length > 1) this.#findRoutes(stops);
  }

  /** @param {LatLon[]} stops */
  async #findRoutes(stops) {
    const scene = this.#scene;
    if (!scene?.world.about.hasNames) return; // a preview has no people
    this.#journey.textContent = "Finding the way…";
    const found = await scene.attempt((signal) =>
      Promise.all(stops.slice(1).flatMap((stop, k) => scene.world.route?.(stops[k], stop, signal) ?? [])));
    if (stops !== this.#stops) return;
    this.#routes = found ?? [];
    this.#journey.textContent = found ? journeyText(found) : "";
    this.#onChange();
  }
}

/** Such as "900 km in 31 days", and then the km by road, by sea and so on. @param {Route[]} routes */
function journeyText(routes) {
  const km = /** @type {Record<string, number>} */ ({});
  for (const leg of routes.flatMap((route) => route.legs)) km[leg.by] = (km[leg.by] ?? 0) + leg.length_km;
  const [length, days] = routes.reduce(([a, b], route) => [a + route.length_km, b + route.days], [0, 0]);
  const parts = Object.entries(km).map(([way, part]) => `${way} ${distanceText(part)}`.replaceAll(" ", "\u00a0"));
  return `${distanceText(length)} in ${number(days, days < 10 ? 1 : 0)} days\n${parts.join(", ")}`;
}
