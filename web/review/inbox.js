import { h } from "../common/dom.js";
import { countOf } from "../common/format.js";
import { emptyState, panel } from "../common/widgets.js";
import { verdictButtons } from "./decisions.js";
import { ignoredRow } from "./ignored.js";
import { subjectOf, whyView } from "./receipt.js";
import { actions, latestQuote, note, row, workRows } from "./rows.js";

/** @import {Desk} from "./desk.js" */
/** @import {Worklist} from "./worklist.js" */
/** @import {Memory} from "../types.js" */

/**
 * @param {Desk} desk
 * @param {string} name
 * @param {Worklist<Memory>} list
 */
function questions(desk, name, list) {
  return workRows(desk, name, list, (memory) => {
    if (memory.kind === "ignored") return ignoredRow(desk, memory);
    const { conflicts, alike, conversations } = memory;
    const remarks = [conflicts.length === 0 && memory.reason, alike.length > 0 && countOf(alike.length + 1, "wording")];
    return row(
      desk,
      name,
      subjectOf(desk, memory),
      conversations > 1 && h("small", { class: "muted count" }, countOf(conversations, "conversation")),
      latestQuote(memory.evidence, memory.value),
      ...(conflicts.length > 0 ? whyView(desk, memory) : []),
      actions(desk, list, memory.id, [...verdictButtons(desk, memory), note(desk, remarks.filter(Boolean).join("; "))]),
    );
  });
}

/** @param {Desk} desk */
export function inboxPanel(desk) {
  const { inbox } = desk;
  if (inbox.shown.length === 0) return panel("Inbox", "", emptyState("All caught up", "Nothing waits for you."));
  const left = inbox.open.length > 0 ? `${inbox.open.length} to decide` : "All caught up";
  const dormant = inbox.hidden.length > 0 ? `; ${inbox.hidden.length} more lie dormant` : "";
  return panel("Inbox", left + dormant, questions(desk, "inbox", inbox));
}

/** @param {Desk} desk */
export function blockedPanel(desk) {
  const { blocked } = desk;
  if (blocked.shown.length === 0) return emptyState("Nothing was blocked", "What adds nothing is listed here.");
  return panel("Blocked", "Each repeats a loaded line or another memory", questions(desk, "blocked", blocked));
}
