// A transparent text area laid over a coloured copy of its text. It holds nothing that the draft does not.
import { h } from "../common/dom.js";
import { paint } from "./highlight.js";
import { commonEnds, patch } from "./patch.js";

/** @import {Draft} from "./draft.js" */
/** @import {Piece} from "./highlight.js" */

export class CodeArea {
  #lines = h("div", { class: "lines", "aria-hidden": "true" });
  #colour;

  /**
   * @param {Draft} draft
   * @param {string} label
   * @param {(text: string) => Piece[][]} colour
   * @param {(text: string) => void} onEdit
   */
  constructor(draft, label, colour, onEdit) {
    this.#colour = colour;
    this.input = h("textarea", {
      "aria-label": label,
      spellcheck: "false",
      oncompositionstart: () => draft.compose(true),
      oncompositionend: () => draft.compose(false),
    });
    this.input.addEventListener("input", () => onEdit(this.input.value));
    // The browser's own Undo, as in its menu, would be a second history.
    this.input.addEventListener("beforeinput", (event) => {
      if (!event.inputType.startsWith("history")) return;
      event.preventDefault();
      if (event.inputType === "historyUndo") draft.undo();
      else draft.redo();
    });
    this.element = h("div", { class: "code-area" }, this.#lines, this.input);
  }

  /**
   * @param {string} text
   * @param {string} query
   * @param {number[]} flagged the lines that have findings
   */
  show(text, query, flagged = []) {
    if (this.input.value !== text) this.#replace(text);
    const lines = this.#colour(text).map((pieces, index) => {
      const style = flagged.includes(index + 1) && "flagged";
      return {
        key: JSON.stringify([style, query, pieces]),
        draw: () => h("div", { class: style }, ...paint(pieces, query)),
      };
    });
    patch(this.#lines, lines);
  }

  /** @param {number} line */
  goTo(line) {
    const before = this.input.value.split("\n").slice(0, line - 1);
    this.input.selectionStart = this.input.selectionEnd = before.reduce((sum, text) => sum + text.length + 1, 0);
    this.input.focus({ preventScroll: true });
    this.#lines.children[line - 1]?.scrollIntoView({ block: "center" });
  }

  /**
   * Replaces only what differs, so that the caret stays by the words around it.
   * @param {string} text
   */
  #replace(text) {
    const old = this.input.value;
    const { head, tail } = commonEnds(old, text);
    const end = old.length - tail;
    const hasCaret = old !== "" && head <= this.input.selectionStart && this.input.selectionStart <= end;
    this.input.setRangeText(text.slice(head, text.length - tail), head, end, hasCaret ? "end" : "preserve");
  }
}
