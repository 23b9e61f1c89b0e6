// The dialogs that add and change regions and items.
import { lineField, openDialog, selectField, textField } from "../common/dialog.js";
import { fill, h } from "../common/dom.js";

/** @import {Child} from "../common/dom.js" */
/** @import {Draft, Operation} from "./draft.js" */
/** @import {Item, Region, Template} from "../types.js" */

/** @type {Record<string, string>} */
export const itemLabels = {
  text: "Text",
  heading: "Heading",
  "direct-ref": "Always loaded",
  "indirect-ref": "Read if needed",
  "code-block": "Code",
};

/**
 * A form's edit is made on the text that it was opened over. If that changed on disk meanwhile, a merge is offered.
 * @param {Draft} draft
 * @param {string} title
 * @param {Child[]} content
 * @param {string} label
 * @param {(values: Record<string, string>) => Operation} operationFor
 */
function openForm(draft, title, content, label, operationFor) {
  const seen = draft.outlined;
  openDialog(title, content, [{ label, run: (values) => draft.operate(operationFor(values), seen) }]);
}

/**
 * @param {string} type
 * @param {Record<string, string>} values
 */
function fieldsFor(type, { content, description, language, level }) {
  const main = { name: "content", required: true, autofocus: true };
  const path = lineField("Path", { ...main, value: content, placeholder: "docs/api.md" });
  const levels = ["1", "2", "3", "4", "5", "6"].map((depth) => [depth, "#".repeat(Number(depth))]);
  switch (type) {
    case "heading":
      return [
        lineField("Heading", { ...main, value: content }),
        selectField("Level", { name: "level" }, levels, level),
      ];
    case "direct-ref":
      return [path];
    case "indirect-ref":
      return [path, textField("When to read it, one reason a line", { name: "description" }, description)];
    case "code-block":
      return [textField("Code", main, content), lineField("Language", { name: "language", value: language })];
    default:
      return [textField("Text", main, content)];
  }
}

/**
 * @param {Draft} draft
 * @param {Region} region
 * @param {Item} [item] a new one if none is given
 */
export function editItem(draft, region, item) {
  const { type = "text", path, content = "", description = "", language = "", level = 2 } = item ?? {};
  /** @type {Record<string, string>} also of the kinds that are not shown, for when one is chosen again */
  const typed = { content: path ?? content, description, language, level: String(level) };
  const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => (typed[target.name] = target.value);
  const fields = h("div", { class: "stack", oninput }, ...fieldsFor(type, typed));
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) =>
    fill(fields, ...fieldsFor(target.value, typed));
  const kind = selectField("Kind", { name: "type", onchange }, Object.entries(itemLabels), item?.type);
  openForm(draft, item ? "Edit item" : `Add to ${region.name}`, [kind, fields], item ? "Apply" : "Add", (values) => ({
    action: item ? "update-item" : "add-item",
    region: region.name,
    item: item?.address,
    fields: { ...values, level: Number(values.level ?? 2) },
  }));
}

/**
 * @param {Draft} draft
 * @param {Template[]} templates
 */
export function addRegion(draft, templates) {
  const sample = h("pre", { class: "sample" });
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) => {
    sample.textContent = templates.find(({ name }) => name === target.value)?.text ?? "";
  };
  const places = [
    ["end:", "At the end"],
    ["start:", "At the start"],
    ...draft.outline.regions.map(({ name }) => [`end:${name}`, `After ${name}`]),
  ];
  const content = [
    lineField("Name", { name: "region", required: true, placeholder: "conventions" }),
    selectField("Place", { name: "place" }, places),
    selectField("Template", { name: "template", onchange }, [
      ["", "None"],
      ...templates.map(({ name }) => [name, name]),
    ]),
    sample,
  ];
  openForm(draft, "Add a region", content, "Add", ({ region, place, template }) => {
    const [at, ...after] = place.split(":");
    return { action: "add", region: region.trim(), template, at, after: after.join(":") };
  });
}

/**
 * @param {Draft} draft
 * @param {Region} region
 */
export function renameRegion(draft, region) {
  const content = [lineField("Name", { name: "name", required: true, value: region.name })];
  openForm(draft, "Rename region", content, "Rename", ({ name }) => ({
    action: "rename",
    region: region.name,
    name: name.trim(),
  }));
}

/**
 * @param {Draft} draft
 * @param {Region} region
 */
export function importReferences(draft, region) {
  const kinds = ["indirect-ref", "direct-ref"].map((type) => [type, itemLabels[type]]);
  const content = [
    lineField("Folder or file in the project", { name: "from", required: true, placeholder: "docs" }),
    selectField("Kind", { name: "type" }, kinds),
  ];
  openForm(draft, "Import references", content, "Import", (values) => ({
    action: "import-refs",
    region: region.name,
    ...values,
  }));
}
