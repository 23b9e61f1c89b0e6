// The frame of the page, and which view fills it.
import { call } from "./common/api.js";
import { ignoreSecondClicks, watchPresses } from "./common/clicks.js";
import { fill, h } from "./common/dom.js";
import { messageOf } from "./common/format.js";
import { currentRoute, linkTo } from "./common/route.js";
import { emptyState, iconButton, showError, toasts } from "./common/widgets.js";
import { editorView } from "./editor/view.js";
import { picturesView } from "./pictures/view.js";
import { reviewView } from "./review/view.js";

/** @import {Context, Project, Welcome} from "./types.js" */

/** @type {Record<string, (context: Context) => Promise<HTMLElement>>} */
const views = { review: reviewView, editor: editorView, pictures: picturesView };
const bar = h("header", { class: "bar" });
const main = h("main");
let latestDrawing = 0;

/** @param {string} theme */
function setTheme(theme) {
  document.documentElement.dataset.theme = theme;
  localStorage.setItem("theme", theme);
}

function switchTheme() {
  const systemTheme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  setTheme((document.documentElement.dataset.theme || systemTheme) === "dark" ? "light" : "dark");
}

/**
 * @param {Project[]} projects
 * @param {Project} chosen
 */
function projectPicker(projects, chosen) {
  const options = projects.map(({ root, name }) => {
    const isAmbiguous = projects.some((other) => other.name === name && other.root !== root);
    return h("option", { value: root, selected: root === chosen.root }, isAmbiguous ? root : name);
  });
  const picker = h("select", { "aria-label": "Project", title: chosen.root, "data-key": "project" }, ...options);
  picker.addEventListener("change", () => location.assign(linkTo({ project: picker.value, file: "" })));
  return picker;
}

/** @param {Welcome} welcome */
async function draw(welcome) {
  const drawing = ++latestDrawing;
  const route = currentRoute();
  const shown = Object.hasOwn(views, route.view) ? route.view : "review";
  const project = welcome.projects.find(({ root }) => root === route.project) ?? welcome.projects[0];
  const links = Object.keys(views).map((view) =>
    h("a", { href: linkTo({ view }), "aria-current": view === shown && "page", "data-key": view }, view),
  );
  document.title = `${project.name} · cm`;
  fill(
    bar,
    h("h1", {}, h("img", { src: "/web/icon.svg", alt: "" }), "cm"),
    projectPicker(welcome.projects, project),
    h("nav", { "aria-label": "Views" }, ...links),
    iconButton("theme", "Switch between light and dark", switchTheme),
  );
  const context = { project, home: welcome.home, templates: welcome.templates, file: route.file };
  const content = await views[shown](context).catch(failure);
  if (drawing === latestDrawing) fill(main, content);
}

/** @param {unknown} error */
function failure(error) {
  return emptyState("This cannot be shown", messageOf(error));
}

setTheme(localStorage.getItem("theme") ?? "");
document.body.append(bar, main, toasts);
watchPresses();
ignoreSecondClicks(".bar, .tools");
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  showError(event.reason);
});
try {
  const welcome = await call("welcome");
  addEventListener("hashchange", () => draw(welcome));
  await draw(welcome);
} catch (error) {
  fill(main, failure(error));
}
