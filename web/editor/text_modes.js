// The raw and JSON modes.
import { CodeArea } from "./code_area.js";
import { jsonPieces, markdownPieces } from "./highlight.js";
import { toPlain, withEdit } from "./line_ends.js";

/** @import {Draft} from "./draft.js" */
/** @typedef {{element: HTMLElement, show: (query: string) => void, goTo?: (line: number) => void}} Mode */

/**
 * @param {Draft} draft
 * @returns {Mode}
 */
export function rawMode(draft) {
  const area = new CodeArea(draft, "File text", markdownPieces, (edited) =>
    draft.typeText(withEdit(draft.text, edited)),
  );
  const flagged = () => draft.findingsOn(1, Infinity).map(({ line }) => line);
  return {
    element: area.element,
    show: (query) => area.show(toPlain(draft.text), query, flagged()),
    goTo: (line) => area.goTo(line),
  };
}

/**
 * @param {Draft} draft
 * @returns {Mode}
 */
export function jsonMode(draft) {
  const area = new CodeArea(draft, "Regions as JSON", jsonPieces, (typed) => draft.typeJson(typed));
  return {
    element: area.element,
    show(query) {
      // Regions cannot be read from a text whose markers do not pair up.
      area.input.readOnly = !draft.outline.sound && !draft.history.now.json;
      area.show(
        area.input.readOnly ? "The markers need mending in Raw. The findings name the line." : draft.json.typed,
        query,
      );
    },
  };
}
