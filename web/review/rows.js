// The rows and lists that every panel of the review is made of.
import { focusKey, h } from "../common/dom.js";
import { badge, button, withCode } from "../common/widgets.js";

/** @import {Child} from "../common/dom.js" */
/** @import {Desk, Subject} from "./desk.js" */
/** @import {Worklist} from "./worklist.js" */
/** @import {Evidence} from "../types.js" */

/** @type {Record<string, string>} */
const tones = {
  active: "good",
  learnt: "good",
  activated: "good",
  pending: "warning",
  pooled: "warning",
  blocked: "warning",
  stale: "warning",
  forgotten: "bad",
};

/** @type {Record<string, string>} */
const plainWords = { activated: "published", pooled: "to the inbox", superseded: "replaced" };

/** @param {string} word a status, or what a run did */
export function statusBadge(word) {
  return badge(plainWords[word] ?? word, tones[word]);
}

/**
 * A button that a key presses while its row has the focus.
 * @param {string} label
 * @param {string} key
 * @param {() => unknown} action
 * @param {string} [look]
 */
export function keyButton(label, key, action, look) {
  return button(label, action, { class: look, "aria-keyshortcuts": key, title: `Key: ${key}` });
}

/**
 * A row that shows its receipt when it gets the focus.
 * @param {Desk} desk
 * @param {string} list
 * @param {Subject & {words: Child[]}} subject
 * @param {Child[]} content
 */
export function row(desk, list, subject, ...content) {
  const { id } = subject;
  const choose = () => desk.choose(subject);
  return h(
    "li",
    {
      class: "memory",
      tabindex: -1,
      "data-key": `${list}:${id}`,
      "data-subject": id,
      "aria-current": String(id === desk.chosen?.id),
      "aria-busy": String(desk.busy.has(id)),
      onfocusin: choose,
    },
    button(h("span", {}, ...subject.words), choose, { class: "plain grow" }),
    ...content,
  );
}

/**
 * @param {Desk} desk
 * @param {Child} text
 */
export function note(desk, text) {
  return typeof text === "string" && text && h("small", { class: "muted" }, ...withCode(desk.brief(text)));
}

/**
 * The latest words behind a row, unless they only say it again.
 * @param {Evidence[]} evidence
 * @param {string} words
 */
export function latestQuote(evidence, words) {
  const quote = evidence.at(-1)?.quote;
  const bare = (/** @type {string} */ text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  return quote && !bare(quote).includes(bare(words)) && h("q", { class: "muted" }, quote);
}

/**
 * A row's buttons while its list still has it, and then what became of it.
 * @param {Desk} desk
 * @param {Worklist<any>} list
 * @param {string} id
 * @param {Child[]} buttons and any remark
 */
export function actions(desk, list, id, buttons) {
  const isJustDone = desk.busy.has(id) && desk.done.has(id);
  if (list.find(id) && !isJustDone) return h("div", { class: "row actions" }, ...buttons);
  const { words, run } = desk.done.get(id) ?? { words: "No longer waits" };
  const undo = !!run && button("Undo", () => desk.undo(run), { class: "quiet push" });
  return h("div", { class: "row actions decided" }, badge(words), undo);
}

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {Desk} desk
 * @param {number} at the place of the first row that it brings
 */
function moreRow(label, action, desk, at) {
  const show = () => {
    const name = item.parentElement?.dataset.list ?? "";
    action();
    desk.redraw();
    const first = document.querySelector(`[data-list="${name}"]`)?.children[at];
    focusKey(document.body, first?.getAttribute("data-key") ?? "");
  };
  const item = h("li", {}, button(label, show, { class: "quiet", "data-stop": true }));
  return item;
}

/**
 * @template {{id: string}} T
 * @param {Desk} desk
 * @param {string} name
 * @param {Worklist<T>} list
 * @param {(record: T) => HTMLElement} rowOf
 */
export function workRows(desk, name, list, rowOf) {
  const left = list.hidden.length;
  const label = left > list.batch ? `Show ${list.batch} more of ${left}` : `Show ${left} more`;
  const more = left > 0 && moreRow(label, () => list.showMore(), desk, list.shown.length);
  return h("ul", { class: "rows", "data-list": name }, ...list.shown.map(rowOf), more);
}

/**
 * A list of which only the start is drawn until the rest is asked for.
 * @template T
 * @param {Desk} desk
 * @param {string} name
 * @param {T[]} records
 * @param {number} most
 * @param {(record: T) => HTMLElement} rowOf
 */
export function foldedRows(desk, name, records, most, rowOf) {
  const isCut = records.length > most && !desk.unfolded.has(name);
  const more = isCut && moreRow(`Show all ${records.length}`, () => desk.unfolded.add(name), desk, most);
  return h("ul", { class: "rows", "data-list": name }, ...(isCut ? records.slice(0, most) : records).map(rowOf), more);
}
