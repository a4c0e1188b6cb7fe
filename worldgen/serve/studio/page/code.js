// A box of text to copy.

import { box, icon, iconButton, make } from "./dom.js";

const COPIED_MS = 1500;

export class CodeBox {
  #code;

  /** @param {string} name */
  constructor(name) {
    this.#code = make("pre", { tabIndex: 0, ariaLabel: `The ${name}` });
    const copy = iconButton("copy", `Copy the ${name}`, async () => {
      await navigator.clipboard.writeText(this.#code.textContent ?? "");
      copy.replaceChildren(icon("done"));
      setTimeout(() => copy.replaceChildren(icon("copy")), COPIED_MS);
    });
    this.element = box("code", this.#code, copy);
  }

  /** Each word is a box, or a line could break after the hyphens of a flag. @param {string} text */
  show(text) {
    this.#code.replaceChildren(...text.split(/(\s+)/).map((word) => (word.trim() ? make("span", {}, word) : word)));
  }
}
