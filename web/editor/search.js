import { h } from "../common/dom.js";

/** The search box. Enter steps through the marks that the current mode has drawn. */
export class Search {
  #current = 0;
  #counter = h("output", { class: "muted", "aria-label": "Matches" });

  /**
   * @param {HTMLElement} pane
   * @param {() => void} redraw
   */
  constructor(pane, redraw) {
    this.pane = pane;
    this.input = h("input", { type: "search", placeholder: "Search", "aria-label": "Search in the file" });
    this.element = h("div", { class: "search" }, this.input, this.#counter);
    this.input.addEventListener("input", () => {
      this.#current = 0;
      redraw();
      this.mark()?.scrollIntoView({ block: "center" });
    });
    this.input.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      this.#current += event.shiftKey ? -1 : 1;
      this.mark()?.scrollIntoView({ block: "center" });
    });
  }

  /** Counts the matches, and sets off and gives the current one. */
  mark() {
    const matches = [...this.pane.querySelectorAll("mark.match")];
    this.#current = matches.length > 0 ? (this.#current + matches.length) % matches.length : 0;
    matches.forEach((match, index) => match.classList.toggle("current", index === this.#current));
    this.#counter.textContent = this.input.value && `${Math.min(this.#current + 1, matches.length)}/${matches.length}`;
    return matches.at(this.#current);
  }
}
