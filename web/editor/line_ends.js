// A text area knows only LF. These keep a file's BOM and each untouched line end through an edit made in one.
import { commonEnds } from "./patch.js";

/** @param {string} text */
export function toPlain(text) {
  return text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
}

/**
 * The file's text once its plain form has become `edited`. New lines end as its first line does.
 * @param {string} text
 * @param {string} edited
 */
export function withEdit(text, edited) {
  const bom = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  const units = text.slice(bom.length).match(/\r\n|[^]/g) ?? [];
  const { head, tail } = commonEnds(toPlain(text), edited);
  const middle = edited.slice(head, edited.length - tail).replaceAll("\n", text.match(/\r?\n/)?.[0] ?? "\n");
  return bom + units.slice(0, head).join("") + middle + units.slice(units.length - tail).join("");
}
