import { showConversation } from "../common/conversation.js";
import { h } from "../common/dom.js";
import { dateOf } from "../common/format.js";
import { badge, button } from "../common/widgets.js";

/** @import {Entry} from "../types.js" */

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
      const open = button(words, () => showConversation(project, entry), { class: "plain grow" });
      return h("li", {}, open, badge(`importance ${entry.importance}`));
    });
  return h("ul", { class: "rows", "aria-label": "Sources" }, ...rows);
}
