import { h, svg } from "./dom.js";
import { messageOf } from "./format.js";

/** @import {Attributes, Child} from "./dom.js" */

const iconPaths = {
  add: "M8 3v10M3 8h10",
  close: "M4 4l8 8M12 4l-8 8",
  edit: "M3 13l.6-3L11 2.6 13.4 5 6 12.4z",
  grip: "M3.5 5h9M3.5 8h9M3.5 11h9",
  redo: "M10 3l3 3-3 3M13 6H6.5a3.5 3.5 0 0 0 0 7H9",
  remove: "M3 4.5h10M6.5 4.5v-2h3v2M4.5 4.5l.5 9h6l.5-9",
  theme: "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11zM8 2.5v11M8 5.5h4.5M8 8h5.5M8 10.5h4.5",
  undo: "M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7",
};

export const toasts = h("div", { class: "toasts", role: "status" });

/**
 * @param {string} message
 * @param {"note" | "error"} kind
 */
export function toast(message, kind = "note") {
  const shown = h("div", { class: `toast ${kind}` }, message);
  toasts.replaceChildren(shown);
  setTimeout(() => shown.remove(), kind === "error" ? 10000 : 4000);
}

/** @param {unknown} error */
export function showError(error) {
  toast(messageOf(error), "error");
}

/** @param {keyof typeof iconPaths} name */
export function icon(name) {
  return svg(
    "svg",
    { class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" },
    svg("path", { d: iconPaths[name] }),
  );
}

/**
 * @param {Child} label
 * @param {() => unknown} action
 * @param {Attributes} attributes
 */
export function button(label, action, attributes = {}) {
  return h("button", { type: "button", onclick: () => action(), ...attributes }, label);
}

/**
 * @param {keyof typeof iconPaths} name
 * @param {string} label
 * @param {() => unknown} action
 */
export function iconButton(name, label, action) {
  return button(icon(name), action, { class: "quiet square", "aria-label": label, title: label });
}

/**
 * @param {string} text
 * @param {string} tone
 */
export function badge(text, tone = "") {
  return h("span", { class: `badge ${tone}` }, text);
}

/**
 * A row of buttons of which one is pressed.
 * @param {string} label
 * @param {string[]} names
 * @param {string} chosen
 * @param {(name: string) => unknown} choose
 */
export function choices(label, names, chosen, choose) {
  const buttons = names.map((name) =>
    button(name, () => choose(name), { "aria-pressed": String(name === chosen), "data-key": `${label}:${name}` }),
  );
  return h("div", { class: "choices", role: "group", "aria-label": label }, ...buttons);
}

/**
 * Text in which `backticks` mark code.
 * @param {string} text
 */
export function withCode(text) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

/**
 * @param {string} title
 * @param {string} advice
 * @param {Child[]} actions
 */
export function emptyState(title, advice, ...actions) {
  return h("div", { class: "empty" }, h("strong", {}, title), h("p", {}, ...withCode(advice)), ...actions);
}

/**
 * @param {string} title
 * @param {string} subtitle
 * @param {Child[]} content
 */
export function panel(title, subtitle, ...content) {
  const header = h("header", {}, h("h2", {}, title), h("p", { class: "muted" }, subtitle));
  return h("section", { class: "panel", "aria-label": title }, header, ...content);
}

/** @param {string} diff a unified diff */
export function diffView(diff) {
  /** @type {Record<string, string>} */
  const classes = { "+": "added", "-": "removed", "@": "muted" };
  const lines = diff.split("\n").slice(2, -1);
  if (lines.length === 0) return h("p", { class: "muted" }, "No line differs, apart from line ends.");
  return h("pre", { class: "diff", tabindex: 0 }, ...lines.map((line) => h("div", { class: classes[line[0]] }, line)));
}
