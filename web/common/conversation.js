import { call } from "./api.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { dateOf } from "./format.js";

/** @import {Turn} from "../types.js" */

/** @type {Record<string, string>} */
const speakers = {
  prompt: "You",
  refusal: "You, refusing a tool call",
  answer: "You, answering",
  interrupt: "You stopped the agent",
  brief: "Agent, to a subagent",
  reply: "Agent",
  command: "Agent ran",
  write: "Agent wrote",
  read: "Agent read",
  section: "Note",
};

/** @param {string} kind of a turn */
export function speakerOf(kind) {
  return speakers[kind] ?? kind;
}

/**
 * @param {string} text
 * @param {string} quote
 */
function withQuoteMarked(text, quote) {
  const start = quote ? text.indexOf(quote) : -1;
  return start < 0 ? [text] : [text.slice(0, start), h("mark", {}, quote), text.slice(start + quote.length)];
}

/**
 * @param {Turn[]} turns
 * @param {string} quote marked in the turn that is quoted
 */
export function conversationView(turns, quote = "") {
  const rows = turns.map(({ kind, text, quoted }) =>
    h(
      "li",
      { class: `turn ${kind}`, "data-quoted": quoted },
      h("small", { class: "muted" }, speakerOf(kind)),
      text && h("p", { tabindex: text.length > 600 && 0 }, ...withQuoteMarked(text, quoted ? quote : "")),
    ),
  );
  return h("ol", { class: "conversation" }, ...rows);
}

/**
 * @param {string} project
 * @param {{source: string, title: string, time: ?string}} conversation
 */
export async function showConversation(project, { source, title, time }) {
  const turns = await call("source", { project, source });
  openDialog(title, [h("p", { class: "muted path" }, `${dateOf(time)} · ${source}`), conversationView(turns)]);
}
