// The studio's server, which holds the document. The types here are those of state.py and forms.py.

/**
 * @typedef {string | number | boolean} Value
 * @typedef {{paint: string, radius_deg: number, points: [number, number][]}} Stroke
 * @typedef {{file: string, role: string, settings: Record<string, Value>}} Picture
 * @typedef {{name: string, lat: number, lon: number, kind: string, origin?: [number, number] | null}} Row
 *
 * @typedef {object} Change
 * @property {string} label
 * @property {string} [gesture]
 * @property {("settings" | "strokes" | "places")[]} [clear]
 * @property {string} [base]
 * @property {Record<string, Value | null>} [settings]
 * @property {Picture[]} [pictures]
 * @property {Stroke} [stroke]
 * @property {Row[]} [drop_places]
 * @property {Row[]} [add_places]
 *
 * @typedef {object} State
 * @property {number} revision
 * @property {string | null} undo
 * @property {string | null} redo
 * @property {string} base
 * @property {Record<string, Value>} settings the keys that the user has set
 * @property {Record<string, Value | null>} values every key
 * @property {Record<string, string>} idle why each of these keys has no effect
 * @property {string | null} paint the address of the strokes' picture
 * @property {Picture[]} pictures
 * @property {Row[]} places
 * @property {string} config
 * @property {string} command
 * @property {string} batchCommand
 * @property {boolean} isBuilding
 * @property {string} problem
 * @property {{id: string, isPreview: boolean, isCurrent: boolean, notices: string[], summary: string} | null} world
 *
 * @typedef {object} Spec what a control takes
 * @property {"bool" | "int" | "float" | "str"} type
 * @property {string} help
 * @property {string[]} choices
 * @property {number | null} low
 * @property {number | null} high
 * @property {Value | null} [usual]
 *
 * @typedef {object} Forms
 * @property {Record<string, string>} presets
 * @property {string | null} stored the base that stands for the stored world, if there is one
 * @property {Record<string, Spec>} keys
 * @property {Record<string, string>} paints
 * @property {string[]} meanings
 * @property {string[]} townKinds
 * @property {Record<string, string[]>} pictureKeys
 * @property {Record<string, Record<string, Spec>>} downloads
 */

const RETRY_MS = 1500;
const STOPPED = "The studio has stopped, and your work is saved. Run worldgen studio again, and open the address that it prints.";

/** A message, with each of the user's files under its own name alone. @param {string} text */
export const withoutFolders = (text) => text.replace(/\S*files[\\/][0-9a-f]{8}[\\/]/g, "");

/** A GET, or with a body a POST. A refusal is thrown with its message. @param {string} path @param {unknown} [body] */
export async function ask(path, body) {
  const sent = body === undefined ? {} : { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  const response = await fetch(path, sent).catch(() => null);
  if (!response || response.status === 403) throw new Error(STOPPED);
  if (!response.ok) throw new Error(withoutFolders(await response.text()));
  return response;
}

/** @param {string} path @param {unknown} [body] */
export const askJson = async (path, body) => (await ask(path, body)).json();

/**
 * Does some work, and shows beside a control why it failed, if it does.
 * @template T
 * @param {HTMLElement} beside
 * @param {() => Promise<T>} work
 */
export async function attempt(beside, work) {
  try {
    const result = await work();
    beside.textContent = "";
    return result;
  } catch (error) {
    beside.textContent = /** @type {Error} */ (error).message;
    return undefined;
  }
}

export class Server {
  /** @type {((state: State) => void)[]} */
  #watchers = [];
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** @param {Forms} forms @param {State} state */
  constructor(forms, state) {
    this.forms = forms;
    this.state = state;
  }

  static async connect() {
    const [forms, state] = await Promise.all([askJson("forms"), askJson("state")]);
    return new Server(forms, state);
  }

  get radiusKm() {
    return Number(this.state.values["planet.radius_km"]);
  }

  /** Calls this now, and after each change. @param {(state: State) => void} watcher */
  watch(watcher) {
    this.#watchers.push(watcher);
    watcher(this.state);
  }

  /**
   * As `watch`, but only when some part of the state changes.
   * @param {(state: State) => unknown} part
   * @param {(state: State) => void} watcher
   */
  watchPart(part, watcher) {
    let seen = "";
    this.watch((state) => {
      const now = JSON.stringify([part(state)]);
      if (now !== seen) watcher(state);
      seen = now;
    });
  }

  /**
   * Changes arrive in order. Resolves to whether this one was taken.
   * @param {Change | "undo" | "redo" | (() => Change)} change a function is called once the earlier ones are taken
   * @param {HTMLElement} beside where a refusal is shown
   */
  change(change, beside) {
    const send = async () => this.#take(await askJson("change", typeof change === "function" ? change() : change));
    const sent = this.#queue.then(() => attempt(beside, send));
    this.#queue = sent;
    return sent.then(Boolean);
  }

  /** Follows the builds, and any other tab, for ever. @param {HTMLElement} beside */
  async follow(beside) {
    for (;;) {
      const state = await attempt(beside, () => askJson(`state?after=${this.state.revision}`));
      if (state) this.#take(state);
      else await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }

  /** @param {State} state */
  #take(state) {
    if (state.revision > this.state.revision) {
      this.state = state;
      for (const watcher of this.#watchers) watcher(state);
    }
    return this.state;
  }
}
