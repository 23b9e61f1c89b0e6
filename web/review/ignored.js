// A rule that the agent loads and does not follow, with what might make it hold.
import { h } from "../common/dom.js";
import { dateOf } from "../common/format.js";
import { badge, withCode } from "../common/widgets.js";
import { decide, editButton } from "./decisions.js";
import { evidencePart, part } from "./receipt.js";
import { actions, keyButton, latestQuote, note, row } from "./rows.js";

/** @import {Desk} from "./desk.js" */
/** @import {Memory, Remedy} from "../types.js" */

/** The button of each remedy, and its outcome. */
const remedyWords = {
  check: ["Check it", "A hook checks it"],
  word: ["Sharpen it", "Sharpened"],
  move: ["Move it", "Made a path rule"],
};

/**
 * @param {Desk} desk
 * @param {Memory} rule
 */
function lapsesNote(desk, { reason, conflicts: [{ file, line }] }) {
  return note(desk, `${file}:${line}; ${reason}`);
}

/** @param {Remedy} remedy */
function firingsPart({ examples }) {
  const firings = examples.map(({ quote, time }) =>
    h("p", {}, h("code", {}, quote), " ", h("small", { class: "muted" }, dateOf(time))),
  );
  return part("The check would last have fired at", firings);
}

/**
 * @param {Desk} desk
 * @param {Memory} rule
 */
export function ignoredSubject(desk, rule) {
  const { id, value, evidence, remedies = [] } = rule;
  async function receipt() {
    const { conversations } = desk.inbox.find(id) ? await desk.call("receipt", { id }) : { conversations: [] };
    return [
      h("div", { class: "body stack" }, h("h2", {}, ...withCode(value)), lapsesNote(desk, rule)),
      ...remedies.map(firingsPart),
      evidencePart(desk, evidence, conversations),
    ];
  }
  return { id, words: withCode(value), receipt };
}

/**
 * @param {Desk} desk
 * @param {Memory} rule
 */
export function ignoredRow(desk, rule) {
  const remedies = rule.remedies ?? [];
  const offers = remedies.map(({ kind, text }) =>
    h("small", {}, h("strong", {}, remedyWords[kind][0], ": "), ...withCode(text)),
  );
  const buttons = remedies.map(({ kind }, index) => {
    const [label, done] = remedyWords[kind];
    return keyButton(label, kind[0], () => decide(desk, rule, { decision: kind }, done), index === 0 ? "affirm" : "");
  });
  // As in `cm review`, accepting takes the best remedy.
  buttons[0]?.setAttribute("aria-keyshortcuts", `${remedies[0].kind[0]} a`);
  return row(
    desk,
    "inbox",
    ignoredSubject(desk, rule),
    badge("ignored", "bad"),
    lapsesNote(desk, rule),
    latestQuote(rule.evidence, rule.value),
    h("blockquote", {}, ...offers),
    actions(desk, desk.inbox, rule.id, [
      ...buttons,
      editButton(desk, rule),
      keyButton("Dismiss", "r", () => decide(desk, rule, { decision: "reject" }, "Dismissed")),
    ]),
  );
}
