import { call } from "../common/api.js";
import { fill, h } from "../common/dom.js";
import { loadTree } from "../common/load_tree.js";
import { choices, panel } from "../common/widgets.js";
import { backtestPanel } from "./backtest.js";
import { conceptPanel } from "./concept_map.js";
import { importancePanel, memoriesPanel } from "./over_time.js";

/** @import {AgentContext, Context, LoadedFile, Pictures} from "../types.js" */

/**
 * @param {AgentContext[]} agents
 * @param {LoadedFile[]} files
 */
function loadPanel(agents, files) {
  const titles = agents.map(({ title }) => title);
  const body = h("div", { class: "body stack" });
  /** @param {string} title */
  function draw(title) {
    const switcher = titles.length > 1 && choices("Agent", titles, title, draw);
    fill(body, switcher, ...loadTree(agents[titles.indexOf(title)], files));
  }
  draw(titles[0]);
  return panel("What the agent loads", "Estimated tokens of each file", body);
}

/** @param {Context} context */
export async function picturesView(context) {
  const project = context.project.root;
  /** @type {[AgentContext[], LoadedFile[], Pictures]} */
  const [agents, files, { entries, memories }] = await Promise.all([
    call("context", { project }),
    call("files", { project }),
    call("pictures", { project }),
  ]);
  return h(
    "div",
    { class: "board pictures" },
    loadPanel(agents, files),
    conceptPanel(project, entries),
    importancePanel(project, entries),
    memoriesPanel(memories),
    backtestPanel(project),
  );
}
