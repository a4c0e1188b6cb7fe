// The Paint tab. A stroke is drawn here at once, and stays until the world that has it is shown.

import { Control } from "./control.js";
import { box, button, Choice, hint, icon, make, message, section, titled } from "./dom.js";

/** @import { Place } from "/globe/code/viewer.js" */
/** @import { Stroke } from "./server.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Tab } from "./main.js" */

const ORDER = ["lowland", "highland", "mountains", "desert", "forest", "sea", "lake", "river"];
/** @type {Record<string, string>} */
const ADVICE = {
  lowland: "Raises land from the sea, or levels what is there.",
  highland: "A tableland, at about 1,200 m.",
  mountains: "A stroke is a range with foothills, and a patch is a rugged plateau.",
  desert: "Dry land, whatever the climate would give.",
  forest: "Wooded land, whatever the climate would give.",
  sea: "Floods the land. Its shores gain bays and capes.",
  lake: "A lake, fed by springs where the climate would dry it.",
  river: "Draw it from its source down to the sea.",
  eraser: "Takes your paint off, and gives back the ground that was under it.",
  move: "Drag to turn the globe.",
};
const RIVER_RADIUS_DEG = 0.2;
const MOST_RADIUS_DEG = 30;
const MOST_POINTS = 2000;
const LEAST_PIXELS = 4;
const MOST_PIXELS = 160; // across the brush
const LEAST_CELLS = 1.5; // across a brush; a narrower stroke would be lost
const SPACING = 0.25; // of the brush's radius, between a stroke's points

/** @param {Stage} stage @returns {Tab} */
export function paintTab(stage) {
  const { server, viewer } = stage;
  const colours = server.forms.paints;
  const [advice, across, problem] = [hint(), make("span", { className: "unit" }), message()];
  /** @type {Set<Stroke>} */
  const pending = new Set();
  /** @type {Stroke | null} */
  let stroke = null;
  /** @type {Place | null} */
  let pointer = null;
  /** Where the stroke last gained a point. @type {Place | null} */
  let last = null;
  let isOpen = false;

  const swatches = ORDER.map((name) => {
    const swatch = make("i");
    swatch.style.background = colours[name];
    return [name, [swatch, name === "lowland" ? "Land" : titled(name)]];
  });
  const tools = { ...Object.fromEntries(swatches), eraser: [icon("eraser"), "Eraser"], move: [icon("move"), "Move"] };
  const palette = new Choice("Paint", tools, chosen, "palette");
  const size = new Control(
    "size",
    {
      type: "int",
      low: LEAST_PIXELS,
      high: MOST_PIXELS,
      choices: [],
      help: "The brush's width on the screen. [ and ] change it too.",
    },
    showSize,
    { label: "Brush", slider: true },
  );
  size.input.replaceWith(across);
  size.value = 44;
  const clear = button("Remove all paint", () => server.change({ label: "Remove all paint", clear: ["strokes"] }, problem));

  const kmPerDegree = () => (server.radiusKm * Math.PI) / 180;

  function radiusDeg() {
    if (palette.value === "river") return RIVER_RADIUS_DEG;
    const least = (LEAST_CELLS * 45) / Number(server.state.values.resolution);
    return Math.min(Math.max(((Number(size.value) / 2) * viewer.kmPerPixel) / kmPerDegree(), least), MOST_RADIUS_DEG);
  }

  function showSize() {
    across.textContent = `${Number((2 * radiusDeg() * kmPerDegree()).toPrecision(2)).toLocaleString("en")} km`;
    viewer.redraw();
  }

  function chosen() {
    advice.textContent = ADVICE[palette.value];
    size.element.classList.toggle("idle", ["river", "move"].includes(palette.value));
    showSize();
    showPaint();
  }

  /** The eraser shows all that there is to erase. */
  async function showPaint() {
    const wanted = () => isOpen && palette.value === "eraser" && server.state.paint;
    const src = wanted();
    const picture = src ? make("img", { src }) : null;
    await picture?.decode();
    if (src === wanted()) viewer.drape(picture, { opacity: 0.6 });
  }

  /** @param {Place | null} place */
  function extend(place, spacing = SPACING) {
    pointer = place;
    const apart = place && last ? Math.hypot(place.x - last.x, place.y - last.y) : Infinity;
    if (stroke && place && apart > Math.max((spacing * stroke.radius_deg * kmPerDegree()) / viewer.kmPerPixel, 2)) {
      if (stroke.points.length < MOST_POINTS) {
        stroke.points.push([Number(place.lat.toFixed(3)), Number(place.lon.toFixed(3))]);
      }
      last = place;
    }
    viewer.redraw();
  }

  /** @param {Place | null} place */
  async function finish(place) {
    extend(place, 0);
    const done = stroke;
    if (!done) return;
    stroke = null;
    const label = done.paint === "eraser" ? "Erase" : `Paint ${done.paint}`;
    if (await server.change({ label, stroke: done }, problem)) await stage.caughtUp();
    pending.delete(done);
    viewer.redraw();
  }

  viewer.overlays.add((pen) => {
    for (const { paint, points, radius_deg } of pending) {
      const [colour, km] = [`${colours[paint] ?? "#ffffff"}a0`, radius_deg * kmPerDegree()];
      if (points.length > 1) pen.line(points, { colour, km: 2 * km });
      else pen.circle(points[0], km, { colour: "transparent", fill: colour });
    }
    if (isOpen && pointer && palette.value !== "move") {
      pen.circle([pointer.lat, pointer.lon], radiusDeg() * kmPerDegree(), { colour: "#ffffffd0", width: 1.5 });
    }
  });
  viewer.addEventListener("move", () => isOpen && showSize());
  addEventListener("keydown", ({ key }) => {
    if (!isOpen || !"[]".includes(key)) return;
    size.value = Math.min(Math.max(Math.round(Number(size.value) * (key === "]" ? 1.25 : 0.8)), LEAST_PIXELS), MOST_PIXELS);
    showSize();
  });
  server.watchPart(
    (state) => state.paint,
    ({ paint }) => {
      clear.disabled = !paint;
      if (isOpen) showPaint();
    },
  );

  return {
    title: "Paint",
    icon: "paint",
    parts: [
      section("Paint", palette.element, advice),
      make(
        "section",
        {},
        size.element,
        problem,
        hint("To turn the globe, hold Space, use two fingers, or drag beside it. Enter paints at its centre."),
      ),
      make("section", {}, box("buttons", clear)),
    ],
    tool: {
      cursor: "crosshair",
      down(place) {
        if (!place || palette.value === "move") return false;
        pending.add((stroke = { paint: palette.value, radius_deg: radiusDeg(), points: [] }));
        last = null;
        extend(place);
        return true;
      },
      move: (place) => extend(place),
      hover: (place) => extend(place),
      up: finish,
      cancel() {
        if (stroke) pending.delete(stroke);
        stroke = null;
        viewer.redraw();
      },
    },
    toggled(opened) {
      isOpen = opened;
      pointer = null;
      chosen();
    },
  };
}
