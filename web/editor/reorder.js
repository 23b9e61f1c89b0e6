// Moving items, by dragging or with keys.
import { focusKey } from "../common/dom.js";

/** @import {Draft} from "./draft.js" */
/** @typedef {{region: string, index: number}} Place */

/** @param {Place} place */
export function keyOf({ region, index }) {
  return `${index}:${region}`;
}

export class Reorderer {
  /** @type {?Place} */
  #dragged = null;

  /** @param {Draft} draft */
  constructor(draft) {
    this.draft = draft;
  }

  /**
   * Moves the focused item up or down by one, and into the next region from the edge of its own.
   * @param {-1 | 1} step
   */
  nudge(step) {
    return this.draft.inTurn(async () => {
      await this.draft.settle();
      const { regions } = this.draft.outline;
      const key = document.activeElement?.closest(".item")?.getAttribute("data-key") ?? "";
      const from = { index: parseInt(key), region: key.slice(key.indexOf(":") + 1) };
      const at = regions.findIndex(({ name }) => name === from.region);
      if (at < 0) return;
      const neighbour = regions[at + step];
      if (regions[at].items[from.index + step]) await this.#move(from, { ...from, index: from.index + step });
      else if (neighbour)
        await this.#move(from, { region: neighbour.name, index: step > 0 ? 0 : neighbour.items.length });
    });
  }

  /**
   * @param {HTMLElement} row
   * @param {Place} place
   */
  makeDraggable(row, place) {
    row.draggable = true;
    row.addEventListener("dragstart", (event) => {
      event.dataTransfer?.setData("application/x-cm-item", keyOf(place));
      this.#dragged = place;
    });
    row.addEventListener("dragend", () => (this.#dragged = null));
    this.makeTarget(row, place, true);
  }

  /**
   * @param {HTMLElement} element
   * @param {Place} place what is dropped goes before it
   * @param {boolean} hasTwoHalves or after it, if dropped on its lower half
   */
  makeTarget(element, place, hasTwoHalves = false) {
    const isBelow = (/** @type {DragEvent} */ event) => {
      const { top, height } = element.getBoundingClientRect();
      return hasTwoHalves && event.clientY > top + height / 2;
    };
    element.addEventListener("dragover", (event) => {
      if (!this.#dragged) return;
      event.preventDefault();
      element.dataset.drop = isBelow(event) ? "below" : "above";
    });
    element.addEventListener("dragleave", () => delete element.dataset.drop);
    element.addEventListener("drop", (event) => {
      event.preventDefault();
      delete element.dataset.drop;
      const from = this.#dragged;
      if (!from) return;
      const gap = place.index + (isBelow(event) ? 1 : 0);
      const index = from.region === place.region && from.index < gap ? gap - 1 : gap;
      this.draft.inTurn(() => this.#move(from, { region: place.region, index }));
    });
  }

  /**
   * @param {Place} from
   * @param {Place} to
   */
  async #move(from, to) {
    const item = this.draft.outline.regions.find(({ name }) => name === from.region)?.items[from.index].address;
    await this.draft.apply({ action: "move-item", region: from.region, item, into: to.region, position: to.index + 1 });
    focusKey(document.body, keyOf(to));
  }
}
