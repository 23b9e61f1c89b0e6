// The toolbar, the chosen mode, the preview and the findings of one draft.
import { fill, h } from "../common/dom.js";
import { badge, button, choices, iconButton } from "../common/widgets.js";
import { findingList } from "./findings.js";
import { drawNotices } from "./notices.js";
import { drawPreview } from "./preview.js";
import { autoSaveSwitch, reviewAndSave } from "./saving.js";
import { Search } from "./search.js";
import { StructuredMode } from "./structured_mode.js";
import { jsonMode, rawMode } from "./text_modes.js";

/** @import {Draft} from "./draft.js" */
/** @import {Mode} from "./text_modes.js" */
/** @import {Finding, Outline, Template} from "../types.js" */

export class Workbench {
  /** Called after each save. */
  onSaved = () => {};
  /** Called when the draft becomes unsaved, or stops being so. */
  onDirtyChange = () => {};
  #notices = h("div", { class: "notices" });
  #pane = h("div", { class: "pane" });
  #preview = h("article", { class: "preview", "aria-label": "Preview", tabindex: 0 });
  #findings = h("section", { class: "findings", "aria-label": "Findings" });
  #modeChoices = h("div");
  #state = h("span", { class: "grow" });
  #search = new Search(this.#pane, () => this.#draw());
  #undo = iconButton("undo", "Undo", () => this.draft.undo());
  #redo = iconButton("redo", "Redo", () => this.draft.redo());
  #save = button("Save…", () => this.#askToSave(), { class: "primary" });
  /** @type {{outline?: Outline, findings?: ?Finding[], isDirty?: boolean}} as last drawn */
  #drawn = {};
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
    const panes = h("div", { class: "panes" }, this.#pane, this.#preview);
    const body = h("div", { class: "body" }, panes, this.#notices, this.#findings);
    this.element = h(
      "div",
      { class: "workbench" },
      h(
        "header",
        { class: "row" },
        h("h2", {}, name),
        this.#state,
        autoSaveSwitch(draft, () => this.onSaved()),
        this.#save,
      ),
      h(
        "div",
        { class: "row tools" },
        ...[this.#modeChoices, this.#undo, this.#redo, this.#search.element],
        h("label", { class: "push" }, previewSwitch, "Preview"),
      ),
      body,
    );
    this.#pane.addEventListener("scroll", () => {
      const room = (/** @type {Element} */ box) => box.scrollHeight - box.clientHeight;
      this.#preview.scrollTop = (this.#pane.scrollTop / Math.max(1, room(this.#pane))) * room(this.#preview);
    });
    draft.addEventListener("change", () => this.#draw());
    if (draft.history.waitingJson) this.#setMode("JSON");
    else this.#setMode(draft.outline.regions.length > 0 || !draft.text.trim() ? "Structured" : "Raw");
  }

  /** @param {KeyboardEvent} event */
  handleShortcut(event) {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.isComposing) return;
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

  /** @param {string} name */
  #setMode(name) {
    this.#mode = name;
    fill(
      this.#modeChoices,
      choices("Mode", Object.keys(this.#modes), name, (chosen) => this.#setMode(chosen)),
    );
    fill(this.#pane, this.#modes[name].element);
    this.draft.noteNewMode();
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
    drawNotices(this.#notices, draft, this.#mode === "JSON" ? undefined : () => this.#setMode("JSON"));
    const { outline, findings } = draft;
    const { isDirty, disk, past, future } = draft.history;
    const drawn = this.#drawn;
    this.#drawn = { outline, findings, isDirty };
    if (outline !== drawn.outline) drawPreview(this.#preview, outline.preview);
    if (outline !== drawn.outline || findings !== drawn.findings)
      fill(this.#findings, ...findingList(draft, (line) => this.#goTo(line)));
    if (isDirty !== drawn.isDirty) this.onDirtyChange();
    fill(this.#state, isDirty ? badge("Unsaved", "warning") : disk === null && badge("New file"));
    this.#undo.disabled = past.length === 0;
    this.#redo.disabled = future.length === 0;
    this.#save.disabled = !isDirty;
  }
}
