// A sheet of thumbnails, each of the world that one change would give.

import { box, button, make, openDialog } from "./dom.js";
import { ask } from "./server.js";

/** @import { Change, Server } from "./server.js" */

/**
 * @param {Server} server
 * @param {string} title
 * @param {"globes" | "maps"} shape
 * @param {() => {change: Change, about?: string}[]} offers
 * @param {HTMLElement} problem where a refusal is shown
 * @param {string} [again] the text of a button that asks for other offers
 */
export function openSheet(server, title, shape, offers, problem, again) {
  const sheet = box(`sheet ${shape}`);
  const dialog = openDialog(title, sheet, again && make("footer", {}, button(again, fill, { icon: "dice" })));

  // One at a time, so that closing the sheet frees the server at once.
  async function fill() {
    const cards = offers().map(({ change, about }) => {
      const picture = box("picture");
      const onclick = () => {
        dialog.close();
        server.change(change, problem);
      };
      const card = make(
        "button",
        { type: "button", title: about ?? "", onclick },
        picture,
        make("strong", {}, change.label),
        about && make("span", {}, about),
      );
      return { change, picture, card };
    });
    sheet.replaceChildren(...cards.map(({ card }) => card));
    for (const { change, picture } of cards) {
      if (!picture.isConnected) return;
      try {
        const src = URL.createObjectURL(await (await ask("thumbnail", change)).blob());
        picture.append(make("img", { src, alt: "", onload: () => URL.revokeObjectURL(src) }));
      } catch (error) {
        picture.textContent = /** @type {Error} */ (error).message;
      }
    }
  }

  fill();
}
