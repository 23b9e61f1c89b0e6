// What the review knows, and the only way in which it changes anything.
import { call } from "../common/api.js";
import { showError, toast } from "../common/widgets.js";
import { Worklist } from "./worklist.js";

/** @import {Child} from "../common/dom.js" */
/** @import {AgentContext, Context, Review, Routine} from "../types.js" */

/** @typedef {{id: string, receipt: () => Child[] | Promise<Child[]>}} Subject what a row is about */
/** @typedef {{words: string, run?: number, problems: string[]}} Done */

const runsAtATime = 12;

/** Sends "change" when the lists are to be drawn again, and "choose" when the receipt is. */
export class Desk extends EventTarget {
  /** @type {?Subject} */
  chosen = null;
  /** @type {Map<string, Done>} what was last done here to each row */
  done = new Map();
  /** @type {Set<string>} rows whose change is on its way */
  busy = new Set();
  /** @type {Set<string>} names of the lists that are shown whole */
  unfolded = new Set();
  /** @type {number[]} the runs made here, the latest last */
  #decisions = [];
  #runs = runsAtATime;
  #changesWaiting = 0;
  /** @type {Promise<unknown>} */
  #lastChange = Promise.resolve();

  /** @param {Context} context */
  static async open(context) {
    return new Desk(context, await load(context.project.root, runsAtATime));
  }

  /**
   * @param {Context} context
   * @param {Awaited<ReturnType<typeof load>>} loaded
   */
  constructor(context, { review, routines, agents }) {
    super();
    this.project = context.project.root;
    this.home = context.home;
    this.review = review;
    this.agents = agents;
    this.inbox = new Worklist(review.inbox, review.inbox_size);
    this.blocked = new Worklist(review.blocked, review.inbox_size);
    this.routines = new Worklist(routines, 3);
    const activeFirst = review.memories.toSorted(
      (a, b) => Number(b.status === "active") - Number(a.status === "active"),
    );
    this.memories = new Worklist(activeFirst, Infinity);
  }

  /** @param {string} text given back with its paths relative to the project or to "~" */
  brief(text) {
    return text.replaceAll(`${this.project}/`, "").replaceAll(`${this.home}/`, "~/");
  }

  /**
   * @param {string} name
   * @param {object} fields
   */
  call(name, fields) {
    return call(name, { project: this.project, ...fields });
  }

  redraw() {
    this.dispatchEvent(new Event("change"));
  }

  /** @param {Subject} subject */
  choose(subject) {
    if (subject.id === this.chosen?.id) return;
    this.chosen = subject;
    this.dispatchEvent(new Event("choose"));
  }

  showOlderRuns() {
    this.#runs += runsAtATime;
    return this.#refresh();
  }

  /**
   * Changes are made one at a time, in the order asked for, and each is shown at once. The page is read again after the
   * last, also if it fails.
   * @param {string} row
   * @param {() => Promise<Done>} action
   */
  async change(row, action) {
    if (this.busy.has(row)) return;
    this.busy.add(row);
    this.done.delete(row);
    this.#changesWaiting += 1;
    this.redraw();
    const change = this.#lastChange.then(async () => {
      try {
        const done = await action();
        if (done.problems.length > 0) showError(`${done.words}, but: ${this.brief(done.problems.join("; "))}`);
        else toast(done.words);
        if (!done.run) return;
        this.done.set(row, done);
        this.#decisions.push(done.run);
        this.redraw();
      } finally {
        this.#changesWaiting -= 1;
        if (this.#changesWaiting === 0) await this.#refresh([...this.busy]);
      }
    });
    this.#lastChange = change.catch(() => {});
    await change;
  }

  /** @param {number} [given] a run; by default the last decision, once those on their way are made */
  undo(given) {
    return this.change(`undo:${given ?? Math.random()}`, async () => {
      const run = given ?? this.#decisions.at(-1);
      if (!run) return { words: "You have decided nothing here that can be undone", problems: [] };
      this.#decisions = this.#decisions.filter((other) => other !== run);
      const { problems } = await this.call("undo", { run });
      for (const [row, done] of this.done) if (done.run === run) this.done.delete(row);
      return { words: "Undone", problems };
    });
  }

  /** @param {string[]} settled the rows whose change is over */
  async #refresh(settled = []) {
    try {
      const { review, routines, agents } = await load(this.project, this.#runs);
      this.review = review;
      this.agents = agents;
      this.inbox.update(review.inbox);
      this.blocked.update(review.blocked);
      this.memories.update(review.memories);
      this.routines.update(routines);
    } finally {
      for (const row of settled) this.busy.delete(row);
      this.redraw();
    }
    this.dispatchEvent(new Event("choose"));
  }
}

/**
 * @param {string} project
 * @param {number} runs
 */
async function load(project, runs) {
  /** @type {[Review, Routine[], AgentContext[]]} */
  const [review, routines, agents] = await Promise.all([
    call("review", { project, runs }),
    call("routines", { project }),
    call("context", { project }),
  ]);
  return { review, routines, agents };
}
