// Keeps the globe on the server's latest world, and says below it how far the build has come.

import { servedWorld } from "/globe/code/served.js";
import { Viewer } from "/globe/code/viewer.js";
import { byId } from "./dom.js";

/** @import { Server, State } from "./server.js" */

const CLOSE_KM_PER_PIXEL = 4; // closer than this, a preview would be only a blur
const SLOW_START_MS = 5000;
const NAMES_PAUSE_MS = 700;
const PHASES = { ready: "Saved", sharpening: "Sharpening…", building: "Building…" };
const SLOW_START = "A first run compiles its kernels, which takes about half a minute.";

export class Stage {
  // The ids of the world that the globe was last given, and of the one that it has drawn.
  #asked = "";
  #shown = "";
  /** @type {(() => void)[]} */
  #waiting = [];

  /** @param {Server} server */
  constructor(server) {
    this.server = server;
    const viewer = (this.viewer = new Viewer(byId("globe"), { address: true, folded: true }));
    server.watch(() => this.#report());
    // Close up, another planet would most likely show only sea.
    server.watchPart(
      ({ base, values }) => [base, values.seed],
      () => {
        if (this.#shown && viewer.view.zoom > 1) viewer.look({ zoom: 1, tilt: 0 });
      },
    );
    server.watchPart(
      ({ world }) => world?.id,
      ({ world }) => world && this.#show(world),
    );
    server.watchPart(
      ({ places }) => places,
      () => viewer.reloadNames(),
    );
    setTimeout(() => (byId("summary").textContent ||= SLOW_START), SLOW_START_MS);
  }

  /** Resolves once the globe shows every change that the server has taken, at full resolution. */
  caughtUp() {
    return new Promise((resolve) => {
      this.#waiting.push(() => resolve(undefined));
      this.#report();
    });
  }

  /** @param {NonNullable<State["world"]>} world */
  async #show({ id, isPreview }) {
    if (isPreview && this.#shown && this.viewer.kmPerPixel < CLOSE_KM_PER_PIXEL) return;
    this.#asked = id;
    // It may have been dropped for a later one, which the next state will name.
    const served = await servedWorld(id).catch(() => null);
    if (!served || this.#asked !== id) return;
    /** Finding names would slow the next preview, so it waits for the user to pause. @type {Promise<unknown> | undefined} */
    let pause;
    /** @type {typeof served.names} */
    const names = async (signal) => {
      await (pause ??= new Promise((resolve) => setTimeout(resolve, NAMES_PAUSE_MS)).then(() => this.caughtUp()));
      return served.names(signal);
    };
    if (await this.viewer.show({ ...served, names })) this.#shown = id;
    this.#report();
  }

  #report() {
    const { world, isBuilding, revision } = this.server.state;
    const isShown = world?.id === this.#shown;
    const isDone = !isBuilding && (isShown || !world);
    const hasPreview = world?.isCurrent && (isShown || !world.isPreview);
    const phase = isDone ? "ready" : hasPreview ? "sharpening" : "building";
    Object.assign(byId("status").dataset, { phase, revision });
    byId("activity").textContent = PHASES[phase];
    if (world) byId("summary").textContent = world.summary;
    if (isDone) for (const resolve of this.#waiting.splice(0)) resolve();
  }
}
