// A dialog that shows how a picture is read, and lets the user correct that before it is used.

import { Control } from "./control.js";
import { box, button, Choice, hint, make, message, openDialog, titled } from "./dom.js";
import { askJson, attempt, withoutFolders } from "./server.js";

/** @import { Picture, Server, Value } from "./server.js" */

/** @typedef {{name: string, meaning: string, share: number}} Colour */
/** @typedef {{given: string | null, read: string, colours: Colour[], notes: string[], doubt: string}} Reading */

/** @type {Record<string, string>} */
export const ROLES = { planet: "A whole planet", region: "A region", changes: "Changes to this world", heightmap: "A heightmap" };
export const COLOURS = "sketch.colours";
export const BOUNDS = "sketch.bounds_deg";
const GUESS = "This picture can be read in more than one way. Check what each colour means before you use it.";
/** @type {Record<string, string>} */
const LABELS = {
  "heightmap.min_m": "Black is",
  "heightmap.max_m": "White is",
  "heightmap.bounds_deg": "Edges",
  [BOUNDS]: "Edges",
};

/** @param {Picture} picture */
export const nameOf = (picture) => picture.file.slice(picture.file.indexOf("/") + 1);

/** @param {Picture} picture @returns {Promise<Reading>} */
export const readingOf = (picture) => askJson("reading", picture);

/**
 * @param {Server} server
 * @param {Picture} first
 * @param {string} regionBounds where it lies if it is taken for a region
 * @param {(picture: Picture, problem: HTMLElement) => Promise<boolean>} use
 */
export function openReading(server, first, regionBounds, use) {
  const { keys, pictureKeys, meanings, paints } = server.forms;
  const [panes, colours, options, notes, problem] = [box("panes"), box("colours"), box("options"), box("notes"), message()];
  const roleNames = Object.fromEntries(Object.entries(ROLES).map(([role, text]) => [role, [text]]));
  const roles = new Choice("This is", roleNames, changeRole);
  const accept = button("Use it", confirm, { className: "primary" });
  const body = box("reading", roles.element, panes, colours, options, notes, problem);
  const dialog = openDialog(nameOf(first), body, make("footer", {}, accept));
  let picture = first;
  /** @type {Reading | undefined} */
  let reading;

  /** @param {string} key @param {Value | null} value */
  function set(key, value) {
    const settings = { ...picture.settings };
    if (value === null || value === false) delete settings[key];
    else settings[key] = value;
    if (picture.role === "region") settings[BOUNDS] ??= regionBounds;
    picture = { ...picture, settings };
  }

  /** @param {string} colour @param {string} meaning */
  function setMeaning(colour, meaning) {
    const pairs = String(picture.settings[COLOURS] ?? "").split(",");
    const others = pairs.filter((pair) => pair && !pair.startsWith(`${colour}=`));
    set(COLOURS, [...others, `${colour}=${meaning}`].join());
  }

  /** A guess is settled by stating what each colour means. */
  async function confirm() {
    if (reading?.doubt) for (const { name, meaning } of reading.colours.filter(isNamed)) setMeaning(name, meaning);
    if (await use(picture, problem)) dialog.close();
  }

  /** @param {string} role */
  function changeRole(role) {
    const stated = picture.settings[COLOURS] ?? null;
    picture = { file: picture.file, role, settings: {} };
    if (role !== "heightmap") set(COLOURS, stated);
    layOut();
  }

  function layOut() {
    roles.value = picture.role;
    options.replaceChildren(...pictureKeys[picture.role].filter((key) => key !== COLOURS).map(optionControl));
    read();
  }

  /** @param {string} key */
  function optionControl(key) {
    const onchange = (/** @type {Value | null} */ value) => {
      set(key, value);
      read();
    };
    const blank = key.endsWith("bounds_deg") ? "west, south, east, north" : "Automatic";
    const control = new Control(key, keys[key], onchange, { label: LABELS[key], blank });
    control.value = picture.settings[key] ?? null;
    return control.element;
  }

  async function read() {
    const [asked, refusal] = [picture, message()];
    accept.disabled = true;
    panes.ariaBusy = "true";
    const answer = await attempt(refusal, () => readingOf(asked));
    if (asked !== picture) return;
    reading = answer;
    accept.disabled = !reading;
    panes.ariaBusy = "false";
    problem.textContent = reading?.doubt ? GUESS : refusal.textContent;
    notes.replaceChildren(...(reading?.notes ?? []).map((note) => hint(withoutFolders(note))));
    showColours(reading?.colours.filter(isNamed) ?? []);
  }

  /** @param {Colour[]} listed */
  function showColours(listed) {
    const focused = colours.querySelector(":focus")?.ariaLabel;
    const menus = listed.map(colourMenu);
    colours.replaceChildren(...menus.map(({ element }) => element));
    menus.find(({ select }) => select.ariaLabel === focused)?.select.focus();

    const caption = listed.length ? "Your picture. Click a colour to say what it means." : "Your picture";
    const given = pane(reading?.given ?? `files/${picture.file}`, caption);
    panes.replaceChildren(given.figure, reading ? pane(reading.read, "As it is read").figure : "");
    if (!listed.length) return;
    given.image.className = "pickable";
    given.image.onclick = (event) => {
      const { select } = menus[nearest(listed, pixelOf(given.image, event))];
      select.focus();
      select.showPicker?.();
    };
  }

  /** @param {Colour} colour */
  function colourMenu({ name, meaning, share }) {
    const select = make("select", { ariaLabel: `Meaning of ${name}` });
    select.append(...meanings.map((each) => new Option(titled(each), each, false, each === meaning)));
    select.onchange = () => {
      setMeaning(name, select.value);
      read();
    };
    const swatch = make("i");
    Object.assign(swatch.style, { background: name, borderRightColor: paints[meaning] ?? "transparent" });
    return { select, element: make("label", {}, swatch, select, share < 0.01 ? "<1%" : `${Math.round(100 * share)}%`) };
  }

  layOut();
}

/** Transparency is listed too, and always means the same. @param {Colour} colour */
const isNamed = ({ name }) => name.startsWith("#");

/** It goes away if a browser can't show the file. @param {string} src @param {string} caption */
function pane(src, caption) {
  const image = make("img", { src, alt: "" });
  const figure = make("figure", {}, image, make("figcaption", {}, caption));
  image.onload = () => image.style.setProperty("--shape", String(image.naturalWidth / image.naturalHeight));
  image.onerror = () => figure.remove();
  return { image, figure };
}

/** @param {HTMLImageElement} image @param {MouseEvent} event */
function pixelOf(image, { offsetX, offsetY }) {
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
  context.drawImage(image, -offsetX, -offsetY, image.width, image.height);
  return context.getImageData(0, 0, 1, 1).data;
}

/** The index of the colour that is most like a pixel. @param {Colour[]} colours @param {Uint8ClampedArray} pixel */
function nearest(colours, pixel) {
  const part = (/** @type {string} */ name, /** @type {number} */ k) => parseInt(name.slice(1 + 2 * k, 3 + 2 * k), 16);
  const distances = colours.map(({ name }) => Math.hypot(...[0, 1, 2].map((k) => part(name, k) - pixel[k])));
  return distances.indexOf(Math.min(...distances));
}
