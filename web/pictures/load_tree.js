// The files that an agent loads, each under the one that imports it.
import { fill, h } from "../common/dom.js";
import { countOf } from "../common/format.js";
import { linkTo } from "../common/route.js";
import { badge, choices, emptyState, panel } from "../common/widgets.js";

/** @import {LoadedFile} from "../types.js" */

/** @type {Record<string, string>} */
const reasons = {
  managed: "your organisation's",
  user: "yours, in every project",
  parent: "from a folder above",
  project: "the project's",
  local: "yours, in this project",
  rule: "a rule",
  child: "a subfolder's",
  import: "imported",
  auto_memory: "the agent's own notes",
};

/**
 * @param {LoadedFile} file
 * @param {LoadedFile[]} files
 * @returns {HTMLElement}
 */
function branch(file, files) {
  const largest = Math.max(1, ...files.map(({ tokens }) => tokens));
  const imports = files.filter(({ imported_by }) => imported_by === file.path);
  const row = h(
    "div",
    { class: file.on_demand ? "load on-demand" : "load" },
    h(
      "span",
      { class: "row" },
      file.editable ? h("a", { href: linkTo({ view: "editor", file: file.path }) }, file.name) : file.name,
      h("small", { class: "muted" }, reasons[file.reason], file.on_demand && ", on demand"),
      file.findings > 0 && badge(countOf(file.findings, "finding"), "warning"),
    ),
    h("span", { class: "meter", "--share": file.tokens / largest }),
    h("span", { class: "number" }, file.tokens.toLocaleString("en")),
  );
  return h("li", {}, row, imports.length > 0 && h("ul", {}, ...imports.map((other) => branch(other, files))));
}

/** @param {LoadedFile[]} files */
export function loadPanel(files) {
  const names = [...new Set(files.flatMap((file) => file.agents))].sort();
  const body = h("div", { class: "body stack" });

  /** @param {string} name */
  function draw(name) {
    const loaded = files.filter((file) => file.agents.includes(name));
    const roots = loaded.filter((file) => !loaded.some(({ path }) => path === file.imported_by));
    const atStart = loaded.reduce((sum, file) => sum + (file.on_demand ? 0 : file.tokens), 0);
    fill(
      body,
      h(
        "div",
        { class: "row" },
        h(
          "p",
          { class: "grow" },
          h("strong", { class: "figure" }, atStart.toLocaleString("en")),
          " tokens at the start",
        ),
        names.length > 1 && choices("Agent", names, name, draw),
      ),
      h("ul", { class: "tree" }, ...roots.map((file) => branch(file, loaded))),
    );
  }

  if (names.length > 0) draw(names[0]);
  else fill(body, emptyState("No instruction files", "Write one in the editor, or run `cm dream`."));
  return panel("What the agent loads", "Estimated tokens of each file", body);
}
