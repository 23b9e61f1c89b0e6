// The dialogs that add and change regions and items.
import { lineField, openDialog, selectField, textField } from "../common/dialog.js";
import { fill, h } from "../common/dom.js";

/** @import {Draft} from "./draft.js" */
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
 * @param {string} type
 * @param {Partial<Item>} item
 */
function fieldsFor(type, item) {
  const main = { name: "content", required: true, autofocus: true };
  const path = lineField("Path", { ...main, value: item.path, placeholder: "docs/api.md" });
  const levels = ["1", "2", "3", "4", "5", "6"].map((level) => [level, "#".repeat(Number(level))]);
  switch (type) {
    case "heading":
      return [
        lineField("Heading", { ...main, value: item.content }),
        selectField("Level", { name: "level" }, levels, String(item.level ?? 2)),
      ];
    case "direct-ref":
      return [path];
    case "indirect-ref":
      return [path, textField("When to read it, one reason a line", { name: "description" }, item.description)];
    case "code-block":
      return [textField("Code", main, item.content), lineField("Language", { name: "language", value: item.language })];
    default:
      return [textField("Text", main, item.content)];
  }
}

/**
 * @param {Draft} draft
 * @param {Region} region
 * @param {Item} [item] a new one if none is given
 */
export function editItem(draft, region, item) {
  const fields = h("div", { class: "stack" }, ...fieldsFor(item?.type ?? "text", item ?? {}));
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) => {
    const content = fields.querySelector("input, textarea");
    const typed = content && "value" in content ? String(content.value) : "";
    fill(fields, ...fieldsFor(target.value, { content: typed, path: typed }));
  };
  const kind = selectField("Kind", { name: "type", onchange }, Object.entries(itemLabels), item?.type);
  /** @param {Record<string, string>} values */
  const run = (values) =>
    draft.operate({
      action: item ? "update-item" : "add-item",
      region: region.name,
      item: item?.address,
      fields: { ...values, level: Number(values.level ?? 2) },
    });
  openDialog(item ? "Edit item" : `Add to ${region.name}`, [kind, fields], [{ label: item ? "Apply" : "Add", run }]);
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
  /** @param {Record<string, string>} values */
  const run = ({ region, place, template }) => {
    const [at, ...after] = place.split(":");
    return draft.operate({ action: "add", region: region.trim(), template, at, after: after.join(":") });
  };
  openDialog("Add a region", content, [{ label: "Add", run }]);
}

/**
 * @param {Draft} draft
 * @param {Region} region
 */
export function renameRegion(draft, region) {
  openDialog(
    "Rename region",
    [lineField("Name", { name: "name", required: true, value: region.name })],
    [
      {
        label: "Rename",
        run: ({ name }) => draft.operate({ action: "rename", region: region.name, name: name.trim() }),
      },
    ],
  );
}

/**
 * @param {Draft} draft
 * @param {Region} region
 */
export function importReferences(draft, region) {
  const kinds = ["indirect-ref", "direct-ref"].map((type) => [type, itemLabels[type]]);
  openDialog(
    "Import references",
    [
      lineField("Folder or file in the project", { name: "from", required: true, placeholder: "docs" }),
      selectField("Kind", { name: "type" }, kinds),
    ],
    [{ label: "Import", run: (values) => draft.operate({ action: "import-refs", region: region.name, ...values }) }],
  );
}
