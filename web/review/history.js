// The search of past conversations, and the way back into one.
import { conversationView, showConversation, speakerOf } from "../common/conversation.js";
import { fill, focusKey, h } from "../common/dom.js";
import { countOf, dateOf } from "../common/format.js";
import { badge, button, emptyState, panel, toast, withCode } from "../common/widgets.js";
import { part, subjectOf } from "./receipt.js";
import { keyButton, note, row, statusBadge } from "./rows.js";

/** @import {Desk} from "./desk.js" */
/** @import {Hit, Turn} from "../types.js" */

const hitsAtATime = 15;

/** @param {string} excerpt in which «this» marks matching words */
function withMatches(excerpt) {
  return excerpt.split(/«([^«»\s][^«»]*)»/).map((text, index) => (index % 2 ? h("mark", {}, text) : text));
}

/** @param {?string} command */
function resumeView(command) {
  if (!command) return [h("p", { class: "muted" }, "No agent can reopen this, but it can be read here.")];
  const copy = () => navigator.clipboard.writeText(command).then(() => toast("Copied"));
  return [h("pre", { class: "sample" }, command), keyButton("Copy the resume command", "c", copy, "affirm")];
}

/**
 * @param {Desk} desk
 * @param {Hit} hit
 */
async function hitReceipt(desk, { id, source, title, time, text, resume }) {
  /** @type {Turn[]} */
  const turns = await desk.call("turns", { source, id });
  const read = keyButton("Read it all", "o", () => showConversation(desk.project, { source, title, time }));
  const [command, copy] = resumeView(resume);
  return [
    h("div", { class: "body stack" }, h("h2", {}, ...withCode(title)), command, h("div", { class: "row" }, copy, read)),
    part(dateOf(time), [turns.length > 0 ? conversationView(turns) : h("blockquote", {}, text)]),
  ];
}

/**
 * @param {Desk} desk
 * @param {Hit} hit
 */
function hitRow(desk, hit) {
  const words = withMatches(hit.excerpt);
  if (hit.kind === "memory") {
    return row(desk, "hits", { ...subjectOf(desk, { id: hit.id, value: hit.text }), words }, statusBadge(hit.role));
  }
  const subject = { id: hit.id, words, receipt: () => hitReceipt(desk, hit) };
  return row(desk, "hits", subject, badge(hit.kind === "entry" ? "Digest" : speakerOf(hit.role)));
}

/**
 * @param {Desk} desk
 * @param {Hit[]} hits of one conversation, or the memories
 */
function hitSection(desk, hits) {
  const [{ title, conversation, time }] = hits;
  const name = conversation ? title : "Memories";
  const header = h("header", {}, h("strong", {}, ...withCode(name)), " ", note(desk, conversation && dateOf(time)));
  const rows = h("ul", { class: "rows" }, ...hits.map((hit) => hitRow(desk, hit)));
  return h("section", { class: "run", "aria-label": name }, header, rows);
}

/** @param {Desk} desk */
export function historyPanel(desk) {
  const advice = "Words from a conversation, or a date such as “last March”";
  const field = h("input", { type: "search", required: true, placeholder: advice, "aria-label": "Search history" });
  const results = h("div");
  let searches = 0;

  /**
   * @param {string} query
   * @param {Hit[]} seen what is shown already; the focus goes to the first hit that is new
   */
  async function search(query, seen) {
    const turn = ++searches;
    const limit = seen.length + hitsAtATime;
    /** @type {Hit[]} */
    const hits = await desk.call("search", { query, limit });
    if (turn !== searches) return;
    const groups = [...Map.groupBy(hits, (hit) => hit.conversation).values()];
    const more = button("Look for more", () => search(query, hits), { class: "quiet", "data-stop": true });
    const best = h("span", { class: "muted" }, `The best ${countOf(hits.length, "hit")}`);
    fill(
      results,
      ...groups.map((group) => hitSection(desk, group)),
      hits.length === limit && h("div", { class: "body row" }, best, more),
      hits.length === 0 && emptyState("Nothing found", "The search covers what `cm dream` has read in this project."),
    );
    const next = hits.find((hit) => !seen.some(({ id }) => id === hit.id)) ?? hits.at(-1);
    if (next) focusKey(results, `hits:${next.id}`);
  }

  const form = h("form", { class: "body" }, field);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    search(field.value, []);
  });
  return panel("History", "Every agent's conversations in this project", form, results);
}
