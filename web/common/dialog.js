import { fill, focusKey, h } from "./dom.js";
import { messageOf } from "./format.js";
import { button, iconButton } from "./widgets.js";

/** @import {Attributes, Child} from "./dom.js" */
/** @typedef {{label: string, run: (values: Record<string, string>) => unknown}} Action */

/**
 * A modal form. The last action is the default. If an action throws, the dialog stays open and shows why.
 * @param {string} title
 * @param {Child[]} content
 * @param {Action[]} actions
 */
export function openDialog(title, content, actions = []) {
  const problem = h("p", { class: "problem", role: "alert" });
  const form = h("form");
  const dialog = h("dialog", { "aria-label": title }, form);
  // What opened the dialog may have been drawn again by the time that it closes.
  const opener = document.activeElement?.closest("[data-key]")?.getAttribute("data-key");
  dialog.addEventListener("close", () => {
    dialog.remove();
    if (opener && document.activeElement === document.body) focusKey(document.body, opener);
  });
  let busy = false;

  /** @param {Action} action */
  async function perform(action) {
    if (busy) return;
    busy = true;
    try {
      await action.run(Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)])));
      dialog.close();
    } catch (error) {
      problem.textContent = messageOf(error);
    }
    busy = false;
  }

  const main = actions.at(-1);
  const submit = main && h("button", { class: "primary" }, main.label);
  const others = actions.slice(0, -1).map((action) => button(action.label, () => perform(action)));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (main) perform(main);
  });
  form.addEventListener("keydown", (event) => {
    const isOneLine = event.target instanceof Element && event.target.hasAttribute("data-one-line");
    if (event.key !== "Enter" || event.isComposing || !(event.ctrlKey || event.metaKey || isOneLine)) return;
    event.preventDefault();
    form.requestSubmit();
  });
  fill(
    form,
    h(
      "header",
      {},
      h("h2", {}, title),
      iconButton("close", "Close", () => dialog.close()),
    ),
    h("div", { class: "content" }, ...content, problem),
    submit &&
      h(
        "footer",
        {},
        button("Cancel", () => dialog.close()),
        ...others,
        submit,
      ),
  );
  document.body.append(dialog);
  dialog.showModal();
  const first = form.querySelector("[autofocus]") ?? form.querySelector("input, textarea, select") ?? submit;
  if (first instanceof HTMLElement) first.focus();
  return dialog;
}

/**
 * Keeps what is typed into a dialog in this tab's storage until it closes, for `resumeForm` after a reload.
 * @param {HTMLDialogElement} dialog
 * @param {string} owner a file or a project
 * @param {object} subject plain data, from which the dialog can be opened again
 * @param {Record<string, string>} typed by the names of the fields; it is filled in now, and kept up to date
 */
export function keepTyping(dialog, owner, subject, typed = {}) {
  const fields = /** @type {NodeListOf<HTMLInputElement>} */ (dialog.querySelectorAll("[name]"));
  for (const control of fields) control.value = typed[control.name] ?? control.value;
  let escapeAsks = Object.keys(typed).length > 0;
  dialog.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || event.isComposing || !escapeAsks) return;
    event.preventDefault();
    escapeAsks = false;
    dialog.querySelector(".problem")?.replaceChildren("Press Esc again to discard what you typed.");
  });
  dialog.addEventListener("input", (event) => {
    const { name, value } = /** @type {HTMLInputElement} */ (event.target);
    typed[name] = value;
    escapeAsks = true;
    sessionStorage.setItem(`form:${owner}`, JSON.stringify({ subject, typed }));
  });
  dialog.addEventListener("close", () => sessionStorage.removeItem(`form:${owner}`));
}

/**
 * @param {string} owner
 * @param {(subject: any, typed: Record<string, string>) => unknown} open
 */
export function resumeForm(owner, open) {
  const kept = JSON.parse(sessionStorage.getItem(`form:${owner}`) ?? "null");
  if (kept && !document.querySelector("dialog")) open(kept.subject, kept.typed);
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
function field(label, control) {
  control.setAttribute("aria-label", label);
  return h("label", { class: "field" }, h("span", {}, label), control);
}

/**
 * @param {string} label
 * @param {Attributes} attributes
 */
export function lineField(label, attributes) {
  return field(label, h("input", { autocomplete: "off", ...attributes }));
}

/**
 * @param {string} label
 * @param {Attributes} attributes
 * @param {string} value
 */
export function textField(label, attributes, value = "") {
  return field(label, h("textarea", { rows: 4, ...attributes }, value));
}

/**
 * @param {string} label
 * @param {Attributes} attributes
 * @param {string[][]} options each a value and its label
 * @param {string} [chosen]
 */
export function selectField(label, attributes, options, chosen) {
  const elements = options.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  return field(label, h("select", attributes, ...elements));
}
