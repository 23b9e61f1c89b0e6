import { call } from "../common/api.js";
import { h } from "../common/dom.js";
import { backtestPanel } from "./backtest.js";
import { conceptPanel } from "./concept_map.js";
import { loadPanel } from "./load_tree.js";
import { importancePanel, memoriesPanel } from "./over_time.js";

/** @import {Context, LoadedFile, Pictures} from "../types.js" */

/** @param {Context} context */
export async function picturesView(context) {
  const project = context.project.root;
  /** @type {[LoadedFile[], Pictures]} */
  const [files, { entries, memories }] = await Promise.all([call("files", { project }), call("pictures", { project })]);
  return h(
    "div",
    { class: "board pictures" },
    loadPanel(files.filter(({ exists }) => exists)),
    conceptPanel(project, entries),
    importancePanel(project, entries),
    memoriesPanel(memories),
    backtestPanel(project),
  );
}
