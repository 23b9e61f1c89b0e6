// The list of a project's files beside the one that is open.
import { call } from "../common/api.js";
import { fill, h } from "../common/dom.js";
import { countOf, messageOf } from "../common/format.js";
import { linkTo } from "../common/route.js";
import { badge, emptyState, showError } from "../common/widgets.js";
import { Draft } from "./draft.js";
import { reopenForm } from "./forms.js";
import { historyOf, isUnsaved } from "./histories.js";
import { downloadButtons } from "./notices.js";
import { Workbench } from "./workbench.js";

/** @import {Context, LoadedFile} from "../types.js" */

/** @type {Map<string, Workbench>} by path, so that the mode and the place outlive a visit to another file or view */
const benches = new Map();

addEventListener("keydown", (event) => {
  if (!document.querySelector("dialog[open]")) shownBench()?.handleShortcut(event);
});
addEventListener("focus", () => shownBench()?.draft.load().catch(showError));

function shownBench() {
  return [...benches.values()].find(({ element }) => element.isConnected);
}

/**
 * @param {Context} context
 * @param {LoadedFile} file
 */
async function benchFor(context, file) {
  const known = benches.get(file.path);
  const draft = known?.draft ?? new Draft(context.project.root, file.path, historyOf(file.path));
  draft.project = context.project.root;
  await draft.load();
  const bench = known ?? new Workbench(draft, file.name, context.templates);
  benches.set(file.path, bench);
  return bench;
}

/**
 * @param {LoadedFile} file
 * @param {LoadedFile} open
 */
function fileLink(file, open) {
  const notes = [file.exists ? countOf(file.tokens, "token") : "not created yet", file.on_demand && "on demand"];
  return h(
    "a",
    { href: linkTo({ file: file.path }), "aria-current": file.path === open.path && "page", "data-key": file.path },
    h("span", { class: "name" }, file.name),
    isUnsaved(file.path) && h("span", { class: "unsaved", role: "img", "aria-label": "unsaved", title: "Unsaved" }),
    file.findings > 0 && badge(String(file.findings), "warning"),
    h("small", { class: "muted" }, notes.filter(Boolean).join(" · ")),
  );
}

/** @param {Context} context */
export async function editorView(context) {
  /** @returns {Promise<LoadedFile[]>} */
  const editableFiles = async () =>
    (await call("files", { project: context.project.root })).filter((/** @type {LoadedFile} */ file) => file.editable);
  let files = await editableFiles();
  if (files.length === 0) return emptyState("Nothing to edit", "This project's folder is not on this machine.");

  // A file may have gone while its draft has not.
  const gone = isUnsaved(context.file) ? { ...files[0], path: context.file, name: context.file } : undefined;
  const open =
    files.find(({ path }) => path === context.file) ??
    gone ??
    files.find(({ reason }) => reason === "project") ??
    files[0];
  const list = h("nav", { class: "files", "aria-label": "Files" });
  const drawList = () => fill(list, h("h2", {}, "Instruction files"), ...files.map((file) => fileLink(file, open)));
  try {
    const bench = await benchFor(context, open);
    bench.onDirtyChange = drawList;
    bench.onSaved = async () => {
      files = await editableFiles();
      drawList();
    };
    reopenForm(bench.draft);
    return h("div", { class: "editor" }, list, bench.element);
  } catch (error) {
    const rescue = isUnsaved(open.path) ? downloadButtons(open.path, historyOf(open.path)) : [];
    return h("div", { class: "editor" }, list, emptyState("This file cannot be opened", messageOf(error), ...rescue));
  } finally {
    drawList();
  }
}
