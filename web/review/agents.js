import { h } from "../common/dom.js";
import { countOf } from "../common/format.js";
import { loadTree, tokensAtStart } from "../common/load_tree.js";
import { panel } from "../common/widgets.js";
import { row } from "./rows.js";

/** @import {Desk} from "./desk.js" */

/** @param {Desk} desk */
export function agentsPanel(desk) {
  const rows = desk.agents.map((agent) => {
    const { title, files } = agent;
    // A decision may have changed the files since the row was chosen.
    const receipt = async () => {
      const tree = loadTree(desk.agents.find((one) => one.title === title) ?? agent, await desk.call("files", {}));
      return [h("div", { class: "body stack" }, h("h2", {}, `What ${title} loads`), ...tree)];
    };
    const loaded = countOf(files.filter((file) => file.loaded).length, "file");
    const size = h("small", { class: "muted count" }, `${countOf(tokensAtStart(agent), "token")} in ${loaded}`);
    return row(desk, "agents", { id: `agent:${title}`, words: [title], receipt }, size);
  });
  return panel("Agents", "What each loads at the start", h("ul", { class: "rows" }, ...rows));
}
