// Which world and layer are on the screen. A new choice replaces the last only once it covers the
// view, so that nothing flashes.

/** @import { Ground } from "./ground.js" */
/** @import { Scene } from "./scene.js" */
/** @import { TileCache } from "./tiles.js" */
import { ancestorOf } from "./cube.js";
import { pixelRatio } from "./dom.js";
import { Renderer } from "./renderer.js";
import { PREVIEW_LEVELS } from "./tiles.js";

/** @typedef {{scene: Scene, layer: string, month: number, pictures: TileCache<WebGLTexture>}} Choice */

export class Display {
  /** @type {Choice | null} */
  shown = null;
  /** @type {Choice | null} */
  #next = null;
  #ground; #onShown;

  /** @param {HTMLCanvasElement} canvas @param {Ground} ground @param {(shown: Choice) => void} onShown */
  constructor(canvas, ground, onShown) {
    this.renderer = new Renderer(canvas);
    this.#ground = ground;
    this.#onShown = onShown;
  }

  /** The latest choice. */
  get chosen() {
    return this.#next ?? this.shown;
  }

  get isBusy() {
    const { shown } = this;
    return !shown || Boolean(this.#next) || [shown.pictures, shown.scene.heights, shown.scene.clouds].some((cache) => cache.isBusy);
  }

  /** @param {Scene} scene @param {string} layer @param {number} month */
  choose(scene, layer, month, { anew = false } = {}) {
    const { chosen } = this, overtaken = this.#next;
    if (!anew && chosen?.scene === scene && chosen.layer === layer && chosen.month === month) return;
    this.#next = { scene, layer, month, pictures: scene.pictures(layer, month) };
    this.#close(overtaken);
  }

  /** Show the latest choice if it now covers the view, or else load it. Returns whether it is shown. */
  advance() {
    if (this.#next && this.#isReady(this.#next)) this.#swap(this.#next);
    return !this.#next;
  }

  /** Draw a frame, and ask for what it lacks. @param {{hasNames: boolean, hasClouds: boolean, hasGraticule: boolean}} switches */
  draw({ hasNames, hasClouds, hasGraticule }) {
    const ground = this.#ground;
    this.advance();
    if (!this.shown) return;
    const { scene, layer, pictures } = this.shown, { about } = scene.world;
    const pieces = ground.piecesInView(pixelRatio(), scene.finestPiece), tiles = scene.tilesFor(pieces);
    const clouds = hasClouds && about.air.density ? scene.clouds : null;
    if (this.#next) {
      pictures.load([]); // it is on its way out
    } else {
      pictures.refine(tiles.pictures);
      clouds?.refine(tiles.clouds);
      if (ground.relief) scene.heights.refine(tiles.heights);
    }
    // Names wait for the pictures, since they take longer to find.
    if (!this.isBusy) scene.loadNames();
    scene.settle(pieces, hasNames && !this.isBusy);
    this.renderer.draw(ground, { about, pieces, colours: pictures, clouds, hasGraticule, isNatural: about.layers[layer].isNatural });
  }

  /** Load a coarse cover of the view, and say whether it is there. @param {Choice} choice */
  #isReady({ scene, pictures }) {
    const ground = this.#ground, tiles = scene.tilesFor(ground.piecesInView(pixelRatio(), scene.finestPiece));
    const slack = this.shown ? PREVIEW_LEVELS : Infinity;
    const [colours, heights] = [tiles.pictures, ground.relief && scene !== this.shown?.scene ? tiles.heights : []]
      .map((needed) => needed.map((tile) => ancestorOf(tile, tile.level - slack)));
    pictures.load(colours);
    if (heights.length) scene.heights.load(heights);
    return pictures.covers(colours) && scene.heights.covers(heights);
  }

  /** @param {Choice} choice */
  #swap(choice) {
    const before = this.shown, ground = this.#ground;
    this.shown = choice;
    this.#next = null;
    this.#close(before);
    const { heights, world: { about: { radiusKm, highestM } } } = choice.scene;
    Object.assign(ground, { heights, radiusKm, highestM });
    this.#onShown(choice);
  }

  /** @param {Choice | null} choice one that is no longer in use */
  #close(choice) {
    choice?.pictures.close();
    if (![this.shown, this.#next].some((kept) => kept?.scene === choice?.scene)) choice?.scene.close();
  }
}
