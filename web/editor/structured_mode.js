// Regions as cards of items, with the text between them shown as it is.
import { fill, focusKey, h } from "../common/dom.js";
import { countOf } from "../common/format.js";
import { badge, button, emptyState, icon, iconButton } from "../common/widgets.js";
import { findingRow } from "./findings.js";
import { itemLabels, openForm } from "./forms.js";
import { markdownPieces, paint } from "./highlight.js";
import { toPlain } from "./line_ends.js";
import { keyOf, Reorderer } from "./reorder.js";

/** @import {Draft} from "./draft.js" */
/** @import {Piece} from "./highlight.js" */
/** @import {Item, Region, Template} from "../types.js" */

export class StructuredMode {
  element = h("div", { class: "structured" });
  #query = "";
  /** @type {Piece[][]} */
  #lines = [];
  #shown = "";

  /**
   * @param {Draft} draft
   * @param {Template[]} templates
   * @param {(line: number) => void} editRaw
   */
  constructor(draft, templates, editRaw) {
    this.draft = draft;
    this.templates = templates;
    this.editRaw = editRaw;
    this.reorderer = new Reorderer(draft);
  }

  /** @param {string} query */
  show(query) {
    // Drawing again for nothing would end a drag.
    const state = JSON.stringify([query, this.draft.outlined.text, this.draft.findingsOn(1, Infinity)]);
    if (state === this.#shown) return;
    this.#shown = state;
    this.#query = query;
    this.#lines = markdownPieces(toPlain(this.draft.outlined.text));
    fill(this.element, ...this.#cards());
  }

  #cards() {
    const { regions, sound } = this.draft.outline;
    if (!sound) {
      const open = button("Edit as raw text", () => this.editRaw(1));
      return [emptyState("The markers need mending", "The findings below name the line.", open)];
    }
    const subject = { regions: regions.map(({ name }) => name), templates: this.templates };
    const add = button("Add region", () => openForm(this.draft, "addRegion", subject), { "data-key": "add-region" });
    if (!this.draft.outlined.text.trim()) {
      add.className = "primary";
      return [emptyState("Nothing here yet", "Start with a region from a template, or write freely in Raw.", add)];
    }
    let next = 1;
    const cards = regions.flatMap((region) => {
      const before = this.#looseText(next, region.line - 1);
      next = region.end_line + 1;
      return [before, this.#regionCard(region)];
    });
    const gather = button("Move regions to the bottom", () => this.draft.operate({ action: "move-to-bottom" }));
    const keys = h("span", { class: "muted" }, "Drag an item, or move it with Alt+↑ and Alt+↓");
    const footer = h("div", { class: "row" }, add, ...(regions.length > 0 ? [gather, keys] : []));
    return [...cards, this.#looseText(next, this.#lines.length), footer];
  }

  /**
   * @param {number} first
   * @param {number} last
   */
  #source(first, last) {
    const lines = this.#lines.slice(first - 1, last).map((pieces, index) => {
      const findings = this.draft.findingsOn(first + index).map((finding) => findingRow(this.draft, finding));
      return h("div", {}, h("div", { class: "line" }, ...paint(pieces, this.#query)), ...findings);
    });
    return h("div", { class: "source" }, ...lines);
  }

  /**
   * @param {number} first
   * @param {number} last
   */
  #looseText(first, last) {
    const isBlank = (/** @type {number} */ line) => this.#lines[line - 1]?.every(({ text }) => !text.trim()) ?? true;
    while (first <= last && isBlank(first)) first++;
    while (first <= last && isBlank(last)) last--;
    if (first > last) return null;
    const edit = iconButton("edit", `Edit from line ${first} as raw text`, () => this.editRaw(first));
    return h("section", { class: "loose" }, this.#source(first, last), edit);
  }

  /** @param {Region} region */
  #regionCard(region) {
    const { draft } = this;
    const { name, items } = region;
    const header = h(
      "header",
      {},
      h("h3", {}, ...paint([{ text: name, style: "" }], this.#query)),
      h("span", { class: "muted grow" }, countOf(items.length, "item")),
      iconButton("edit", "Rename region", () => openForm(draft, "renameRegion", { region: name })),
      iconButton("remove", "Delete region", () => draft.operate({ action: "delete", region: name })),
    );
    const footer = h(
      "footer",
      {},
      button("Add item", () => openForm(draft, "editItem", { region: name }), {
        class: "quiet",
        "data-key": `add:${name}`,
      }),
      button("Import references", () => openForm(draft, "importReferences", { region: name }), { class: "quiet" }),
    );
    this.reorderer.makeTarget(footer, { region: name, index: items.length });
    return h(
      "section",
      { class: "region", "aria-label": `Region ${name}` },
      header,
      ...draft.findingsOn(region.line).map((finding) => findingRow(draft, finding)),
      h("ol", {}, ...items.map((item, index) => this.#itemRow(region, item, index))),
      footer,
    );
  }

  /**
   * @param {Region} region
   * @param {Item} item
   * @param {number} index
   */
  #itemRow(region, item, index) {
    const place = { region: region.name, index };
    const edit = () => openForm(this.draft, "editItem", { region: region.name, item });
    const remove = async () => {
      await this.draft.operate({ action: "delete-item", region: region.name, item: item.address });
      const last = region.items.length - 2;
      focusKey(this.element, last < 0 ? `add:${region.name}` : keyOf({ ...place, index: Math.min(index, last) }));
    };
    const row = h(
      "li",
      { class: "item", tabindex: 0, "data-key": keyOf(place), ondblclick: edit },
      icon("grip"),
      this.#source(item.line, item.end_line),
      item.path && badge(itemLabels[item.type], item.type === "direct-ref" ? "accent" : ""),
      h(
        "span",
        { class: "actions" },
        iconButton("edit", "Edit item", edit),
        iconButton("remove", "Delete item", remove),
      ),
    );
    row.addEventListener("keydown", (event) => {
      if (event.target !== row) return;
      if (event.key === "ArrowUp" || event.key === "ArrowDown")
        this.#step(row, event.key === "ArrowUp" ? -1 : 1, event.altKey);
      else if (event.key === "Enter") edit();
      else if (event.key === "Delete" && !event.repeat) remove();
      else return;
      event.preventDefault();
    });
    this.reorderer.makeDraggable(row, place);
    return row;
  }

  /**
   * @param {HTMLLIElement} row
   * @param {-1 | 1} step
   * @param {boolean} takesItemAlong
   */
  #step(row, step, takesItemAlong) {
    const rows = [...this.element.querySelectorAll("li")];
    if (takesItemAlong) this.reorderer.nudge(step);
    else rows[rows.indexOf(row) + step]?.focus();
  }
}
