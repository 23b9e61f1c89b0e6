import { call } from "../common/api.js";
import { conversationView } from "../common/conversation.js";
import { openDialog } from "../common/dialog.js";
import { h } from "../common/dom.js";
import { dateOf } from "../common/format.js";
import { badge, button } from "../common/widgets.js";

/** @import {Entry} from "../types.js" */

/**
 * @param {string} project
 * @param {Entry} entry
 */
export async function showSource(project, entry) {
  const turns = await call("source", { project, source: entry.source });
  openDialog(entry.title, [
    h("p", { class: "muted path" }, `${dateOf(entry.time)} · ${entry.source}`),
    conversationView(turns),
  ]);
}

/**
 * The most important first.
 * @param {string} project
 * @param {Entry[]} entries
 */
export function sourceList(project, entries) {
  const rows = entries
    .toSorted((a, b) => b.importance - a.importance)
    .map((entry) => {
      const words = h("span", {}, entry.title, h("small", { class: "muted" }, dateOf(entry.time)));
      const open = button(words, () => showSource(project, entry), { class: "plain grow" });
      return h("li", {}, open, badge(`importance ${entry.importance}`));
    });
  return h("ul", { class: "rows", "aria-label": "Sources" }, ...rows);
}
