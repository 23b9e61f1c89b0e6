import { h } from "../common/dom.js";

/** @import {PreviewNode} from "../types.js" */

/** @type {(keyof HTMLElementTagNameMap)[]} */
const allowedTags = [
  ...["h1", "h2", "h3", "h4", "h5", "h6", "p", "ul", "ol", "li", "blockquote", "hr", "pre", "div", "small"],
  ...["table", "thead", "tbody", "tr", "th", "td", "em", "strong", "code", "del", "u"],
].map((tag) => /** @type {keyof HTMLElementTagNameMap} */ (tag));

/**
 * @param {PreviewNode | string} node
 * @returns {Node | string | null}
 */
export function previewOf(node) {
  if (typeof node === "string") return node;
  const isComment = node.tag === "small" && /^\s*<!--(?:(?!-->)[^])*-->\s*$/.test(node.children.join(""));
  return isComment
    ? null
    : h(allowedTags.find((tag) => tag === node.tag) ?? "span", {}, ...node.children.map(previewOf));
}
