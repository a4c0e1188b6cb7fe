// Keeps the view in the page's address, so that a bookmark returns to it.

/** @import { LatLon } from "./types.js" */
/** @import { Viewer } from "./viewer.js" */
import { SWITCHES } from "./panels.js";
import { decimalsFor } from "./readout.js";

const PAUSE_MS = 300; // browsers limit how often the address may change

/**
 * Follow the address from now on. The result is to be called after each change to the viewer.
 * @param {Viewer} viewer @param {LatLon} home where to look if the address does not say
 */
export function keepInAddress(viewer, home) {
  let pause = 0;
  read(viewer, home);
  addEventListener("hashchange", () => read(viewer, home));
  return () => {
    const before = location.hash;
    clearTimeout(pause);
    pause = setTimeout(() => location.hash === before && write(viewer), PAUSE_MS);
  };
}

/** @param {Viewer} viewer @param {LatLon} home */
function read(viewer, [lat, lon]) {
  const asked = new URLSearchParams(location.hash.slice(1));
  /** @type {(name: string, usual: number) => number} */
  const value = (name, usual) => [parseFloat(asked.get(name) ?? ""), usual].find(Number.isFinite) ?? usual;
  const [pinLat, pinLon] = (asked.get("pin") ?? "").split("_").map(parseFloat);
  const usualView = Object.entries({ lat, lon, zoom: 1, heading: 0, tilt: 0 });
  viewer.look(Object.fromEntries(usualView.map(([name, usual]) => [name, value(name, usual)])));
  viewer.pin = [pinLat, pinLon].every(Number.isFinite) ? [pinLat, pinLon] : null;
  for (const id of SWITCHES) viewer.switchTo(id, value(id, Number(id === "names")) > 0);
  viewer.month = value("month", 0);
  viewer.layer = asked.get("layer") ?? viewer.layer;
}

/** @param {Viewer} viewer */
function write(viewer) {
  const { lat, lon, zoom, heading, tilt } = viewer.view, { pin } = viewer;
  const degrees = (/** @type {number} */ angle) => angle.toFixed(decimalsFor(viewer.pixelsPerRadian));
  const state = new URLSearchParams({ layer: viewer.layer, month: String(viewer.month) });
  for (const id of SWITCHES) if (viewer.isOn(id) !== (id === "names")) state.set(id, String(Number(viewer.isOn(id))));
  if (pin) state.set("pin", pin.map(degrees).join("_"));
  for (const [name, angle] of Object.entries({ heading, tilt })) if (angle) state.set(name, angle.toFixed(1));
  history.replaceState(null, "", `#${state}&lat=${degrees(lat)}&lon=${degrees(lon)}&zoom=${zoom.toFixed(2)}`);
}
