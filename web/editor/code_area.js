// A transparent text area laid over a coloured copy of its text.
import { fill, h } from "../common/dom.js";
import { paint } from "./highlight.js";

/** @import {Piece} from "./highlight.js" */
/** @import {Finding} from "../types.js" */

export class CodeArea {
  #lines = h("div", { class: "lines", "aria-hidden": "true" });
  #colour;

  /**
   * @param {string} label
   * @param {(text: string) => Piece[][]} colour
   * @param {(text: string) => void} onEdit
   */
  constructor(label, colour, onEdit) {
    this.#colour = colour;
    this.input = h("textarea", { "aria-label": label, spellcheck: "false" });
    this.input.addEventListener("input", () => onEdit(this.input.value));
    this.element = h("div", { class: "code-area" }, this.#lines, this.input);
  }

  /**
   * @param {string} text
   * @param {string} query
   * @param {(line: number) => Finding[]} findingsOn
   */
  show(text, query, findingsOn = () => []) {
    if (this.input.value !== text) {
      let caret = text.length;
      for (let old = this.input.value.length; caret > 0 && text[caret - 1] === this.input.value[--old];) caret--;
      const wasEmpty = !this.input.value;
      this.input.value = text;
      this.input.selectionStart = this.input.selectionEnd = wasEmpty ? 0 : caret;
    }
    const lines = this.#colour(text).map((pieces, index) =>
      h("div", { class: findingsOn(index + 1).length > 0 && "flagged" }, ...paint(pieces, query)),
    );
    fill(this.#lines, ...lines);
  }

  /** @param {number} line */
  goTo(line) {
    const before = this.input.value.split("\n").slice(0, line - 1);
    this.input.selectionStart = this.input.selectionEnd = before.reduce((sum, text) => sum + text.length + 1, 0);
    this.input.focus({ preventScroll: true });
    this.#lines.children[line - 1]?.scrollIntoView({ block: "center" });
  }
}
