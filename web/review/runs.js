import { openDialog } from "../common/dialog.js";
import { h } from "../common/dom.js";
import { momentOf } from "../common/format.js";
import { badge, button, diffView, emptyState, panel, withCode } from "../common/widgets.js";
import { subjectOf } from "./receipt.js";
import { foldedRows, note, row, statusBadge } from "./rows.js";

/** @import {Desk} from "./desk.js" */
/** @import {Run} from "../types.js" */

/**
 * @param {Desk} desk
 * @param {Run} run
 */
function showDiffs(desk, run) {
  openDialog(
    run.title,
    run.files.flatMap(({ file, diff }) => [h("h3", { class: "path" }, desk.brief(file)), diffView(diff)]),
  );
}

/**
 * @param {Desk} desk
 * @param {Run} run
 */
function runSection(desk, run) {
  const name = `run-${run.id}`;
  const header = h(
    "header",
    { class: "row", tabindex: -1, "data-key": name },
    h("span", { class: "grow" }, h("strong", {}, ...withCode(run.title)), " ", note(desk, momentOf(run.time))),
    run.files.length > 0 && button("Diff", () => showDiffs(desk, run), { class: "quiet small" }),
    run.undone_by ? badge("undone") : button("Undo", () => desk.undo(run.id), { class: "quiet small" }),
  );
  const changes = foldedRows(desk, name, run.changes, 4, (change) =>
    row(desk, name, subjectOf(desk, change), statusBadge(change.what), note(desk, change.reason)),
  );
  const rest = run.unpublished > 0 && h("p", {}, note(desk, `${run.unpublished} noticed and not published`));
  return h("section", { class: "run", "aria-label": run.title }, header, changes, rest);
}

/** @param {Desk} desk */
export function nightPanel(desk) {
  const { dreams } = desk.review;
  const runs = foldedRows(desk, "dreams", dreams, 2, (run) => h("li", { class: "whole" }, runSection(desk, run)));
  return dreams.length > 0 && panel("Last night", "The latest dream, and any in the day before it", runs);
}

/** @param {Desk} desk */
export function runsPanel(desk) {
  const { runs, has_older_runs } = desk.review;
  const older = button("Show older changes", () => desk.showOlderRuns(), { class: "quiet", "data-key": "older" });
  return panel(
    "Other changes",
    "Newest first",
    ...runs.map((run) => runSection(desk, run)),
    runs.length === 0 && !has_older_runs && emptyState("None yet", "Each decision is listed here, and can be undone."),
    has_older_runs && h("div", { class: "body" }, older),
  );
}
