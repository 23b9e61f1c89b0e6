import { fill, h } from "../common/dom.js";
import { countOf } from "../common/format.js";
import { emptyState, panel } from "../common/widgets.js";
import { subjectOf } from "./receipt.js";
import { foldedRows, note, row, statusBadge } from "./rows.js";

/** @import {Desk} from "./desk.js" */

/**
 * Gives the function that draws the panel. The filter outlives each drawing.
 * @param {Desk} desk
 */
export function memoriesPanel(desk) {
  const filter = h("input", { type: "search", placeholder: "Filter", "aria-label": "Filter memories", oninput: sift });
  const rows = h("div");
  const count = h("small", { class: "muted" });
  const whole = panel("Memories", "", h("div", { class: "body" }, filter, count), rows);
  /** @type {Set<string>} a decision does not take a row from under the filter */
  const matched = new Set();

  function sift() {
    matched.clear();
    draw();
  }

  function draw() {
    const query = filter.value.toLowerCase();
    const all = desk.memories.shown;
    for (const { id, key, value, category, scope, status } of all) {
      if ([key, value, category, scope, status].join(" ").toLowerCase().includes(query)) matched.add(id);
    }
    const matching = all.filter(({ id }) => matched.has(id));
    const list = foldedRows(desk, "memories", matching, 50, (memory) =>
      row(
        desk,
        "memories",
        subjectOf(desk, memory),
        statusBadge(desk.memories.find(memory.id)?.status ?? (desk.inbox.find(memory.id) ? "pending" : "gone")),
        note(desk, `${memory.category} · ${memory.scope}`),
      ),
    );
    count.textContent = (query ? `${matching.length} of ` : "") + countOf(all.length, "memory");
    fill(rows, matching.length > 0 ? list : emptyState("No memories", "None matches."));
    return whole;
  }
  return draw;
}
