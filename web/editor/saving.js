// Saving, after a look at the diff or automatically.
import { openDialog } from "../common/dialog.js";
import { h } from "../common/dom.js";
import { diffView, toast } from "../common/widgets.js";

/** @import {Draft} from "./draft.js" */

const autoSaveDelay = 1200;
const changedOnDisk = "Nothing was saved: the file changed on disk.";

/**
 * Why the draft cannot be saved whole, if so.
 * @param {Draft} draft
 */
function obstacleTo({ history, outline }) {
  if (history.isBehind) return changedOnDisk;
  if (history.waitingJson) return "Nothing was saved: mend or discard the JSON first.";
  return outline.sound ? "" : "Nothing was saved: the markers need mending, and the findings name the line.";
}

/**
 * @param {Draft} draft
 * @param {string} name
 * @param {() => unknown} afterwards
 */
export function reviewAndSave(draft, name, afterwards) {
  return draft.inTurn(async () => {
    await draft.settle();
    if (!draft.history.isDirty || document.querySelector("dialog")) return;
    if (obstacleTo(draft)) throw new Error(obstacleTo(draft));
    const version = draft.history.now;
    const { diff } = await draft.ask("diff", { base: draft.history.base });
    async function run() {
      if (!(await draft.save(version))) return toast(changedOnDisk, "error");
      toast(draft.history.isDirty ? `Saved ${name}, but for what you typed after asking` : `Saved ${name}`);
      afterwards();
    }
    openDialog(`Save ${name}?`, [diffView(diff)], [{ label: "Save", run }]);
  });
}

/**
 * Waits while anything stands in the way, and never asks: a question would land under someone's typing.
 * @param {Draft} draft
 * @param {() => unknown} afterwards
 */
export function autoSaveSwitch(draft, afterwards) {
  const box = h("input", { type: "checkbox", onchange: plan });
  let timer = 0;

  function plan() {
    clearTimeout(timer);
    if (box.checked && draft.history.isDirty && !draft.isComposing && !obstacleTo(draft))
      timer = setTimeout(save, autoSaveDelay);
  }

  async function save() {
    if (document.querySelector("dialog")) return plan();
    try {
      if (await draft.save(draft.history.now)) afterwards();
    } catch (error) {
      // After an error, the next save is the person's to make.
      box.checked = false;
      clearTimeout(timer);
      throw error;
    }
  }

  draft.addEventListener("change", plan);
  return h("label", {}, box, "Auto-save");
}
