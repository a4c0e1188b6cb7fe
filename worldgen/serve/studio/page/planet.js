// The Planet tab: a preset, a seed and the config's keys. Also the slider for time.

import { Control } from "./control.js";
import { box, button, folded, iconButton, make, message, section, titled } from "./dom.js";
import { keyControl } from "./keys.js";
import { openSheet } from "./sheet.js";

/** @import { Change, Server } from "./server.js" */
/** @import { Tab } from "./main.js" */

const SEA = "sea.water_fraction";
const FIRST_SEA = "sea.original_fraction";
const TIME = "drift.myr_ago";
const MAIN_KEYS = {
  Ground: {
    [SEA]: "Share of sea",
    "continents.count": "Continents",
    "plates.count": "Plates",
    "erosion.strength": "Erosion",
    "impacts.surface_age_gyr": "Craters",
  },
  Climate: {
    "planet.solar_constant_w_m2": "Sunlight",
    "planet.axial_tilt_deg": "Axial tilt",
    "climate.pressure_bar": "Air pressure",
    "climate.co2_ppm": "Carbon dioxide",
  },
};
const SHEET_SEEDS = 9;

const randomSeed = () => 1 + Math.floor(Math.random() * 99999);

/** @param {Server} server @returns {Tab} */
export function planetTab(server) {
  const keepsLand = new Control(
    "keep_continents",
    {
      type: "bool",
      choices: [],
      low: null,
      high: null,
      help: "Flood or drain the continents that are there. Otherwise they are made again, to suit the sea.",
    },
    () => {},
    { label: "Flood the same continents" },
  );
  keepsLand.value = true;

  /** @param {unknown} value */
  function withSea(value) {
    const { values } = server.state;
    return { [FIRST_SEA]: keepsLand.value && value !== null ? (values[FIRST_SEA] ?? values[SEA]) : null };
  }

  const groups = Object.entries(MAIN_KEYS).map(([title, labels]) =>
    section(
      title,
      ...Object.entries(labels).map(
        ([key, label]) => keyControl(server, key, { label, slider: true, also: key === SEA ? withSea : undefined }).element,
      ),
    ),
  );
  const more = folded("All settings", ...otherKeys(server, keepsLand), startOver(server));
  return { title: "Planet", icon: "planet", parts: [rolling(server), ...groups, more] };
}

/** @param {Server} server */
export function timeSlider(server) {
  const control = keyControl(server, TIME, { label: "Time", unit: "million years ago", slider: true });
  server.watch(({ values }) => {
    const duration = Number(values["drift.duration_myr"]);
    if (!duration) control.idle = "its plates have not drifted";
    if (duration && control.spec.high !== duration) [control.spec.high, control.value] = [duration, values[TIME]];
  });
  return control.element;
}

/** @param {Server} server */
function rolling(server) {
  const { presets, stored } = server.forms;
  const problem = message();
  const [name, about] = [make("strong"), make("span")];
  const kind = make(
    "button",
    { type: "button", className: "card", title: "Choose a preset", onclick: choosePreset },
    name,
    about,
  );
  const seed = keyControl(server, "seed", { resets: false });
  const seedChange = (number = randomSeed()) => ({ label: `Seed ${number}`, settings: { seed: number } });

  /** A preset replaces the settings, and leaves what was painted and named. @param {string} base @returns {Change} */
  function presetChange(base) {
    const { values, settings } = server.state;
    const kept = base === stored ? undefined : { seed: values.seed, resolution: settings.resolution ?? null };
    return { label: titleOf(base), base, clear: ["settings"], settings: kept };
  }

  /** @param {string} base */
  const titleOf = (base) => (base === stored ? "Your world" : titled(base));
  /** @param {string} base */
  const aboutOf = (base) => presets[base] ?? "The stored world that the studio was opened with.";

  function choosePreset() {
    const bases = [...(stored ? [stored] : []), ...Object.keys(presets)];
    const offers = bases.map((base) => ({ change: presetChange(base), about: aboutOf(base) }));
    openSheet(server, "Choose a preset", "globes", () => offers, problem);
  }

  function chooseSeed() {
    const offers = () => Array.from({ length: SHEET_SEEDS }, () => ({ change: seedChange() }));
    openSheet(server, "Choose a seed", "maps", offers, problem, "More seeds");
  }

  server.watch(({ base }) => ([name.textContent, about.textContent] = [titleOf(base), aboutOf(base)]));
  const roll = button("Roll", () => server.change(seedChange(), problem), { icon: "dice", className: "primary" });
  return make(
    "section",
    {},
    kind,
    box("roll", seed.element, roll, iconButton("sheet", "Choose among several seeds", chooseSeed)),
    problem,
  );
}

/** Every key that has no control elsewhere, by its section. @param {Server} server @param {Control} keepsLand */
function otherKeys(server, keepsLand) {
  const main = Object.values(MAIN_KEYS).flatMap(Object.keys);
  const elsewhere = new Set(["seed", TIME, ...main, ...Object.values(server.forms.pictureKeys).flat()]);
  /** @type {Record<string, HTMLElement>} */
  const sections = {};
  for (const key of Object.keys(server.forms.keys).filter((each) => !elsewhere.has(each))) {
    const title = key.includes(".") ? titled(key.split(".")[0]) : "Grid";
    (sections[title] ??= section(title)).append(keyControl(server, key, { slider: key !== "resolution" }).element);
  }
  sections.Sea.append(keepsLand.element);
  return Object.values(sections);
}

/** @param {Server} server */
function startOver(server) {
  const problem = message();
  const { stored } = server.forms;
  const start = () =>
    server.change(
      {
        label: "Start over",
        clear: ["settings", "strokes", "places"],
        pictures: [],
        ...(stored ? { base: stored } : { base: "earthlike", settings: { seed: randomSeed() } }),
      },
      problem,
    );
  return make("section", {}, button("Start over", start), problem);
}
