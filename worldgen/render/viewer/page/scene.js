// What has been loaded of one world. Closing it drops its requests and frees its textures.

/** @import { Field } from "./fields.js" */
/** @import { Piece } from "./ground.js" */
/** @import { Names } from "./names.js" */
/** @import { Renderer } from "./renderer.js" */
/** @import { PackedFeature, Tile, World } from "./types.js" */
import { FACE_ANGLE, ancestorOf, keyOf } from "./cube.js";
import { unpackField } from "./fields.js";
import { PIECE_PIXELS } from "./ground.js";
import { unpackNames } from "./names.js";
import { TileCache } from "./tiles.js";

const FINEST_CLOUDS = 2; // level
const SETTLEMENT_LEVELS = 2, MAX_SETTLEMENT_TILES = 6; // their tiles are so much coarser than pictures, and so few

export class Scene {
  /** @type {Names | null} */
  names = null;
  /** @type {TileCache<PackedFeature[]> | null} */
  #settlements = null;
  #isLoadingNames = false;
  #renderer; #onChange;
  #abort = new AbortController();
  /** @type {Promise<Names | null> | null} */
  #loadingNames = null;
  /** @type {Record<string, Promise<Field | null>>} */
  #flows = {};

  /** @param {World} world @param {Renderer} renderer @param {(error?: Error) => void} onChange */
  constructor(world, renderer, onChange) {
    this.world = world;
    this.#renderer = renderer;
    this.#onChange = onChange;
    this.heights = new TileCache({ load: world.heights, atOnce: 1, onChange });
    this.clouds = this.pictures("clouds", 0);
    const { tileSide, finestLevel } = world.about;
    /** How many levels of pieces one picture spans. */
    this.pictureLevels = Math.round(Math.log2(tileSide / PIECE_PIXELS));
    /** The finest pieces have a mesh finer than their picture, which keeps it smooth. */
    this.finestPiece = Math.max(finestLevel + this.pictureLevels, 4);
    // A file's one level is enlarged further, to leave room for the smallest names.
    this.maxPixelsPerRadian = ((finestLevel ? 2 : 12) * tileSide * 2 ** finestLevel) / FACE_ANGLE;
  }

  /** A new cache for a layer, which the caller closes. @param {string} layer @param {number} month */
  pictures(layer, month) {
    const renderer = this.#renderer;
    return new TileCache({
      load: async (tile, signal) => {
        const picture = await this.world.picture(layer, month, tile, signal), texture = renderer.makeTexture(picture);
        picture.close();
        return texture;
      },
      free: (texture) => renderer.freeTexture(texture),
      atOnce: 4,
      onChange: this.#onChange,
    });
  }

  /** The pictures, the clouds and the heights that some pieces need. @param {Piece[]} pieces */
  tilesFor(pieces) {
    const pictures = pieces.map((piece) => ancestorOf(piece, Math.min(piece.detail - this.pictureLevels, this.world.about.finestLevel)));
    // Offline, heights come from the cells at any level.
    const finestHeights = this.world.about.finestLevel || this.finestPiece;
    return {
      pictures,
      clouds: pictures.map((tile) => ancestorOf(tile, FINEST_CLOUDS)),
      heights: pieces.map((piece) => ancestorOf(piece, Math.min(piece.detail - 1, finestHeights))),
    };
  }

  /**
   * A request's result, or null if it failed, which is reported.
   * @template T @param {(signal: AbortSignal) => Promise<T>} request
   */
  async attempt(request) {
    try {
      return await request(this.#abort.signal);
    } catch (error) {
      this.#onChange(/** @type {Error} */ (error));
      return null;
    }
  }

  loadNames({ anew = false } = {}) {
    const { world } = this;
    if (!world.about.hasNames) return Promise.resolve(null);
    if (this.#loadingNames && !anew) return this.#loadingNames;
    const loading = this.attempt(async (signal) => unpackNames(await world.names(signal), world.about.cells));
    this.#isLoadingNames = true;
    loading.then((names) => {
      if (loading !== this.#loadingNames) return;
      this.names = names;
      this.#isLoadingNames = false;
      this.#settlements?.close();
      this.#settlements = world.settlements ? new TileCache({ load: world.settlements, atOnce: 1, onChange: this.#onChange }) : null;
      this.#onChange();
    });
    return (this.#loadingNames = loading);
  }

  get isNaming() {
    return this.#isLoadingNames || Boolean(this.#settlements?.isBusy);
  }

  /** Give the names the towns and villages of the nearest close-up pieces. @param {Piece[]} pieces @param {boolean} mayLoad */
  settle(pieces, mayLoad) {
    const cache = this.#settlements, close = pieces.filter(({ detail }) => detail >= (this.world.about.closeLevel ?? Infinity));
    /** @type {(tiles: Tile[]) => Tile[]} */
    const distinct = (tiles) => [...new Map(tiles.map((tile) => [keyOf(tile), tile])).values()];
    const tiles = distinct(close.map((piece) => ancestorOf(piece, piece.detail - SETTLEMENT_LEVELS))).slice(0, MAX_SETTLEMENT_TILES);
    cache?.load(mayLoad ? tiles : []);
    // A place may be in tiles of two levels, and the nearer and finer of them counts.
    const found = tiles.toReversed().flatMap((tile) => cache?.best(tile)?.value ?? []);
    this.names?.settle([...new Map(found.map((entry) => [entry.name, entry])).values()]);
  }

  /** @param {string} name */
  flow(name) {
    return (this.#flows[name] ??= this.attempt(async (signal) => unpackField(await this.world.flow(name, signal))));
  }

  close() {
    this.world.onConnection = undefined;
    for (const each of [this.heights, this.clouds, this.#settlements]) each?.close();
    this.#abort.abort();
  }
}
