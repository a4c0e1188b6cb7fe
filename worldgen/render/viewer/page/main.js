// The page of `worldgen view` and `worldgen serve`: one viewer that fills the window.

import { embeddedWorld } from "./embedded.js";
import { servedWorld } from "./served.js";
import { Viewer } from "./viewer.js";

const notice = /** @type {HTMLElement} */ (document.getElementById("notice"));
try {
  const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
  const viewer = new Viewer(/** @type {HTMLElement} */ (document.querySelector("main")), { address: true });
  await viewer.show(await (data.id ? servedWorld(data.id, () => location.reload()) : embeddedWorld(data)));
  notice.hidden = true;
} catch (error) {
  notice.textContent = /** @type {Error} */ (error).message;
  throw error;
}
