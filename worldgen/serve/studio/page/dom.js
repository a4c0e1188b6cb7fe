// Small builders for elements. Text is always set as text, and never parsed as HTML.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children.flatMap((child) => child || []));
  return element;
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} className @param {Child[]} children */
export const box = (className, ...children) => make("div", { className }, ...children);

/** @param {Child[]} children */
export const hint = (...children) => make("p", { className: "hint" }, ...children);

/** @param {string} title @param {Child[]} children */
export const section = (title, ...children) => make("section", {}, make("h2", {}, title), ...children);

/** @param {string} title @param {Child[]} children */
export const folded = (title, ...children) => make("details", {}, make("summary", {}, title), ...children);

/** A place for a plain message beside a control. It takes no room while it is empty. */
export const message = () => make("p", { className: "message", role: "alert" });

/** @type {Record<string, string>} */
const SPELLINGS = { koppen: "Köppen", png: "PNG", jpg: "JPEG", webp: "WebP", svg: "SVG", pdf: "PDF", url: "URL" };

/** "ocean_world" as "Ocean world". @param {string} name */
export const titled = (name) => SPELLINGS[name] ?? name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

// Outlines on a grid of 24.
const ICONS = {
  planet: "M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18M5 7c3 0 5 1 4 4s3 2 2 5-1 3 0 5M16 4c-2 3 0 5 2 5s1 4 2.5 5",
  paint: "M20 4c-4 1-8 5-10 9l2 2c4-2 7-7 8-11M10 13c-4 0-3 5-6 6c4 2 9 0 8-4",
  import: "M4 5h16v14H4zM4 16l5-5 4 4 2-2 5 5M15.5 9h.01",
  people: "M4 20V8h3v2h3V5h4v5h3V8h3v12zM10 20v-3a2 2 0 0 1 4 0v3",
  export: "M12 4v11M7 10l5 5 5-5M5 20h14",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  redo: "M15 5l5 5-5 5M20 10H10a5 5 0 0 0 0 10h3",
  dice:
    "M7 4h10a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3" +
    "M8 8.5a.5.5 0 1 0 0-.01M11.5 12a.5.5 0 1 0 0-.01M15 15.5a.5.5 0 1 0 0-.01",
  sheet: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
  close: "M6 6l12 12M18 6L6 18",
  reset: "M5 5v5h5M5.5 10a7 7 0 1 1 .5 5.5",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  done: "M5 13l4 4L19 7",
  eraser: "M9 19l-5-5L14 4l6 6-9 9zM9 9l6 6M11 19h9",
  move: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
};

/** @typedef {keyof typeof ICONS} Icon */

/** @param {Icon} name */
export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.ariaHidden = "true";
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

/** @param {string} text @param {() => unknown} onclick @param {{icon?: Icon, className?: string}} look */
export function button(text, onclick, look = {}) {
  return make("button", { type: "button", className: look.className ?? "", onclick }, look.icon && icon(look.icon), text);
}

/** @param {Icon} name @param {string} title @param {() => unknown} onclick */
export function iconButton(name, title, onclick) {
  return make("button", { type: "button", className: "icon", title, ariaLabel: title, onclick }, icon(name));
}

/**
 * A row of a list.
 * @param {string} title
 * @param {string} detail
 * @param {() => unknown} onclick
 * @param {Child[]} buttons
 */
export function entry(title, detail, onclick, ...buttons) {
  const name = button("", onclick, { className: "name" });
  name.append(make("strong", {}, title), make("span", {}, detail));
  return box("entry", name, ...buttons);
}

/** Radio buttons that look like a row of buttons, or like a palette. */
export class Choice {
  /**
   * @param {string} title
   * @param {Record<string, Child[]>} options what each one shows, by its value
   * @param {(value: string) => void} onchange
   */
  constructor(title, options, onchange, className = "segments") {
    this.inputs = Object.keys(options).map((value, place) =>
      make("input", { type: "radio", name: title, value, checked: !place, onchange: () => onchange(value) }),
    );
    const labels = this.inputs.map((input) => make("label", {}, input, ...options[input.value]));
    this.element = make("div", { className, role: "radiogroup", ariaLabel: title }, ...labels);
  }

  get value() {
    return this.inputs.find((input) => input.checked)?.value ?? "";
  }

  set value(value) {
    for (const input of this.inputs) input.checked = input.value === value;
  }
}

/** Opens a dialog, which is removed when it closes. @param {string} title @param {Child[]} children */
export function openDialog(title, ...children) {
  const head = make(
    "header",
    {},
    make("h2", {}, title),
    iconButton("close", "Close", () => dialog.close()),
  );
  /** @type {HTMLDialogElement} */
  const dialog = make("dialog", { ariaLabel: title, onclose: () => dialog.remove() }, head, ...children);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
