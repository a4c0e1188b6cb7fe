// The globe with its controls, in any element. docs/viewer.md describes this interface.

/** @import { Choice } from "./display.js" */
/** @import { Label } from "./labels.js" */
/** @import { Feature } from "./names.js" */
/** @import { Result } from "./search.js" */
/** @import { LatLon, Pixel, View, World } from "./types.js" */
/** @typedef {import("./types.js").Place} Place */
/** @typedef {import("./types.js").Tool} Tool */
import { keepInAddress } from "./address.js";
import assets from "./assets.js";
import { Camera } from "./camera.js";
import { FACE_ANGLE } from "./cube.js";
import { Display } from "./display.js";
import { byId, cleared } from "./dom.js";
import { Flow } from "./flow.js";
import { Gestures } from "./gestures.js";
import { Ground, PIECE_PIXELS } from "./ground.js";
import { drawLabels, labelAt } from "./labels.js";
import { Motion } from "./motion.js";
import { Panels } from "./panels.js";
import { Pen } from "./pen.js";
import { Readout } from "./readout.js";
import { Ruler } from "./ruler.js";
import { Scene } from "./scene.js";
import { Search } from "./search.js";
import { clamp, fromLatLon, toLatLon } from "./vectors.js";

const NO_ANSWER = "The server does not answer. The globe will carry on when it does.";
const REALMS = "political"; // their layer
const PLACE_KM = 300; // the width of a view of something that has no size

/** @param {Feature} feature */
const summaryOf = ({ name, kind, place: [lat, lon] }) => ({ name, kind, lat, lon });

/** Its events are "move", and "settled" when all that is in view is sharp. */
export class Viewer extends EventTarget {
  /** Each draws on the ground in every frame. @type {Set<(pen: Pen) => void>} */
  overlays = new Set();
  #root; #canvas; #display; #motion; #gestures; #panels; #readout; #ruler; #flow;
  #camera = new Camera();
  #ground = new Ground(this.#camera);
  /** @type {(() => void) | null} */
  #writeAddress = null;
  #keepsAddress;
  /** @type {Tool | null} */
  #tool = null;
  #layer = "";
  /** @type {{place: LatLon, feature: Feature | null} | null} */
  #pin = null;
  /** @type {{pixel: Pixel, byKeys: boolean} | null} */
  #pointer = null;
  /** @type {Label[]} */
  #labels = [];
  /** Settles the promise of the latest `show`. @type {((isShown: boolean) => void) | null} */
  #settleShow = null;
  #problems = { connection: "", error: "" };
  #frame = 0;
  #isGroundStale = true;
  #wasBusy = true;

  /**
   * @param {HTMLElement} host it is filled
   * @param {{address?: boolean, folded?: boolean}} options whether the page's address keeps the view, and the controls start folded
   */
  constructor(host, { address = false, folded = false } = {}) {
    super();
    const root = host.attachShadow({ mode: "open" }), style = new CSSStyleSheet(), ground = this.#ground;
    style.replaceSync(assets["style.css"]);
    root.adoptedStyleSheets = [style];
    root.innerHTML = assets["controls.html"];
    this.#root = root;
    this.#canvas = byId(root, "globe", HTMLCanvasElement);
    this.#keepsAddress = address;
    this.#display = new Display(this.#canvas, ground, (shown) => this.#onShown(shown));
    this.#motion = new Motion(this.#camera, () => this.#onMove());
    this.#panels = new Panels(root, ground, this.#motion);
    if (folded) byId(root, "more", HTMLElement).ariaExpanded = "false";
    this.#readout = new Readout(root, ground);
    this.#ruler = new Ruler(root, ground, () => this.redraw());
    this.#flow = new Flow(byId(root, "flow", HTMLCanvasElement), ground);
    this.#gestures = new Gestures(this.#canvas, ground, this.#motion, {
      tool: () => this.#activeTool,
      hover: (pixel, byKeys = false) => this.#hover(pixel && { pixel, byKeys }),
      tap: (pixel) => this.#tap(pixel),
    });
    new Search(root, async () => this.#display.shown?.scene.loadNames() ?? null, (result) => this.#goTo(result));

    this.#panels.layer.addEventListener("input", () => (this.layer = this.#panels.layer.value));
    this.#panels.month.addEventListener("input", () => this.#choose());
    for (const box of Object.values(this.#panels.switches)) box.addEventListener("input", () => this.#repaint());
    byId(root, "close", HTMLElement).addEventListener("click", () => (this.pin = null));
    addEventListener("keydown", (event) => this.#key(event));
    // A phone takes the graphics back from a page that it is not showing.
    this.#canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    this.#canvas.addEventListener("webglcontextrestored", () => location.reload());
    new ResizeObserver(() => this.#resize()).observe(this.#canvas);
    this.#resize();
  }

  /**
   * Replace the world, and keep the camera, the layer and the month.
   * @param {World} world
   * @returns {Promise<boolean>} true once it is on the screen, or false if a later one overtook it
   */
  show(world) {
    const scene = new Scene(world, this.#display.renderer, (error) => this.#onLoad(error));
    const isFirst = !this.#display.chosen, [lat, lon] = world.about.view;
    world.onConnection = (isUp) => this.#report({ connection: isUp ? "" : NO_ANSWER });
    this.#report({ connection: "" });
    // A coarse preview must not push back a camera that is close to the ground.
    this.#camera.maxPixelsPerRadian = Math.max(scene.maxPixelsPerRadian, isFirst ? 0 : this.#camera.pixelsPerRadian);
    if (isFirst && this.#keepsAddress) this.#writeAddress = keepInAddress(this, [lat, lon]);
    else if (isFirst && !this.view.lat && !this.view.lon) this.look({ lat, lon });
    this.#settleShow?.(false);
    this.#choose(scene);
    return new Promise((settle) => (this.#settleShow = settle));
  }

  get view() {
    return this.#camera.view;
  }

  /** @param {Partial<View>} changes */
  look(changes) {
    this.#motion.stop();
    this.#motion.look(changes);
  }

  /** @param {{lat: number, lon: number, km?: number}} place with the width that is to be shown */
  flyTo({ lat, lon, km }) {
    this.#motion.fly({ lat, lon, ...(km && { zoom: Math.max(this.#camera.zoomToSpan(km / this.#ground.radiusKm), 1) }) });
  }

  get pixelsPerRadian() {
    return this.#camera.pixelsPerRadian;
  }

  get kmPerPixel() {
    return this.#ground.radiusKm / this.pixelsPerRadian;
  }

  get layer() {
    return this.#panels.layer.value || this.#layer;
  }

  set layer(name) {
    this.#layer = name;
    this.#choose();
  }

  /** From 1 to 12, or 0 for the whole year. */
  get month() {
    return this.#panels.month.valueAsNumber;
  }

  set month(month) {
    this.#panels.month.valueAsNumber = month;
    this.#choose();
  }

  /** @param {string} name "names", "clouds" or "graticule" */
  isOn(name) {
    return this.#panels.switches[name].checked;
  }

  /** @param {string} name @param {boolean} isOn */
  switchTo(name, isOn) {
    this.#panels.switches[name].checked = isOn;
    this.#repaint();
  }

  /** The marked place, which the readout tells of. */
  get pin() {
    return this.#pin?.place ?? null;
  }

  set pin(place) {
    this.#pin = place && { place, feature: null };
    this.#hover(this.#pointer?.byKeys ? null : this.#pointer);
  }

  get tool() {
    return this.#tool;
  }

  set tool(tool) {
    this.#tool = tool;
    if (tool) this.#ruler.switchTo(false);
    this.redraw();
  }

  /**
   * Lay an equirectangular picture on the ground, or with null take it off.
   * @param {TexImageSource | null} picture @param {{bounds?: number[], opacity?: number}} options west, south, east and north
   */
  drape(picture, { bounds = [-180, -90, 180, 90], opacity = 1 } = {}) {
    this.#display.renderer.drape(picture, bounds, opacity);
    this.#repaint();
  }

  /** The name or the mark that is drawn at a pixel. @param {number} x @param {number} y */
  nameAt(x, y) {
    const feature = labelAt(this.#labels, [x, y])?.feature;
    return feature ? summaryOf(feature) : null;
  }

  /** The features at a place, from the smallest, whether or not their names are drawn. @param {{lat: number, lon: number}} place */
  namesAt({ lat, lon }) {
    return this.#display.shown?.scene.names?.at(fromLatLon(lat, lon), this.pixelsPerRadian).map(summaryOf) ?? [];
  }

  async reloadNames() {
    const { chosen } = this.#display;
    // The user's capitals move the borders.
    if (chosen?.layer === REALMS) this.#display.choose(chosen.scene, REALMS, 0, { anew: true });
    await chosen?.scene.loadNames({ anew: true });
  }

  /** Draw the overlays again, in the next frame. */
  redraw() {
    this.#frame ||= requestAnimationFrame(() => this.#draw());
    this.#canvas.ariaBusy = "true";
  }

  /** As `redraw`, with the ground too. */
  #repaint() {
    this.#isGroundStale = true;
    this.redraw();
    this.#writeAddress?.();
  }

  get #isLoading() {
    return this.#display.isBusy || Boolean(this.#display.shown?.scene.isNaming);
  }

  /** @returns {Tool | null} */
  get #activeTool() {
    return this.#ruler.isOn ? this.#ruler : this.#tool;
  }

  #choose(scene = this.#display.chosen?.scene) {
    if (!scene) return;
    this.#panels.offer(scene.world.about, this.#layer);
    const { hasMonths } = scene.world.about.layers[this.layer];
    this.#panels.showMonth(hasMonths);
    this.#report({ error: "" });
    this.#display.choose(scene, this.layer, hasMonths ? this.month : 0);
    this.#onLoad();
    this.#writeAddress?.();
  }

  /** @param {Choice} shown */
  async #onShown(shown) {
    const { scene, layer, month } = shown, { flow } = scene.world.about.layers[layer];
    this.#settleShow?.(true);
    this.#flow.hide();
    this.#ruler.measureOn(scene);
    const [legend, field] = await Promise.all([
      scene.attempt((signal) => scene.world.legend(layer, month, signal)),
      flow ? scene.flow(flow) : null,
    ]);
    if (shown !== this.#display.shown) return;
    this.#panels.showLegend(legend ?? { scales: [], swatches: [] });
    if (flow && field) this.#flow.show(flow, field, month);
    this.#canvas.dataset.shown = `${layer} ${month}`;
    this.redraw();
  }

  /** @param {Error} [error] */
  #onLoad(error) {
    if (error && error.name !== "AbortError") this.#report({ error: `The globe could not load all of this. ${error.message}` });
    // Drawing what is about to be replaced would only delay its replacement.
    if (this.#display.advance()) this.#isGroundStale = true;
    this.redraw();
  }

  /** @param {{connection?: string, error?: string}} problems */
  #report(problems) {
    const { connection, error } = Object.assign(this.#problems, problems);
    this.#panels.showStatus({ isBusy: this.#isLoading, problem: connection || error });
  }

  #resize() {
    const { clientWidth, clientHeight } = this.#canvas;
    Object.assign(this.#camera, { width: clientWidth || 1, height: clientHeight || 1 });
    this.#panels.fit(clientWidth || Infinity, clientHeight || Infinity);
    this.#motion.look({});
  }

  #onMove() {
    this.#flow.restart();
    this.#repaint();
    this.dispatchEvent(new Event("move"));
  }

  /** @param {{pixel: Pixel, byKeys: boolean} | null} pointer */
  #hover(pointer) {
    this.#pointer = pointer;
    this.#activeTool?.hover?.(pointer && this.#ground.placeAt(pointer.pixel));
    this.redraw();
    this.#writeAddress?.();
  }

  /** @param {Pixel} pixel */
  #tap(pixel) {
    const tool = this.#activeTool, feature = labelAt(this.#labels, pixel)?.feature;
    // A tap on the name of a town or a peak means that very place.
    const point = feature && !feature.hasArea && !feature.line ? feature.point : this.#ground.pointAt(pixel);
    if (tool === this.#ruler) point && this.#ruler.add(toLatLon(point));
    else if (tool) tool.tap?.(this.#ground.placeAt(pixel));
    else this.pin = point && toLatLon(point);
  }

  /** @param {Result} result */
  #goTo({ place, feature }) {
    const { radiusKm } = this.#ground, line = feature?.line, isWide = feature && (feature.hasArea || line);
    const [lat, lon] = line ? toLatLon(line[line.length >> 1]) : place;
    this.flyTo({ lat, lon, km: isWide ? 2 * feature.size * radiusKm : Math.min(PLACE_KM, this.kmPerPixel * this.#camera.height) });
    if (this.#ruler.isOn) this.#ruler.add([lat, lon]);
    this.#pin = { place: [lat, lon], feature };
    this.#canvas.focus({ preventScroll: true });
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const [focus] = event.composedPath(), search = byId(this.#root, "search", HTMLInputElement);
    if (focus !== document.body && !event.composedPath().includes(this.#root)) return;
    if (event.key === "/" && focus !== search) {
      event.preventDefault();
      search.select();
      search.focus();
    } else if (event.key === "Escape") {
      if (focus === search) this.#canvas.focus({ preventScroll: true });
      else if (this.#ruler.isOn) this.#ruler.switchTo(false);
      else this.pin = null;
    }
  }

  #draw() {
    this.#frame = 0;
    this.#motion.advance();
    if (this.#isGroundStale) {
      this.#isGroundStale = this.#ground.liftCamera();
      if (this.#isGroundStale) this.redraw();
      this.#display.draw({ hasNames: this.isOn("names"), hasClouds: this.isOn("clouds"), hasGraticule: this.isOn("graticule") });
      this.#panels.showCamera(this.#ground);
    }
    const { shown, isBusy } = this.#display;
    if (shown) this.#drawOver(shown);
    if (!isBusy && this.#wasBusy) this.dispatchEvent(new Event("settled"));
    this.#wasBusy = isBusy;
    this.#canvas.ariaBusy = String(this.#isLoading || Boolean(this.#frame));
    this.#canvas.style.cursor = this.#activeTool?.cursor ?? "";
    this.#report({});
  }

  /** The names, the overlays, the mark and its readout. @param {Choice} shown */
  #drawOver({ scene, layer, month }) {
    const ground = this.#ground, camera = this.#camera, pointer = this.#pointer, { about } = scene.world;
    const context = cleared(byId(this.#root, "overlay", HTMLCanvasElement), camera), pen = new Pen(context, ground);
    const isDark = about.layers[layer].isNatural || layer === "currents", names = this.isOn("names") && scene.names;
    const options = { isDark, hasRealms: layer === REALMS, chosen: this.#pin?.feature ?? null, covered: this.#panels.boxes() };
    this.#labels = names ? drawLabels(context, ground, names, options) : [];
    for (const draw of this.overlays) draw(pen);
    this.#ruler.draw(pen);

    const pointed = pointer && ground.pointAt(pointer.pixel);
    if (this.#pin?.feature?.style.isTown) this.#pin.place = toLatLon(this.#pin.feature.point); // it moves as the ground sharpens
    const marked = this.#pin ? fromLatLon(...this.#pin.place) : pointer?.byKeys ? pointed : null;
    const marker = byId(this.#root, "marker", HTMLElement), pixel = marked && !ground.hides(marked) && ground.project(marked);
    marker.hidden = !pixel;
    if (pixel) marker.style.translate = `${pixel[0]}px ${pixel[1]}px`;
    byId(this.#root, "readout", HTMLElement).classList.toggle("pinned", Boolean(marked));

    const point = marked ?? (this.#activeTool ? null : pointed);
    if (this.#gestures.isDragging && !this.#pin) return;
    // The readout tells of the ground that is shown, which gains detail with each level.
    const level = point && Math.ceil(Math.log2((ground.pixelsPerRadianAt(point) * FACE_ANGLE) / (1.4 * PIECE_PIXELS)));
    this.#readout.show(point && { scene, point, month, level: clamp(level ?? 0, 0, about.finestLevel) });
  }
}
