// What a download covers: the whole planet, or a square that is framed on the globe or typed.

import { Control } from "./control.js";
import { box, byId, Choice, hint } from "./dom.js";
import { equidistant, Frame } from "./frame.js";

/** @import { Square } from "./frame.js" */
/** @import { Stage } from "./stage.js" */

export const AREA_OPTIONS = { lat: "Latitude", lon: "Longitude", size_km: "Size" };
const FRAME_SHARE = 0.55; // of the view

export class Area {
  /** @type {Square} */
  #square = { lat: 0, lon: 0, km: 0 };
  #stage;
  #onchange;
  #choice = new Choice("Area", { planet: ["Whole planet"], region: ["A region"] }, () => this.#frameView());
  #fields;

  /** @param {Stage} stage @param {() => void} onchange */
  constructor(stage, onchange) {
    const { server, viewer } = stage;
    this.#stage = stage;
    this.#onchange = onchange;
    this.controls = Object.entries(AREA_OPTIONS).map(([name, label]) => {
      return new Control(name, server.forms.downloads.map[name], () => this.#typed(), { label, unit: "°" });
    });
    const row = box("three", ...this.controls.map((control) => control.element));
    this.#fields = box("region", row, hint("Drag the frame on the globe, or its corners."));
    this.element = box("region", this.#choice.element, this.#fields);
    const layout = equidistant(() => server.radiusKm);
    this.frame = new Frame(viewer, layout, (square) => this.#moveTo(square));
  }

  get isRegion() {
    return !this.element.hidden && this.#choice.value === "region";
  }

  /** @param {boolean} isShown */
  show(isShown) {
    this.element.hidden = !isShown;
    this.#fields.hidden = !this.isRegion;
    this.frame.square = this.isRegion ? this.#square : null;
  }

  #frameView() {
    const { server, viewer } = this.#stage;
    const viewKm = Math.min(byId("globe").clientWidth, byId("globe").clientHeight) * viewer.kmPerPixel;
    const km = Math.min(FRAME_SHARE * viewKm, server.radiusKm / 2);
    this.#moveTo({ ...viewer.view, km: Number(km.toPrecision(2)) });
  }

  /** @param {Square} square */
  #moveTo(square) {
    const numbers = [square.lat.toFixed(3), square.lon.toFixed(3), square.km.toPrecision(3)].map(Number);
    this.controls.forEach((control, index) => (control.value = numbers[index]));
    if (!this.frame.isDragged) this.#typed();
  }

  #typed() {
    const [lat, lon, km] = this.controls.map((control) => Number(control.value));
    if (Math.abs(lat) <= 90 && Math.abs(lon) <= 360 && km > 0) this.#square = { lat, lon, km };
    this.show(true);
    this.#onchange();
  }
}
