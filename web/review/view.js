// What waits for a decision and what changed lately, beside the receipt of the chosen memory.
import { call } from "../common/api.js";
import { fill, h } from "../common/dom.js";
import { countOf } from "../common/format.js";
import { choices, emptyState, panel, showError, toast, withCode } from "../common/widgets.js";
import { memoryList, poolList } from "./memory_lists.js";
import { receiptView } from "./receipt.js";
import { runList } from "./runs.js";

/** @import {Context, Review} from "../types.js" */

/**
 * What the parts of the view can do. `change` makes a call that writes, and then shows the result.
 * @typedef {object} Desk
 * @property {string} chosen the id of the memory whose receipt is shown
 * @property {(text: string) => string} brief with its paths relative to the project or to "~"
 * @property {(id: string) => Promise<void>} open
 * @property {(name: string, fields: object, done: string) => Promise<void>} change
 */

const notEnrolled = "No file is written until you run `cm dream` or `cm publish` in this project.";

/** @param {Context} context */
export async function reviewView(context) {
  const project = context.project.root;
  /** @type {Review} */
  let review = await call("review", { project });
  if (review.queue.length + review.memories.length + review.runs.length === 0) {
    return emptyState("Nothing to review yet", "Run `cm dream` in this project, and what it learns will appear here.");
  }
  const lists = h("div", { class: "stack" });
  const receipt = h("aside", { class: "panel receipt", "aria-label": "Receipt", tabindex: -1 });
  const known = () => [...review.queue, ...review.memories];
  let tab = "Inbox";

  /** @type {Desk} */
  const desk = {
    chosen: known()[0]?.id ?? "",
    brief: (text) => text.replaceAll(`${project}/`, "").replaceAll(`${context.home}/`, "~/"),
    async open(id) {
      desk.chosen = id;
      for (const row of lists.querySelectorAll("[data-memory]")) {
        row.setAttribute("aria-current", String(row.getAttribute("data-memory") === id));
      }
      await drawReceipt();
      receipt.scrollIntoView({ block: "nearest" });
    },
    async change(name, fields, done) {
      const { problems } = await call(name, { project, ...fields });
      review = await call("review", { project });
      if (!known().some(({ id }) => id === desk.chosen)) desk.chosen = known()[0]?.id ?? "";
      drawLists();
      await drawReceipt();
      if (problems.length > 0) showError(`${done}, but: ${problems.join("; ")}`);
      else toast(done);
    },
  };

  async function drawReceipt() {
    const id = desk.chosen;
    if (!id) return fill(receipt, emptyState("No memories yet", "Each will show the words that it came from."));
    const found = await call("receipt", { project, id });
    const waiting = review.queue.find((memory) => memory.id === id);
    if (id === desk.chosen) fill(receipt, ...receiptView(desk, found, waiting));
  }

  function drawLists() {
    const tabs = choices("Show", ["Inbox", "Memories"], tab, (name) => {
      tab = name;
      drawLists();
    });
    if (tab === "Memories") return fill(lists, tabs, memoryList(desk, review.memories));
    const blocked = review.queue.filter(({ kind }) => kind === "blocked");
    const pool = review.queue.filter(({ kind }) => kind !== "blocked");
    fill(
      lists,
      tabs,
      !review.enrolled && h("p", { class: "muted" }, ...withCode(notEnrolled)),
      panel("Waiting for you", `${countOf(pool.length, "memory")} in the pool`, poolList(desk, pool)),
      panel("Recent changes", "Newest first", runList(desk, review.runs)),
      blocked.length > 0 && panel("Blocked as duplicates", "Accept one to overrule the gate", poolList(desk, blocked)),
    );
  }

  drawLists();
  await drawReceipt();
  return h("div", { class: "board review" }, lists, receipt);
}
