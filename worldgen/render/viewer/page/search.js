// The search box, for names and coordinates.

/** @import { Feature, Names } from "./names.js" */
/** @import { LatLon } from "./types.js" */
import { byId, element } from "./dom.js";
import { coordinatesText } from "./readout.js";
import { fromLatLon } from "./vectors.js";

const MAX_RESULTS = 7;
const NUMBER = String.raw`(\d+(?:\.\d*)?|\.\d+)`;
const ANGLE = String.raw`([-+−]?)${NUMBER}\s*°?(?:\s*${NUMBER}\s*['′])?(?:\s*${NUMBER}\s*["″])?\s*([NSEW]?)`;
const COORDINATES = new RegExp(String.raw`^\s*${ANGLE}(?:\s*[,;]\s*|\s+|(?<=[NSEW]))${ANGLE}\s*$`, "i");

/** Such as "12.5, -30" or "30°W 12°30'N". @param {string} text @returns {LatLon | null} */
export function parseCoordinates(text) {
  const parts = COORDINATES.exec(text);
  if (!parts) return null;
  const angles = [1, 6].map((first) => {
    const [sign, degrees, minutes = 0, seconds = 0, side] = parts.slice(first);
    const size = Number(degrees) + Number(minutes) / 60 + Number(seconds) / 3600;
    return { side, value: /[-−SW]/i.test(sign + side) ? -size : size };
  });
  const [lat, lon] = /[EW]/i.test(angles[0].side) ? angles.toReversed() : angles;
  const isValid = !/[EW]/i.test(lat.side) && !/[NS]/i.test(lon.side) && Math.abs(lat.value) <= 90 && Math.abs(lon.value) <= 360;
  return isValid ? [lat.value, lon.value] : null;
}

/** @typedef {{place: LatLon, feature: Feature | null}} Result */

export class Search {
  #box; #list; #names; #onChoose;
  /** @type {Result[]} */
  #results = [];
  #active = 0;

  /** @param {ShadowRoot} root @param {() => Promise<Names | null>} names @param {(result: Result) => void} onChoose */
  constructor(root, names, onChoose) {
    this.#box = byId(root, "search", HTMLInputElement);
    this.#list = byId(root, "results", HTMLElement);
    this.#names = names;
    this.#onChoose = onChoose;
    for (const type of ["input", "focus"]) this.#box.addEventListener(type, () => this.#find());
    this.#box.addEventListener("keydown", (event) => this.#key(event));
    this.#box.addEventListener("blur", () => this.#show([]));
    this.#list.addEventListener("pointerdown", (event) => event.preventDefault()); // the box keeps the focus
  }

  async #find() {
    const text = this.#box.value, place = parseCoordinates(text);
    if (place || !text.trim()) return this.#show(place ? [{ place, feature: null }] : []);
    this.#show([], "Searching…");
    const features = (await this.#names())?.search(text, MAX_RESULTS) ?? [];
    if (text !== this.#box.value || !this.#box.matches(":focus")) return;
    this.#show(features.map((feature) => ({ place: feature.place, feature })), "No such name. For coordinates, try 12.5, −30.");
  }

  /** @param {Result[]} results @param {string} [otherwise] what to say if there are none */
  #show(results, otherwise) {
    this.#results = results;
    this.#list.replaceChildren(...results.map((result, k) => {
      const text = result.feature?.name ?? coordinatesText(fromLatLon(...result.place), 2);
      const option = { id: `result-${k}`, role: "option", onclick: () => this.#choose(result) };
      return element("li", option, element("bdi", {}, text), element("small", {}, result.feature?.kind.replace("_", " ") ?? ""));
    }));
    if (!results.length && otherwise) this.#list.append(element("li", { className: "note" }, otherwise));
    this.#list.hidden = !this.#list.children.length;
    this.#box.ariaExpanded = String(results.length > 0);
    this.#activate(0);
  }

  /** @param {number} index */
  #activate(index) {
    this.#active = (index + this.#results.length) % this.#results.length;
    for (const [k, option] of [...this.#list.children].entries()) option.ariaSelected = String(k === this.#active);
    this.#box.setAttribute("aria-activedescendant", this.#list.children[this.#active]?.id ?? "");
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const result = this.#results[this.#active];
    if (event.key === "ArrowDown") this.#activate(this.#active + 1);
    else if (event.key === "ArrowUp") this.#activate(this.#active - 1);
    else if (event.key === "Enter" && result) this.#choose(result);
    else return;
    event.preventDefault();
  }

  /** @param {Result} result */
  #choose(result) {
    if (result.feature) this.#box.value = result.feature.name;
    this.#onChoose(result);
  }
}
