import { showConversation } from "../common/conversation.js";
import { h, svg } from "../common/dom.js";
import { countOf } from "../common/format.js";
import { emptyState, panel } from "../common/widgets.js";
import { pressable, timeChart } from "./chart.js";

/** @import {Scales} from "./chart.js" */
/** @import {Entry, Pictures} from "../types.js" */

const mostDots = 400;

/**
 * @template {{time: ?string}} T
 * @param {T[]} records
 */
function inTimeOrder(records) {
  return records
    .flatMap((record) => (record.time ? [{ ...record, at: Date.parse(record.time) }] : []))
    .sort((a, b) => a.at - b.at);
}

/**
 * @param {string} project
 * @param {Entry[]} entries
 */
export function importancePanel(project, entries) {
  const dated = inTimeOrder(entries).slice(-mostDots);
  const title = "Importance over time";
  if (dated.length === 0) return panel(title, "", emptyState("No sources yet", "`cm dream` scores each from 1 to 10."));
  /** @param {Scales} scales */
  const dots = ({ x, y }) =>
    dated.map((entry) => {
      const label = `${entry.title}, importance ${entry.importance}`;
      const place = { class: "dot", cx: x(entry.at), cy: y(entry.importance), r: 5 };
      return svg(
        "circle",
        { ...place, ...pressable(label, () => showConversation(project, entry)) },
        svg("title", {}, label),
      );
    });
  const chart = timeChart(
    title,
    dated.map(({ at }) => at),
    10,
    dots,
  );
  return panel(
    title,
    `The latest ${countOf(dated.length, "source")}; open one to read it`,
    h("div", { class: "body" }, chart),
  );
}

/** @param {Pictures["memories"]} memories */
export function memoriesPanel(memories) {
  const dated = inTimeOrder(memories);
  const title = "Memories over time";
  if (dated.length === 0)
    return panel(title, "", emptyState("No memories yet", "`cm dream` and `cm remember` add them."));
  const all = dated.map(({ at }) => at);
  const active = dated.filter(({ status }) => status === "active").map(({ at }) => at);
  /** @param {Scales} scales */
  const areas = ({ x, y, right }) =>
    Object.entries({ all, active }).map(([name, times]) => {
      const steps = times.map((time, index) => `H${x(time)}V${y(index + 1)}`).join("");
      return svg("path", {
        class: `area ${name}`,
        d: `M${x(all[0])} ${y(0)}${steps}H${right}V${y(0)}Z`,
      });
    });
  const legend = h(
    "p",
    { class: "row legend" },
    h("span", { class: "active" }, `${active.length} active`),
    h("span", {}, `${all.length - active.length} waiting or retired`),
  );
  const chart = timeChart(title, all, all.length + (all.length % 2), areas);
  return panel(title, "By when each was first said", h("div", { class: "body" }, chart, legend));
}
