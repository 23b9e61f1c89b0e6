// What `cm context` says that an agent loads, each file under the one that imports it.
import { h } from "./dom.js";
import { countOf } from "./format.js";
import { linkTo } from "./route.js";
import { badge, emptyState } from "./widgets.js";

/** @import {AgentContext, ContextRow, LoadedFile} from "../types.js" */

/** @param {AgentContext} agent */
export function tokensAtStart(agent) {
  return agent.files.reduce((sum, { loaded, tokens }) => sum + (loaded ? tokens : 0), 0);
}

/**
 * @param {AgentContext} agent
 * @param {LoadedFile[]} files as the editor knows them
 */
export function loadTree(agent, files) {
  const rows = agent.files;
  if (rows.length === 0) return [emptyState("No instruction files", "Write one in the editor, or run `cm dream`.")];
  const largest = Math.max(1, ...rows.map(({ tokens }) => tokens));
  const known = (/** @type {ContextRow} */ row) => files.find(({ path }) => path === row.file);
  /** @param {ContextRow} row */
  const importerOf = (row) =>
    rows.find(({ file, loaded }) => file === known(row)?.imported_by && loaded === row.loaded);

  /**
   * @param {ContextRow} row
   * @returns {HTMLElement}
   */
  function branch(row) {
    const { name = row.file, editable = false, findings = 0 } = known(row) ?? {};
    const imports = rows.filter((other) => importerOf(other) === row);
    const line = h(
      "div",
      { class: row.loaded ? "load" : "load unloaded" },
      h(
        "span",
        { class: "row" },
        editable ? h("a", { href: linkTo({ view: "editor", file: row.file }) }, name) : name,
        h("small", { class: "muted" }, !row.loaded && "not loaded: ", row.why),
        findings > 0 && badge(countOf(findings, "finding"), "warning"),
      ),
      h("span", { class: "meter", "--share": row.tokens / largest }),
      h("span", { class: "number" }, row.tokens.toLocaleString("en")),
    );
    return h("li", {}, line, imports.length > 0 && h("ul", {}, ...imports.map(branch)));
  }

  return [
    h("p", {}, h("strong", { class: "figure" }, tokensAtStart(agent).toLocaleString("en")), " tokens at the start"),
    h("ul", { class: "tree" }, ...rows.filter((row) => !importerOf(row)).map(branch)),
  ];
}
