// One memory: the words that it came from, in their conversation, and what has happened to it.
import { conversationView } from "../common/conversation.js";
import { h } from "../common/dom.js";
import { countOf, dateOf, momentOf } from "../common/format.js";
import { badge, withCode } from "../common/widgets.js";
import { decisionButtons } from "./decisions.js";
import { statusBadge } from "./memory_lists.js";

/** @import {Desk} from "./view.js" */
/** @import {Evidence, Match, Memory, MemoryEvent, Receipt, Turn} from "../types.js" */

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
 * @param {Desk} desk
 * @param {Evidence} evidence
 * @param {Turn[]} turns
 * @param {boolean} open
 */
function evidenceView(desk, evidence, turns, open) {
  return h(
    "details",
    { open },
    h("summary", {}, origins[evidence.origin], " ", h("span", { class: "muted" }, dateOf(evidence.time))),
    turns.length > 0 ? conversationView(turns, evidence.quote) : h("blockquote", {}, evidence.quote),
    placeOf(desk, evidence),
  );
}

/**
 * @param {Desk} desk
 * @param {Match} match
 */
function matchView(desk, match) {
  return h("blockquote", {}, h("p", {}, ...withCode(match.text)), placeOf(desk, match));
}

/** @param {MemoryEvent} event */
function eventRow(event) {
  return h(
    "li",
    { class: "row" },
    statusBadge(event.what),
    h("span", { class: "grow" }, event.command),
    event.time && h("span", { class: "muted" }, momentOf(event.time)),
  );
}

/**
 * @param {string} title
 * @param {HTMLElement[]} content
 */
function part(title, content) {
  return content.length > 0 && h("section", { class: "body stack" }, h("h3", {}, title), ...content);
}

/**
 * @param {Desk} desk
 * @param {Receipt} receipt
 * @param {Memory} [waiting]
 */
export function receiptView(desk, { memory, conversations, history }, waiting) {
  const reason = (waiting ?? memory).reason;
  const summary = h(
    "div",
    { class: "body stack" },
    h(
      "div",
      { class: "row" },
      statusBadge(memory.status),
      badge(memory.category),
      badge(memory.scope),
      h("span", { class: "muted push" }, `confidence ${Math.round(memory.confidence * 100)}%`),
    ),
    h("h2", {}, ...withCode(memory.value)),
    reason && h("p", { class: "muted" }, desk.brief(reason)),
    h("div", { class: "row" }, ...decisionButtons(desk, memory, waiting)),
  );
  const evidence = memory.evidence.map((piece, index) => evidenceView(desk, piece, conversations[index], index === 0));
  return [
    summary,
    part(
      "Closest lines",
      memory.conflicts.map((match) => matchView(desk, match)),
    ),
    part(`Receipt: ${countOf(evidence.length, "statement")}`, evidence),
    part("History", history.length > 0 ? [h("ul", { class: "stack" }, ...history.map(eventRow))] : []),
  ];
}
