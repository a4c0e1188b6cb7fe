// A control that is tied to a key of the config.

import { Control } from "./control.js";

/** @import { Look } from "./control.js" */
/** @import { Server, Value } from "./server.js" */

/**
 * While a slider is dragged, a value is sent only once the last has its preview, so that the globe
 * keeps up. The value at which it is let go is sent at once.
 * @param {Server} server
 * @param {string} key
 * @param {Look & {also?: (value: Value | null) => Record<string, Value | null>}} look `also` gives other keys to set
 */
export function keyControl(server, key, look = {}) {
  const spec = { ...server.forms.keys[key] };
  const control = new Control(key, spec, take, { resets: true, blank: spec.usual === null ? "auto" : undefined, ...look });
  /** @type {{value: Value | null, gesture: string, isDragged: boolean} | null} */
  let waiting = null;
  let isSending = false;

  /** @param {Value | null} value @param {boolean} isDragged */
  function take(value, isDragged) {
    waiting = { value, gesture: control.gesture, isDragged };
    send();
  }

  async function send() {
    if (!waiting || isSending || (waiting.isDragged && !server.state.world?.isCurrent)) return;
    const { value, gesture } = waiting;
    waiting = null;
    // A slider gives its last value again when it is let go.
    if (gesture && value === server.state.settings[key]) return;
    isSending = true;
    const settings = { ...look.also?.(value), [key]: value };
    const isTaken = await server.change({ label: control.label, gesture, settings }, control.message);
    isSending = false;
    if (isTaken) showValue();
    send();
  }

  function showValue() {
    if (waiting || isSending) return;
    control.value = server.state.values[key];
    control.message.textContent = "";
  }

  server.watchPart(({ values }) => values[key], showValue);
  server.watch(({ settings, idle }) => {
    control.idle = idle[key];
    control.reset.hidden = !(key in settings);
    send();
  });
  return control;
}
