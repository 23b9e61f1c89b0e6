// One memory: the words that it came from, in their conversation, and what has happened to it.
import { conversationView } from "../common/conversation.js";
import { h } from "../common/dom.js";
import { countOf, dateOf, momentOf } from "../common/format.js";
import { badge, withCode } from "../common/widgets.js";
import { decisionButtons } from "./decisions.js";
import { note, statusBadge } from "./rows.js";

/** @import {Desk} from "./desk.js" */
/** @import {Evidence, Memory, MemoryEvent, Receipt, Turn} from "../types.js" */

/** @type {Record<string, string>} */
const origins = {
  person: "You said it",
  observed: "Seen in what happened",
  script: "A script's prompt said it",
  agent: "An agent said it",
};

/**
 * @param {Desk} desk
 * @param {{file: ?string, line: ?number}} place
 */
function placeOf(desk, { file, line }) {
  return file && h("small", { class: "muted path" }, desk.brief(file), line && `:${line}`);
}

/**
 * @param {string} title
 * @param {HTMLElement[]} content
 */
export function part(title, content) {
  return content.length > 0 && h("section", { class: "body stack" }, h("h3", {}, title), ...content);
}

/**
 * @param {Desk} desk
 * @param {Evidence[]} evidence
 * @param {Turn[][]} conversations around the first pieces
 */
export function evidencePart(desk, evidence, conversations) {
  const pieces = evidence.map((piece, index) =>
    h(
      "details",
      { open: index === 0 },
      h("summary", {}, origins[piece.origin], " ", h("span", { class: "muted" }, dateOf(piece.time))),
      conversations[index]?.length
        ? conversationView(conversations[index], piece.quote)
        : h("blockquote", {}, piece.quote),
      placeOf(desk, piece),
    ),
  );
  return part(`Receipt: ${countOf(evidence.length, "statement")}`, pieces);
}

/**
 * Why it has its status, with the line that it meets and what accepting does to that.
 * @param {Desk} desk
 * @param {Memory} memory
 */
export function whyView(desk, { status, reason, replaces, conflicts: [other] }) {
  if (!other) return [note(desk, reason)];
  const clashes = status === "pending" && other.relation === "conflict";
  const fate = replaces ? "Accepting replaces this line." : "Accepting leaves this line, which is yours to change.";
  return [
    note(desk, `${reason?.replace(` "${other.text}"`, "")}:`),
    h("blockquote", { class: clashes && "clash" }, ...withCode(other.text), note(desk, clashes && fate)),
  ];
}

/** @param {MemoryEvent} event */
function eventRow(event) {
  return h(
    "li",
    { class: "row" },
    statusBadge(event.what),
    h("span", { class: "grow" }, ...withCode(event.title ?? "")),
    event.time && h("span", { class: "muted" }, momentOf(event.time)),
  );
}

/**
 * @param {Desk} desk
 * @param {Receipt} receipt
 */
function receiptView(desk, { memory, conversations, history }) {
  const summary = h(
    "div",
    { class: "body stack" },
    h("div", { class: "row" }, statusBadge(memory.status), badge(memory.category), badge(memory.scope)),
    h("h2", {}, ...withCode(memory.value)),
    ...whyView(desk, memory),
    h("div", { class: "row", tabindex: -1, "data-key": "decisions" }, ...decisionButtons(desk, memory)),
  );
  return [
    summary,
    part(
      "Also worded as",
      memory.alike.map((value) => h("blockquote", {}, ...withCode(value))),
    ),
    evidencePart(desk, memory.evidence, conversations),
    part("History", history.length > 0 ? [h("ul", { class: "stack" }, ...history.map(eventRow))] : []),
  ];
}

/**
 * @param {Desk} desk
 * @param {{id: string, value: string}} memory
 */
export function subjectOf(desk, { id, value }) {
  return { id, words: withCode(value), receipt: async () => receiptView(desk, await desk.call("receipt", { id })) };
}
