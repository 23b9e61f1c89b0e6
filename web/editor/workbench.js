// The toolbar, the chosen mode, the preview and the findings of one draft.
import { fill, h } from "../common/dom.js";
import { badge, button, choices, iconButton } from "../common/widgets.js";
import { findingList } from "./findings.js";
import { previewOf } from "./preview.js";
import { reviewAndSave, save } from "./saving.js";
import { Search } from "./search.js";
import { StructuredMode } from "./structured_mode.js";
import { jsonMode, rawMode } from "./text_modes.js";

/** @import {Draft} from "./draft.js" */
/** @import {Mode} from "./text_modes.js" */
/** @import {Template} from "../types.js" */

const autoSaveDelay = 1200;

export class Workbench {
  /** Called after each save. */
  onSaved = () => {};
  #pane = h("div", { class: "pane" });
  #preview = h("article", { class: "preview", "aria-label": "Preview", tabindex: 0 });
  #findings = h("section", { class: "findings", "aria-label": "Findings" });
  #modeChoices = h("div");
  #state = h("span", { class: "grow" });
  #search = new Search(this.#pane, () => this.#draw());
  #undo = iconButton("undo", "Undo", () => this.draft.undo());
  #redo = iconButton("redo", "Redo", () => this.draft.redo());
  #save = button("Save…", () => this.#askToSave(), { class: "primary" });
  #autoSave = h("input", { type: "checkbox", onchange: () => this.#planAutoSave() });
  #autoSaveTimer = 0;
  /** @type {Record<string, Mode>} */
  #modes;
  #mode = "";

  /**
   * @param {Draft} draft already loaded
   * @param {string} name
   * @param {Template[]} templates
   */
  constructor(draft, name, templates) {
    this.draft = draft;
    this.name = name;
    this.#modes = {
      Structured: new StructuredMode(draft, templates, (line) => this.#goTo(line)),
      JSON: jsonMode(draft),
      Raw: rawMode(draft),
    };
    const previewSwitch = h("input", { type: "checkbox", checked: matchMedia("(min-width: 1100px)").matches });
    previewSwitch.addEventListener("change", () => (this.#preview.hidden = !previewSwitch.checked));
    this.#preview.hidden = !previewSwitch.checked;
    this.element = h(
      "div",
      { class: "workbench" },
      h(
        "header",
        { class: "row" },
        h("h2", {}, name),
        this.#state,
        h("label", {}, this.#autoSave, "Auto-save"),
        this.#save,
      ),
      h(
        "div",
        { class: "row tools" },
        ...[this.#modeChoices, this.#undo, this.#redo, this.#search.element],
        h("label", { class: "push" }, previewSwitch, "Preview"),
      ),
      h("div", { class: "panes" }, this.#pane, this.#preview),
      this.#findings,
    );
    this.#pane.addEventListener("scroll", () => {
      const room = (/** @type {Element} */ box) => box.scrollHeight - box.clientHeight;
      this.#preview.scrollTop = (this.#pane.scrollTop / Math.max(1, room(this.#pane))) * room(this.#preview);
    });
    draft.addEventListener("change", () => {
      this.#draw();
      this.#planAutoSave();
    });
    this.#setMode(draft.outline.regions.length > 0 || !draft.text.trim() ? "Structured" : "Raw");
  }

  /** @param {KeyboardEvent} event */
  handleShortcut(event) {
    if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
    const key = event.key.toLowerCase();
    if (key === "s") this.#askToSave();
    else if (key === "f") this.#search.input.select();
    else if (event.target === this.#search.input) return;
    else if (key === "y" || (key === "z" && event.shiftKey)) this.draft.redo();
    else if (key === "z") this.draft.undo();
    else return;
    event.preventDefault();
  }

  #askToSave() {
    return reviewAndSave(this.draft, this.name, this.onSaved);
  }

  #planAutoSave() {
    clearTimeout(this.#autoSaveTimer);
    if (!this.#autoSave.checked || !this.draft.isDirty || !this.draft.outline.sound) return;
    this.#autoSaveTimer = setTimeout(async () => {
      if (document.querySelector("dialog")) return this.#planAutoSave();
      // After a conflict or an error, the next save is the person's to make.
      this.#autoSave.checked = await save(this.draft, this.draft.text).catch((error) => {
        this.#autoSave.checked = false;
        throw error;
      });
      this.onSaved();
    }, autoSaveDelay);
  }

  /** @param {string} name */
  #setMode(name) {
    this.#mode = name;
    fill(
      this.#modeChoices,
      choices("Mode", Object.keys(this.#modes), name, (chosen) => this.#setMode(chosen)),
    );
    fill(this.#pane, this.#modes[name].element);
    this.#draw();
  }

  /** @param {number} line */
  #goTo(line) {
    this.#setMode("Raw");
    this.#modes.Raw.goTo?.(line);
  }

  #draw() {
    const { draft } = this;
    this.#modes[this.#mode].show(this.#search.input.value);
    this.#search.mark();
    fill(this.#preview, ...draft.outline.preview.map(previewOf));
    fill(this.#findings, ...findingList(draft, (line) => this.#goTo(line)));
    fill(this.#state, draft.isDirty ? badge("Unsaved", "warning") : draft.base === null && badge("New file"));
    this.#undo.disabled = draft.past.length === 0;
    this.#redo.disabled = draft.future.length === 0;
    this.#save.disabled = !draft.isDirty;
  }
}
