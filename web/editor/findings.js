import { h } from "../common/dom.js";
import { countOf } from "../common/format.js";
import { badge, button } from "../common/widgets.js";

/** @import {Draft} from "./draft.js" */
/** @import {Finding} from "../types.js" */

/**
 * @param {Draft} draft
 * @param {Finding} finding
 * @param {(line: number) => void} [goTo]
 */
export function findingRow(draft, finding, goTo) {
  const whyNoFix = finding.why_no_fix && h("div", { class: "muted" }, `No fix: ${finding.why_no_fix}`);
  return h(
    "div",
    { class: "finding" },
    goTo && button(`Line ${finding.line}`, () => goTo(finding.line), { class: "quiet small" }),
    goTo && badge(finding.rule, "warning"),
    h("div", { class: "grow" }, finding.message, whyNoFix),
    finding.fixable && button("Fix", () => draft.fix(finding), { class: "small" }),
  );
}

/**
 * The strip under the editor.
 * @param {Draft} draft
 * @param {(line: number) => void} goTo
 */
export function findingList(draft, goTo) {
  const findings = draft.findings ?? [];
  const summary = findings.length > 0 ? countOf(findings.length, "finding") : "No findings";
  const header = h(
    "header",
    { class: "row" },
    h("strong", {}, draft.findings ? summary : "Checking…"),
    findings.some(({ fixable }) => fixable) && button("Fix all", () => draft.fix(), { class: "small" }),
    h("span", { class: "muted push" }, `about ${countOf(draft.outline.tokens, "token")}`),
  );
  return [header, ...findings.map((finding) => findingRow(draft, finding, goTo))];
}
