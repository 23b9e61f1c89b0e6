// The review from the keyboard. A letter presses the button that names it in `aria-keyshortcuts`.
import { focusKey, h } from "../common/dom.js";

/** @import {Desk} from "./desk.js" */

/** @type {Record<string, number>} */
const steps = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };
const stops = ".memory, [data-stop]";

export function keyHints() {
  const hints = { "j k": "move", a: "accept", e: "edit", r: "reject", u: "undo", "/": "search" };
  const hint = (/** @type {string[]} */ [keys, does]) => h("span", {}, h("kbd", {}, keys), " ", does);
  return h("small", { class: "row muted push keys" }, ...Object.entries(hints).map(hint));
}

/**
 * @param {Element} parent
 * @param {string} key
 */
function buttonFor(parent, key) {
  const found = parent.querySelector(`[aria-keyshortcuts~="${CSS.escape(key)}"]`);
  return found instanceof HTMLElement ? found : null;
}

/**
 * Listens for as long as the board is in the page.
 * @param {Desk} desk
 * @param {HTMLElement} board
 * @param {() => Promise<HTMLElement>} receipt gives it once it shows the chosen row
 */
export function listenToKeys(desk, board, receipt) {
  const current = () => document.activeElement?.closest(stops) ?? board.querySelector('.memory[aria-current="true"]');

  /**
   * @param {number} step
   * @param {string} kind of the row to stop at
   */
  function move(step, kind = stops) {
    const all = [...board.querySelectorAll(stops)];
    const at = all.findIndex((stop) => stop === current());
    const next = (step > 0 ? all.slice(at + 1) : all.slice(0, at).reverse()).find((stop) => stop.matches(kind));
    if (next instanceof HTMLElement) next.focus();
  }

  /** @param {string} key */
  async function press(key) {
    const row = current();
    const own = row && buttonFor(row, key);
    if (!own) {
      const { chosen } = desk;
      const shown = await receipt();
      if (chosen === desk.chosen && !row?.matches("[data-stop]")) buttonFor(shown, key)?.click();
      return;
    }
    focusKey(board, row.getAttribute("data-key") ?? "");
    own.click();
    if (!document.querySelector("dialog[open]")) move(1, ".memory:has([aria-keyshortcuts])");
  }

  function search() {
    const history = board.querySelector('[data-key="Show:History"]');
    if (history instanceof HTMLElement && !board.querySelector("input")) history.click();
    const field = board.querySelector("input");
    field?.focus();
    field?.select();
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (!board.isConnected) return removeEventListener("keydown", onKey);
    const target = /** @type {Element} */ (event.target);
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest("dialog, select")) return;
    if (target.matches("input")) {
      const first = board.querySelector(".memory")?.getAttribute("data-key");
      const leaves = event.key === "ArrowDown" || (event.key === "Enter" && !target.closest("form"));
      if (first && leaves && !event.isComposing) focusKey(board, first);
      return;
    }
    if (event.key.startsWith("Arrow") && target.closest(".receipt")) return;
    if (Object.hasOwn(steps, event.key)) move(steps[event.key]);
    else if (event.repeat || !/^[a-z1-9/]$/.test(event.key)) return;
    else if (event.key === "u") desk.undo();
    else if (event.key === "/") search();
    else if (Number(event.key)) buttonFor(board, event.key)?.click();
    else press(event.key);
    event.preventDefault();
  }
  addEventListener("keydown", onKey);
}
