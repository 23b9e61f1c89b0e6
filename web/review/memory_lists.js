import { fill, h } from "../common/dom.js";
import { countOf } from "../common/format.js";
import { badge, button, emptyState, panel, withCode } from "../common/widgets.js";
import { verdictButtons } from "./decisions.js";

/** @import {Child} from "../common/dom.js" */
/** @import {Desk} from "./view.js" */
/** @import {Memory} from "../types.js" */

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

/** @param {string} word a status, or what a run did */
export function statusBadge(word) {
  return badge(word, tones[word]);
}

/**
 * A row whose words open the receipt.
 * @param {Desk} desk
 * @param {{id: string, value: string}} memory
 * @param {?string} note
 * @param {Child[]} trailing
 */
export function memoryRow(desk, { id, value }, note, ...trailing) {
  const words = h("span", {}, ...withCode(value), note && h("small", { class: "muted" }, desk.brief(note)));
  return h(
    "li",
    { class: "memory", "data-memory": id, "aria-current": String(id === desk.chosen) },
    button(words, () => desk.open(id), { class: "plain grow" }),
    ...trailing,
  );
}

/**
 * A list of which only the start is drawn until more is asked for.
 * @template T
 * @param {T[]} records
 * @param {number} shown
 * @param {(record: T, index: number) => HTMLElement} rowOf
 */
export function shortList(records, shown, rowOf) {
  const list = h("ul", { class: "rows" }, ...records.slice(0, shown).map(rowOf));
  const showAll = () => {
    fill(list, ...records.map(rowOf));
    list.children[shown].querySelector("button")?.focus();
  };
  if (records.length > shown)
    list.append(h("li", {}, button(`Show all ${records.length}`, showAll, { class: "quiet" })));
  return list;
}

/**
 * @param {Desk} desk
 * @param {Memory[]} queue
 */
export function poolList(desk, queue) {
  if (queue.length === 0) return emptyState("All caught up", "Nothing waits for your decision.");
  return shortList(queue, 6, (memory, index) =>
    memoryRow(desk, memory, memory.reason, ...verdictButtons(desk, memory, `${memory.kind}:${index}`)),
  );
}

/**
 * @param {Desk} desk
 * @param {Memory[]} memories
 */
export function memoryList(desk, memories) {
  const found = h("div");
  const filter = h("input", { type: "search", placeholder: "Filter", "aria-label": "Filter memories", oninput: draw });
  const activeFirst = memories.toSorted((a, b) => Number(b.status === "active") - Number(a.status === "active"));
  /** @param {Memory} memory */
  const rowOf = (memory) => memoryRow(desk, memory, `${memory.category} · ${memory.scope}`, statusBadge(memory.status));
  function draw() {
    const query = filter.value.toLowerCase();
    const matching = activeFirst.filter(({ key, value, category, scope, status }) =>
      [key, value, category, scope, status].join(" ").toLowerCase().includes(query),
    );
    fill(found, matching.length > 0 ? shortList(matching, 50, rowOf) : emptyState("No memories", "None matches."));
  }
  draw();
  return panel("Memories", countOf(memories.length, "memory"), h("div", { class: "body" }, filter), found);
}
