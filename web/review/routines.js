// What a person keeps asking for, to save as a skill or to dismiss.
import { openDialog } from "../common/dialog.js";
import { h } from "../common/dom.js";
import { countOf } from "../common/format.js";
import { panel, withCode } from "../common/widgets.js";
import { evidencePart } from "./receipt.js";
import { actions, keyButton, note, row, workRows } from "./rows.js";

/** @import {Desk} from "./desk.js" */
/** @import {Routine} from "../types.js" */

/**
 * @param {Desk} desk
 * @param {Routine} routine
 */
function routineRow(desk, { id, name, text, conversations, evidence, turns, skill }) {
  /** @type {(fields: object, words: string) => Promise<void>} */
  const decide = (fields, words) =>
    desk.change(id, async () => ({ ...(await desk.call("routine", { id, ...fields })), words }));
  const offer = () =>
    openDialog(
      `A skill for ${skill.agent}`,
      [h("h3", { class: "path" }, desk.brief(skill.file)), h("pre", { class: "sample" }, skill.content)],
      [{ label: "Write the skill", run: () => decide({ content: skill.content }, "Saved as a skill") }],
    );
  const receipt = () => [
    h("div", { class: "body stack" }, h("h2", {}, name), h("p", {}, ...withCode(text))),
    evidencePart(desk, evidence, turns),
  ];
  return row(
    desk,
    "routines",
    { id, words: [name], receipt },
    h("small", { class: "muted count" }, countOf(conversations, "conversation")),
    h("q", { class: "muted" }, text),
    note(desk, skill.covered_by && `you have ${skill.covered_by} for this`),
    actions(desk, desk.routines, id, [
      !skill.covered_by && keyButton("Make a skill", "a", offer, "affirm"),
      keyButton("Dismiss", "r", () => decide({}, "Dismissed")),
    ]),
  );
}

/** @param {Desk} desk */
export function routinesPanel(desk) {
  const rows = workRows(desk, "routines", desk.routines, (routine) => routineRow(desk, routine));
  return desk.routines.shown.length > 0 && panel("Routines", "What you keep asking for", rows);
}
