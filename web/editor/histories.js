// Each file's history, kept in this tab's storage across a reload.
import { History } from "./history.js";

const storageKey = "histories";
// The storage holds a few megabytes, so old steps give way to the drafts themselves.
const stepsToTry = [100, 10, 0];

/** @type {Map<string, History>} by path */
const histories = new Map();
for (const [file, data] of JSON.parse(sessionStorage.getItem(storageKey) ?? "[]"))
  histories.set(file, Object.assign(new History(), data));

function store() {
  sessionStorage.removeItem(storageKey);
  for (const steps of stepsToTry) {
    const kept = [...histories].filter(([, history]) => steps > 0 || history.isDirty);
    try {
      return sessionStorage.setItem(storageKey, JSON.stringify(kept.map(([file, one]) => [file, one.trimmed(steps)])));
    } catch {
      // Too large. If even the drafts are, the browser's question before leaving is what is left.
    }
  }
}

addEventListener("pagehide", store);
// A hidden tab may be discarded with no further event.
document.addEventListener("visibilitychange", () => document.hidden && store());
addEventListener("beforeunload", (event) => {
  const hasOpenForm = document.querySelector("dialog[open] :is(input, textarea)");
  if (hasOpenForm || [...histories.values()].some(({ isDirty }) => isDirty)) event.preventDefault();
});

/** @param {string} file */
export function historyOf(file) {
  const history = histories.get(file) ?? new History();
  histories.set(file, history);
  return history;
}

/** @param {string} file */
export function isUnsaved(file) {
  return histories.get(file)?.isDirty ?? false;
}
