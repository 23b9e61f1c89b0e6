// What the block would have saved. The replay takes a while, so it waits to be asked for.
import { call } from "../common/api.js";
import { fill, h } from "../common/dom.js";
import { countOf, dateOf, messageOf } from "../common/format.js";
import { button, emptyState, panel, withCode } from "../common/widgets.js";

/** @import {Backtest, Friction} from "../types.js" */

const mostRows = 10;

/**
 * @param {number} value
 * @param {string} meaning
 */
function figure(value, meaning) {
  return h(
    "p",
    {},
    h("strong", { class: "figure" }, value.toLocaleString("en")),
    h("small", { class: "muted" }, meaning),
  );
}

/** @param {Backtest["rules"]} rules */
function ruleTable(rules) {
  const total = (/** @type {Friction} */ { corrections, failures }) => corrections + failures;
  const most = Math.max(1, ...rules.flatMap(({ before, after }) => [total(before), total(after)]));
  const cell = (/** @type {Friction} */ friction) =>
    h(
      "td",
      {},
      h("span", { class: "row" }, h("span", { class: "meter", "--share": total(friction) / most }), total(friction)),
    );
  const rows = rules.map(({ value, before, after }) =>
    h("tr", {}, h("td", {}, ...withCode(value)), cell(before), cell(after)),
  );
  const titles = ["Times a rule was said or broken", "Until learnt", "Afterwards"].map((title) => h("th", {}, title));
  return h("table", {}, h("thead", {}, h("tr", {}, ...titles)), h("tbody", {}, ...rows));
}

/** @param {Backtest["repeats"][number]} repeat */
function repeatView({ first, again }) {
  const dates = `${dateOf(again.time)}; first said on ${dateOf(first.time)}`;
  return h("blockquote", {}, h("p", {}, again.quote), h("small", { class: "muted" }, dates));
}

/** @param {Backtest} result */
function resultView(result) {
  if (result.nothing_found) return [emptyState("No history to replay", result.nothing_found)];
  const figures = h(
    "div",
    { class: "figures" },
    figure(result.repeats.length, "said again, though the block already held it"),
    figure(result.rules.length, `learnt from ${countOf(result.conversations, "conversation")}`),
    figure(result.mean_block_tokens, "tokens in the block, on average"),
  );
  const repeats = result.repeats.slice(-mostRows).map(repeatView);
  return [
    figures,
    result.rules.length > 0 && ruleTable(result.rules.slice(0, mostRows)),
    repeats.length > 0 && h("h3", {}, "What you had to say again"),
    ...repeats,
  ];
}

/** @param {string} project */
export function backtestPanel(project) {
  const body = h("div", { class: "body stack", "aria-live": "polite" });
  const start = button("Run the backtest", run, { class: "primary" });
  async function run() {
    fill(body, emptyState("Replaying your history…", "Nothing is changed."));
    try {
      fill(body, ...resultView(await call("backtest", { project })));
    } catch (error) {
      fill(body, emptyState("The backtest failed", messageOf(error), start));
    }
  }
  fill(
    body,
    emptyState(
      "What would it have saved you?",
      "Replay your conversations in order, to see what you had to say twice.",
      start,
    ),
  );
  return panel("Backtest", "Your history, replayed", body);
}
