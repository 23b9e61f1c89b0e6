// The dialogs that add and change regions and items.
import { keepTyping, lineField, openDialog, resumeForm, selectField, textField } from "../common/dialog.js";
import { fill, h } from "../common/dom.js";

/** @import {Child} from "../common/dom.js" */
/** @import {Draft, Operation} from "./draft.js" */
/** @import {Item, Template} from "../types.js" */

/** @type {Record<string, string>} */
export const itemLabels = {
  text: "Text",
  heading: "Heading",
  "direct-ref": "Always loaded",
  "indirect-ref": "Read if needed",
  "code-block": "Code",
};

/**
 * @typedef {object} Form
 * @property {string} title
 * @property {Child[]} content
 * @property {string} label
 * @property {(values: Record<string, string>) => Operation} operationFor
 */

/** @typedef {{region?: string, regions?: string[], item?: Item, templates?: Template[]}} Subject plain data */

/** @satisfies {Record<string, (subject: Subject, typed: Record<string, string>) => Form>} */
const forms = { editItem, addRegion, renameRegion, importReferences };

/**
 * A form's edit is made on the text that it was opened over. If that changed on disk meanwhile, a merge is offered.
 * @param {Draft} draft
 * @param {keyof typeof forms} name
 * @param {Subject} subject
 * @param {Record<string, string>} typed
 */
export function openForm(draft, name, subject, typed = {}, seen = draft.outlined) {
  const { title, content, label, operationFor } = forms[name](subject, typed);
  const dialog = openDialog(title, content, [{ label, run: (values) => draft.operate(operationFor(values), seen) }]);
  keepTyping(dialog, draft.file, { name, subject, seen }, typed);
}

/** @param {Draft} draft */
export function reopenForm(draft) {
  resumeForm(draft.file, ({ name, subject, seen }, typed) => openForm(draft, name, subject, typed, seen));
}

/** @param {Record<string, string>} values */
function fieldsFor({ type, content, description, language, level }) {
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
 * @param {Subject} subject a new item if it has none
 * @param {Record<string, string>} typed also for the kinds that are not shown, for when one is chosen again
 * @returns {Form}
 */
function editItem({ region, item }, typed) {
  const { type = "text", path, content = "", description = "", language = "", level = 2 } = item ?? {};
  const fieldsNow = () =>
    fieldsFor({ type, content: path ?? content, description, language, level: String(level), ...typed });
  const fields = h("div", { class: "stack" }, ...fieldsNow());
  const onchange = () => fill(fields, ...fieldsNow());
  return {
    title: item ? "Edit item" : `Add to ${region}`,
    content: [selectField("Kind", { name: "type", onchange }, Object.entries(itemLabels), type), fields],
    label: item ? "Apply" : "Add",
    operationFor: (values) => ({
      action: item ? "update-item" : "add-item",
      region,
      item: item?.address,
      fields: { ...values, level: Number(values.level ?? 2) },
    }),
  };
}

/**
 * @param {Subject} subject
 * @param {Record<string, string>} typed
 * @returns {Form}
 */
function addRegion({ regions = [], templates = [] }, typed) {
  const textOfTemplate = () => templates.find(({ name }) => name === typed.template)?.text;
  const sample = h("pre", { class: "sample" }, textOfTemplate());
  const places = [
    ["end:", "At the end"],
    ["start:", "At the start"],
    ...regions.map((name) => [`end:${name}`, `After ${name}`]),
  ];
  const choices = [["", "None"], ...templates.map(({ name }) => [name, name])];
  return {
    title: "Add a region",
    content: [
      lineField("Name", { name: "region", required: true, placeholder: "conventions" }),
      selectField("Place", { name: "place" }, places),
      selectField("Template", { name: "template", onchange: () => fill(sample, textOfTemplate()) }, choices),
      sample,
    ],
    label: "Add",
    operationFor({ region, place, template }) {
      const [at, ...after] = place.split(":");
      return { action: "add", region: region.trim(), template, at, after: after.join(":") };
    },
  };
}

/**
 * @param {Subject} subject
 * @returns {Form}
 */
function renameRegion({ region }) {
  return {
    title: "Rename region",
    content: [lineField("Name", { name: "name", required: true, value: region })],
    label: "Rename",
    operationFor: ({ name }) => ({ action: "rename", region, name: name.trim() }),
  };
}

/**
 * @param {Subject} subject
 * @returns {Form}
 */
function importReferences({ region }) {
  const kinds = ["indirect-ref", "direct-ref"].map((type) => [type, itemLabels[type]]);
  return {
    title: "Import references",
    content: [
      lineField("Folder or file in the project", { name: "from", required: true, placeholder: "docs" }),
      selectField("Kind", { name: "type" }, kinds),
    ],
    label: "Import",
    operationFor: (values) => ({ action: "import-refs", region, ...values }),
  };
}
