import { openDialog } from "../common/dialog.js";
import { h } from "../common/dom.js";
import { momentOf } from "../common/format.js";
import { badge, button, diffView, emptyState } from "../common/widgets.js";
import { memoryRow, shortList, statusBadge } from "./memory_lists.js";

/** @import {Desk} from "./view.js" */
/** @import {Run} from "../types.js" */

/**
 * @param {Desk} desk
 * @param {Run} run
 */
function showDiffs(desk, run) {
  openDialog(
    `What ${run.command} wrote`,
    run.files.flatMap(({ file, diff }) => [h("h3", { class: "path" }, desk.brief(file)), diffView(diff)]),
  );
}

/**
 * @param {Desk} desk
 * @param {Run} run
 */
function runSection(desk, run) {
  const undo = () => desk.change("undo", { run: run.id }, `Undid ${run.command}`);
  const header = h(
    "header",
    { class: "row" },
    h("strong", {}, run.command),
    h("span", { class: "muted grow" }, momentOf(run.time)),
    run.files.length > 0 && button("Diff", () => showDiffs(desk, run), { class: "quiet small" }),
    run.undone_by ? badge("undone") : button("Undo", undo, { class: "quiet small", "data-key": "undo" }),
  );
  const changes = shortList(run.changes, 8, (change) => memoryRow(desk, change, null, statusBadge(change.what)));
  return h("section", { class: "run", "aria-label": `Run ${run.command}` }, header, changes);
}

/**
 * @param {Desk} desk
 * @param {Run[]} runs
 */
export function runList(desk, runs) {
  if (runs.length === 0)
    return emptyState("No changes yet", "Each run of `cm dream` is listed here, and can be undone.");
  return h("div", {}, ...runs.map((run) => runSection(desk, run)));
}
