// What stands between a draft and the disk. A notice never takes the focus, so typing goes on and chooses nothing.
import { fill, h } from "../common/dom.js";
import { button, diffView, withCode } from "../common/widgets.js";
import { patch } from "./patch.js";

/** @import {Child} from "../common/dom.js" */
/** @import {Draft} from "./draft.js" */
/** @import {History} from "./history.js" */

/**
 * @param {string} title
 * @param {string} message
 * @param {Child[]} actions
 */
function notice(title, message, ...actions) {
  const words = h("p", { class: "grow" }, h("strong", {}, title), " ", ...withCode(message));
  return h(
    "section",
    { class: "notice", role: "alert", "aria-label": title },
    h("div", { class: "row" }, words, ...actions),
  );
}

/**
 * For a draft that cannot be saved.
 * @param {string} file
 * @param {History} history
 */
export function downloadButtons(file, history) {
  const name = `draft-${file.split("/").at(-1)}`;
  /** @type {(download: string, text?: string) => void} */
  const give = (download, text = "") => {
    const href = URL.createObjectURL(new Blob([text]));
    h("a", { href, download }).click();
    URL.revokeObjectURL(href);
  };
  return [
    button("Download the draft", () => give(name, history.now.text)),
    history.waitingJson && button("Download the JSON", () => give(`${name}.json`, history.now.json?.typed)),
  ];
}

/** @param {Draft} draft */
function outageNotice(draft) {
  return notice(
    "Nothing can be saved.",
    `${draft.outage} Your draft stays in this tab: run \`cm serve --port ${location.port}\` and open its address here.`,
    ...downloadButtons(draft.file, draft.history),
  );
}

/** @param {Draft} draft */
function diskNotice(draft) {
  const { base, disk } = draft.history;
  const change = h("div");
  const element = notice(
    "The file changed on disk.",
    `Something else ${disk === null ? "deleted it" : "made this change"}, which your draft does not have.`,
    button("Take the disk's", () => draft.takeDisk()),
    button("Keep mine", () => draft.keepMine()),
    button("Merge both", () => draft.mergeWithDisk(), { class: "primary" }),
  );
  element.append(change);
  draft.ask("diff", { base, text: disk ?? "" }).then(({ diff }) => fill(change, diffView(diff)));
  return element;
}

/**
 * @param {Draft} draft
 * @param {() => void} [showJson]
 */
function jsonNotice(draft, showJson) {
  const discard = button("Discard the JSON", () => draft.discardJson());
  return notice("The JSON is not applied.", draft.jsonProblem, showJson && button("Show it", showJson), discard);
}

/**
 * @param {HTMLElement} strip
 * @param {Draft} draft
 * @param {() => void} [showJson] unless it is shown
 */
export function drawNotices(strip, draft, showJson) {
  const { outage, jsonProblem, history } = draft;
  const notices = [];
  if (outage) notices.push({ key: `${outage} ${!history.waitingJson}`, draw: () => outageNotice(draft) });
  else if (history.isBehind) notices.push({ key: `${history.base}\0${history.disk}`, draw: () => diskNotice(draft) });
  if (history.waitingJson && jsonProblem)
    notices.push({ key: `${jsonProblem} ${!showJson}`, draw: () => jsonNotice(draft, showJson) });
  patch(strip, notices);
}
