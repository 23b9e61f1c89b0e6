// What happened and what waits for a decision, beside the receipt of the chosen row.
import { fill, h } from "../common/dom.js";
import { messageOf } from "../common/format.js";
import { currentRoute, linkTo } from "../common/route.js";
import { choices, emptyState, withCode } from "../common/widgets.js";
import { agentsPanel } from "./agents.js";
import { resumeEdit } from "./decisions.js";
import { Desk } from "./desk.js";
import { historyPanel } from "./history.js";
import { ignoredSubject } from "./ignored.js";
import { blockedPanel, inboxPanel } from "./inbox.js";
import { keyHints, listenToKeys } from "./keys.js";
import { memoriesPanel } from "./memories.js";
import { subjectOf } from "./receipt.js";
import { routinesPanel } from "./routines.js";
import { nightPanel, runsPanel } from "./runs.js";

/** @import {Child} from "../common/dom.js" */
/** @import {Context} from "../types.js" */

const notDreamt = "Run `cm dream` in this project, and what it learns will appear here.";
const notEnrolled = "No file is written until you run `cm dream` or `cm publish` in this project.";

/** @param {Desk} desk */
function morning(desk) {
  const { memories, dreams, runs } = desk.review;
  const lists = [desk.inbox.shown, desk.blocked.shown, desk.routines.shown, memories, dreams, runs];
  if (lists.every((list) => list.length === 0))
    return [emptyState("Nothing to review yet", notDreamt), agentsPanel(desk)];
  return [
    !desk.review.enrolled && h("p", { class: "muted" }, ...withCode(notEnrolled)),
    ...desk.review.unwritten.map((error) => h("p", { class: "problem" }, `Not written: ${desk.brief(error)}`)),
    nightPanel(desk),
    inboxPanel(desk),
    routinesPanel(desk),
    agentsPanel(desk),
    runsPanel(desk),
  ];
}

/** @param {Desk} desk */
function listsOf(desk) {
  const memories = memoriesPanel(desk);
  const history = historyPanel(desk);
  /** @type {Record<string, () => Child[]>} */
  const tabs = {
    Morning: () => morning(desk),
    Memories: () => [memories()],
    Blocked: () => [blockedPanel(desk)],
    History: () => [history],
  };
  const head = h("div", { class: "row tabs" });
  const body = h("div", { class: "stack" });
  let tab = "Morning";

  /** @param {string} name */
  function draw(name) {
    tab = name;
    const switcher = choices("Show", Object.keys(tabs), tab, draw);
    [...switcher.children].forEach((choice, index) => choice.setAttribute("aria-keyshortcuts", String(index + 1)));
    fill(head, switcher, keyHints());
    body.setAttribute("aria-busy", String(desk.busy.size > 0));
    const panels = tabs[tab]();
    if (panels[0] !== body.firstChild) fill(body, ...panels);
  }

  desk.addEventListener("change", () => draw(tab));
  desk.addEventListener("choose", () => {
    for (const row of body.querySelectorAll("[data-subject]")) {
      row.setAttribute("aria-current", String(row.getAttribute("data-subject") === desk.chosen?.id));
    }
  });
  draw(tab);
  return [head, body];
}

/** @param {Context} context */
export async function reviewView(context) {
  const desk = await Desk.open(context);
  if (!currentRoute().view) {
    const { inbox, unwritten, dreams } = desk.review;
    const news = [inbox, unwritten, desk.routines.shown, ...dreams.map(({ changes }) => changes)];
    if (news.some((list) => list.length > 0)) history.replaceState(null, "", linkTo({ view: "review" }));
    else {
      location.replace(linkTo({ view: "editor" }));
      return h("div");
    }
  }
  const receipt = h("aside", { class: "panel receipt", "aria-label": "Receipt", tabindex: -1 });
  let drawings = 0;
  /** @type {Promise<Child[] | undefined>} one at a time, so that rows which were only passed cost nothing */
  let fetched = Promise.resolve(undefined);

  async function drawReceipt() {
    const drawing = ++drawings;
    receipt.setAttribute("aria-busy", "true");
    fetched = fetched
      .then(() => (drawing === drawings ? desk.chosen?.receipt() : undefined))
      .catch((error) => [emptyState("This cannot be shown", messageOf(error))]);
    const content = await fetched;
    if (drawing !== drawings) return drawn;
    fill(receipt, ...(content ?? [emptyState("Receipts", "Choose a row to see the words that it came from.")]));
    receipt.scrollTop = 0;
    receipt.removeAttribute("aria-busy");
    return receipt;
  }

  const [top] = desk.inbox.shown;
  const first = top ?? desk.review.dreams[0]?.changes[0] ?? desk.memories.shown[0];
  if (first) desk.choose(top?.kind === "ignored" ? ignoredSubject(desk, top) : subjectOf(desk, first));
  /** @type {Promise<HTMLElement>} */
  let drawn = drawReceipt();
  desk.addEventListener("choose", () => (drawn = drawReceipt()));
  const board = h("div", { class: "board review" }, ...listsOf(desk), receipt);
  listenToKeys(desk, board, () => drawn);
  resumeEdit(desk);
  return board;
}
