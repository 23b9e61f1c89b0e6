// The raw and JSON modes.
import { h } from "../common/dom.js";
import { messageOf } from "../common/format.js";
import { CodeArea } from "./code_area.js";
import { jsonPieces, markdownPieces } from "./highlight.js";
import { toPlain, withEdit } from "./line_ends.js";

/** @import {Draft} from "./draft.js" */
/** @typedef {{element: HTMLElement, show: (query: string) => void, goTo?: (line: number) => void}} Mode */

const applyDelay = 300;

/**
 * @param {Draft} draft
 * @returns {Mode}
 */
export function rawMode(draft) {
  const area = new CodeArea("File text", markdownPieces, (edited) => draft.type(withEdit(draft.text, edited)));
  return {
    element: area.element,
    show: (query) => area.show(toPlain(draft.text), query, (line) => draft.findingsOn(line)),
    goTo: (line) => area.goTo(line),
  };
}

/**
 * What is typed goes into the file as soon as it is valid, and stays as typed until the file changes some other way.
 * @param {Draft} draft
 * @returns {Mode}
 */
export function jsonMode(draft) {
  const problem = h("p", { class: "problem", role: "alert" });
  /** @type {?string} */
  let describedText = null;
  let lastQuery = "";
  let timer = 0;

  async function apply() {
    try {
      const data = JSON.parse(area.input.value);
      const { text } = await draft.ask("operate", { operation: { action: "import", data, exact: true } });
      describedText = text;
      await draft.replace(text);
      problem.textContent = "";
    } catch (error) {
      problem.textContent = `Not applied: ${messageOf(error)}`;
    }
  }

  const area = new CodeArea("Regions as JSON", jsonPieces, (typed) => {
    area.show(typed, lastQuery);
    clearTimeout(timer);
    timer = setTimeout(() => draft.inTurn(apply), applyDelay);
  });

  return {
    element: h("div", { class: "json-mode" }, problem, area.element),
    show(query) {
      lastQuery = query;
      const isStale = describedText !== draft.text && draft.outlinedText === draft.text;
      if (isStale) {
        describedText = draft.text;
        problem.textContent = "";
      }
      area.show(isStale ? JSON.stringify(draft.outline.exported, null, 2) : area.input.value, query);
    },
  };
}
