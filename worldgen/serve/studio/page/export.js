// The Export tab: a map, an export or the world, and the commands that make the same.

import { Area, AREA_OPTIONS } from "./area.js";
import { CodeBox } from "./code.js";
import { Control } from "./control.js";
import { box, button, Choice, folded, hint, make, message, section } from "./dom.js";
import { ask, askJson, attempt } from "./server.js";

/** @import { Spec, Value } from "./server.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Tab } from "./main.js" */

/** A format that is not here is offered under its own name. @type {Record<string, string>} */
const FORMAT_NAMES = {
  heightmap: "Heightmap, for an engine",
  textures: "Heightmap and textures",
  glb: "3D model (glTF)",
  obj: "3D model (OBJ)",
  stl: "3D print (STL)",
  cubemap: "Cube map",
  hexes: "Hexes",
  geotiff: "GeoTIFF",
  geojson: "GeoJSON",
  netcdf: "netCDF",
  tiles: "Web map tiles",
  profile: "Cross-section",
};
/** @type {Record<string, string>} */
const LABELS = { labels: "Names", preset: "Engine", detail: "Fine detail", hex_km: "Hexes" };
const MAIN_OPTIONS = "layer title labels towns scale_bar preset shape field detail width file_type".split(" ");
const WORLD_HINT = "One HDF5 file with every field. All of worldgen's commands open it, and so does the studio.";

/** @param {Stage} stage @returns {Tab} */
export function exportTab(stage) {
  const { server } = stage;
  const forms = server.forms.downloads;
  const [problem, fields, result] = [message(), box("fields"), box("result")];
  const [command, config, batch] = ["command", "config", "batch command"].map((name) => new CodeBox(name));
  /** What the user has chosen for each kind of download. @type {Record<string, Record<string, Value | null>>} */
  const chosen = { map: { layer: "relief", labels: true, towns: true, scale_bar: true, file_type: "png" } };
  /** @type {Control[]} */
  let controls = [];
  let isOpen = false;

  const formats = new Set([...Object.keys(FORMAT_NAMES), ...Object.keys(forms)]);
  const offered = [...formats].filter((name) => name in forms && name !== "map" && name !== "world");
  const format = make("select", { ariaLabel: "Format", onchange: layOut });
  format.append(...offered.map((name) => new Option(FORMAT_NAMES[name] ?? name, name)));
  const what = new Choice("What", { map: ["Map"], export: ["Engine or GIS"], world: ["World"] }, layOut);
  const area = new Area(stage, showCommands);
  const go = button("Download", download, { icon: "export", className: "primary wide" });
  const cancel = button("Cancel", () => ask("download/cancel", null));
  cancel.hidden = true;

  const kind = () => (what.value === "export" ? format.value : what.value);

  function order() {
    const given = [...controls, ...(area.isRegion ? area.controls : [])];
    const set = given.filter(({ value }) => value !== null && value !== false);
    return { kind: kind(), options: Object.fromEntries(set.map(({ input, value }) => [input.name, value])) };
  }

  /** @param {string} name @param {Spec} spec */
  function optionControl(name, spec) {
    const values = (chosen[kind()] ??= {});
    const remember = (/** @type {Value | null} */ value) => {
      values[name] = value;
      showCommands();
    };
    const control = new Control(name, spec, remember, { label: LABELS[name], blank: name === "title" ? "None" : "Default" });
    control.value = values[name] ?? null;
    return control;
  }

  function layOut() {
    const specs = Object.entries(forms[kind()]).filter(([name]) => !(name in AREA_OPTIONS));
    controls = specs.map(([name, spec]) => optionControl(name, spec));
    const main = MAIN_OPTIONS.flatMap((name) => controls.filter(({ input }) => input.name === name));
    const more = controls.filter((control) => !main.includes(control));
    fields.replaceChildren(...main.map(({ element }) => element));
    if (more.length) fields.append(folded("More options", ...more.map(({ element }) => element)));
    if (kind() === "world") fields.append(hint(WORLD_HINT));
    format.hidden = what.value !== "export";
    area.show(isOpen && "size_km" in forms[kind()]);
    showCommands();
  }

  /** A refusal goes beside the option whose flag it begins with. @param {string} path @param {object} asked */
  async function checked(path, asked) {
    const answer = await attempt(problem, () => askJson(path, asked));
    const text = problem.textContent ?? "";
    for (const control of controls) {
      const flag = `--${control.input.name.replaceAll("_", "-")}`;
      const isAbout = text.startsWith(`${flag} `) && !control.element.closest("details:not([open])");
      control.message.textContent = isAbout ? text.replace(flag, control.label) : "";
      if (isAbout) problem.textContent = "";
    }
    return answer;
  }

  async function showCommands() {
    if (!isOpen) return;
    // Until the user chooses, a region has detail, since its pixels are usually finer than the cells.
    const detail = controls.find(({ input }) => input.name === "detail");
    if (detail) detail.value = chosen[kind()].detail ?? area.isRegion;
    const asked = order();
    const line = await checked("download/command", asked);
    if (JSON.stringify(asked) === JSON.stringify(order())) command.show(`${server.state.command}\n${line ?? ""}`.trim());
  }

  async function download() {
    if (!cancel.hidden) return;
    result.replaceChildren();
    cancel.hidden = false;
    go.ariaBusy = "true";
    const asked = order();
    const made = await checked("download/make", asked);
    cancel.hidden = true;
    go.ariaBusy = "false";
    if (made) deliver(made, asked.kind === "map", result);
  }

  server.watchPart(
    (state) => [state.command, state.places],
    ({ config: text, batchCommand }) => {
      config.show(text);
      batch.show(batchCommand);
      showCommands();
    },
  );
  const form = make("section", {}, what.element, format, area.element, fields, box("buttons", go, cancel), problem, result);
  const commands = section(
    "The same from the command line",
    command.element,
    hint("Run it in the folder where you started the studio."),
  );
  commands.append(folded("The config", config.element), folded("A batch of other seeds", batch.element));
  return {
    title: "Export",
    icon: "export",
    parts: [form, commands],
    tool: area.frame.tool,
    toggled(opened) {
      isOpen = opened;
      layOut();
    },
  };
}

/**
 * Has the browser save a file, and leaves a link to it.
 * @param {{url: string, bytes: number, notices: string[]}} made
 * @param {boolean} isMap
 * @param {HTMLElement} result
 */
function deliver({ url, bytes, notices }, isMap, result) {
  const name = url.slice(url.lastIndexOf("/") + 1);
  const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
  if (isMap && !name.endsWith(".pdf")) {
    const picture = make("img", { src: url, alt: "The map", onload: () => result.scrollIntoView({ block: "nearest" }) });
    result.append(make("a", { href: url, target: "_blank" }, picture));
  }
  const link = make("a", { href: url, download: name }, `${name} · ${size}`);
  result.append(link, ...notices.map((notice) => hint(notice)));
  link.click();
}
