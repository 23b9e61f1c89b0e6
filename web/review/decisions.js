// The buttons that decide about one memory.
import { lineField, openDialog, selectField } from "../common/dialog.js";
import { button } from "../common/widgets.js";

/** @import {Desk} from "./view.js" */
/** @import {Memory} from "../types.js" */

const scopes = [
  ["project", "This project"],
  ["team", "The team: checked into git"],
  ["global", "All of my projects"],
];

/**
 * @param {Desk} desk
 * @param {Memory} memory
 */
function askForWording(desk, { id, value }) {
  /** @param {Record<string, string>} values */
  const run = ({ wording }) => desk.change("decide", { id, decision: "edit", wording }, "Published in your words");
  openDialog(
    "Edit memory",
    [lineField("Wording", { name: "wording", required: true, value })],
    [{ label: "Publish", run }],
  );
}

/**
 * @param {Desk} desk
 * @param {Memory} memory
 */
function askForScope(desk, memory) {
  const others = scopes.filter(([scope]) => scope !== memory.scope);
  /** @param {Record<string, string>} values */
  const run = ({ scope }) => desk.change("decide", { id: memory.id, decision: "promote", scope }, `Moved to ${scope}`);
  openDialog("Promote memory", [selectField("Applies to", { name: "scope" }, others)], [{ label: "Promote", run }]);
}

/**
 * Accept and Reject, for what waits.
 * @param {Desk} desk
 * @param {Memory} memory
 * @param {string} key where the focus goes once the list is drawn again
 */
export function verdictButtons(desk, { id, kind }, key) {
  const accept = () => desk.change("decide", { id, decision: "accept" }, "Accepted");
  const reject = () => desk.change("decide", { id, decision: "reject" }, "Rejected");
  return [
    button(kind === "global" ? "Make global" : "Accept", accept, { class: "affirm", "data-key": `accept:${key}` }),
    button("Reject", reject, { "data-key": `reject:${key}` }),
  ];
}

/**
 * @param {Desk} desk
 * @param {Memory} memory
 * @param {Memory} [waiting] the same memory as the pool lists it, if it does
 */
export function decisionButtons(desk, memory, waiting) {
  const { id } = memory;
  const edit = button("Edit", () => askForWording(desk, memory), { "data-key": "edit" });
  if (waiting) return [...verdictButtons(desk, waiting, "receipt"), edit];
  if (memory.status !== "active") {
    const restore = () => desk.change("decide", { id, decision: "accept" }, "Restored");
    return [button("Restore", restore, { "data-key": "keep" })];
  }
  const forget = () => desk.change("decide", { id, decision: "forget" }, "Forgotten");
  return [edit, button("Promote", () => askForScope(desk, memory)), button("Forget", forget, { "data-key": "keep" })];
}
