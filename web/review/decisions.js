// The buttons that decide about one memory. What each decision does is settled in stages/review/decisions.h.
import { keepTyping, openDialog, resumeForm, selectField, textField } from "../common/dialog.js";
import { h } from "../common/dom.js";
import { withCode } from "../common/widgets.js";
import { keyButton } from "./rows.js";

/** @import {Desk} from "./desk.js" */
/** @import {Memory, SideEffect} from "../types.js" */

const scopes = [
  ["project", "This project"],
  ["team", "The team: checked into git"],
  ["global", "All of my projects, in place of their own copies"],
];

/**
 * @param {SideEffect[]} effects
 * @returns {Promise<boolean>}
 */
function agreesTo(effects) {
  const content = [...Map.groupBy(effects, ({ what }) => what)].flatMap(([what, lines]) => [
    h("p", {}, `${what}:`),
    ...lines.map(({ value }) => h("blockquote", {}, ...withCode(value))),
  ]);
  return new Promise((resolve) => {
    const dialog = openDialog("This changes more", content, [{ label: "Go on", run: () => resolve(true) }]);
    dialog.addEventListener("close", () => resolve(false));
  });
}

/**
 * @param {Desk} desk
 * @param {Memory} memory as it is shown
 * @param {{decision: string, wording?: string, scope?: string}} answer
 * @param {string} words for when it is done
 * @param {string} [wordsIfItWaits]
 */
export function decide(desk, { id, seen }, answer, words, wordsIfItWaits = words) {
  return desk.change(id, async () => {
    let reply = await desk.call("decide", { id, seen, ...answer });
    while (reply.side_effects) {
      /** @type {SideEffect[]} */
      const effects = reply.side_effects;
      if (!(await agreesTo(effects))) throw new Error("Nothing was changed.");
      reply = await desk.call("decide", { id, seen, ...answer, agreed: effects.map((effect) => effect.id) });
    }
    return { ...reply, words: reply.status === "pending" ? wordsIfItWaits : words };
  });
}

/**
 * @param {Desk} desk
 * @param {Memory} memory
 */
export function editButton(desk, memory) {
  return keyButton("Edit", "e", () => askForWording(desk, memory));
}

/**
 * @param {Desk} desk
 * @param {Memory} memory
 * @param {Record<string, string>} [typed]
 */
function askForWording(desk, memory, typed) {
  const waits = "Reworded. It clashes with a published line, and waits in the inbox";
  /** @param {Record<string, string>} values */
  const run = ({ wording }) => decide(desk, memory, { decision: "edit", wording }, "Published in your words", waits);
  const content = [
    textField("Wording", { name: "wording", required: true, "data-one-line": true }, memory.value),
    memory.replaces && h("p", { class: "muted" }, `If it still clashes, it replaces: ${memory.conflicts[0].text}`),
  ];
  keepTyping(openDialog("Edit memory", content, [{ label: "Publish", run }]), desk.project, memory, typed);
}

/** @param {Desk} desk */
export function resumeEdit(desk) {
  resumeForm(desk.project, (memory, typed) => askForWording(desk, memory, typed));
}

/**
 * @param {Desk} desk
 * @param {Memory} memory
 */
function askForScope(desk, memory) {
  const others = scopes.filter(([scope]) => scope !== memory.scope);
  /** @param {Record<string, string>} values */
  const run = ({ scope }) => decide(desk, memory, { decision: "promote", scope }, `Moved to ${scope}`);
  const warning =
    memory.scope === "global" && h("p", { class: "muted" }, "Your other projects will no longer load it.");
  openDialog("Move memory", [selectField("Applies to", { name: "scope" }, others), warning], [{ label: "Move", run }]);
}

/**
 * For each kind of question: the button that says yes and its outcome, then those for no.
 * @type {Record<string, string[]>}
 */
const verdicts = {
  pending: ["Accept", "Accepted", "Reject", "Rejected"],
  questioned: ["Keep", "Kept", "Forget", "Forgotten"],
  blocked: ["Publish anyway", "Accepted", "Dismiss", "Dismissed"],
  global: ["Make global", "Made global", "Keep apart", "Kept apart"],
};

/**
 * @param {Desk} desk
 * @param {Memory} memory that waits
 */
export function verdictButtons(desk, memory) {
  /** @type {(decision: string, words: string) => () => unknown} */
  const answer = (decision, words) => () => decide(desk, memory, { decision }, words);
  const [yes, saidYes, no, saidNo] = verdicts[memory.kind];
  return [
    keyButton(memory.replaces ? "Replace" : yes, "a", answer("accept", saidYes), "affirm"),
    memory.replaces && keyButton("Keep both", "b", answer("both", "Both kept")),
    editButton(desk, memory),
    keyButton(no, "r", answer("reject", saidNo)),
  ];
}

/**
 * @param {Desk} desk
 * @param {Memory} memory in any status
 */
export function decisionButtons(desk, memory) {
  if (memory.status === "pending" || memory.status === "blocked") return verdictButtons(desk, memory);
  if (memory.status !== "active") {
    const restore = () => decide(desk, memory, { decision: "restore" }, "Restored", "Back in the inbox");
    return [keyButton(memory.replaces ? "Restore in its place" : "Restore", "s", restore)];
  }
  return [
    editButton(desk, memory),
    keyButton("Move", "m", () => askForScope(desk, memory)),
    keyButton("Forget", "f", () => decide(desk, memory, { decision: "forget" }, "Forgotten")),
  ];
}
