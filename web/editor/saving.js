// Saving, and what happens when the file has changed on disk meanwhile.
import { openDialog } from "../common/dialog.js";
import { h } from "../common/dom.js";
import { diffView, toast } from "../common/widgets.js";

/** @import {Draft} from "./draft.js" */

/**
 * None of the choices writes: each leaves a draft on top of what is now on disk.
 * @param {Draft} draft
 * @param {?string} disk
 */
async function resolveConflict(draft, disk) {
  const { diff } = await draft.ask("diff", { base: draft.base, text: disk ?? "" });
  /** @param {string} text */
  const continueWith = (text) => {
    draft.base = disk;
    return draft.replace(text);
  };
  async function merge() {
    const { text, clean } = await draft.ask("merge", { base: draft.base, disk: disk ?? "" });
    await continueWith(text);
    toast(clean ? "Merged. Save when you are ready." : "Both changed the same lines. Settle the marked ones in Raw.");
  }
  const what = disk === null ? "deleted this file" : "made this change";
  openDialog(
    "The file changed on disk",
    [h("p", {}, `Nothing was saved. While you were editing, something else ${what}:`), diffView(diff)],
    [
      { label: "Take the disk's", run: () => continueWith(disk ?? "") },
      { label: "Keep mine", run: () => continueWith(draft.text) },
      { label: "Merge both", run: merge },
    ],
  );
}

/**
 * Gives whether it was saved.
 * @param {Draft} draft
 * @param {string} text
 */
export async function save(draft, text) {
  const { saved, disk } = await draft.save(text);
  if (!saved) await resolveConflict(draft, disk);
  return saved;
}

/**
 * @param {Draft} draft
 * @param {string} name
 * @param {() => unknown} afterwards
 */
export function reviewAndSave(draft, name, afterwards) {
  return draft.inTurn(async () => {
    if (!draft.isDirty) return;
    const { text } = draft;
    const { diff } = await draft.ask("diff", { base: draft.base, text });
    async function run() {
      if (!(await save(draft, text))) return;
      toast(`Saved ${name}`);
      afterwards();
    }
    openDialog(`Save ${name}?`, [diffView(diff)], [{ label: "Save", run }]);
  });
}
