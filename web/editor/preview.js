import { h } from "../common/dom.js";

/** @import {PreviewNode} from "../types.js" */

/** @type {(keyof HTMLElementTagNameMap)[]} */
const allowedTags = [
  ...["h1", "h2", "h3", "h4", "h5", "h6", "p", "ul", "ol", "li", "blockquote", "hr", "pre", "div", "small"],
  ...["table", "tr", "th", "td", "em", "strong", "code", "del", "u"],
].map((tag) => /** @type {keyof HTMLElementTagNameMap} */ (tag));

/**
 * @param {PreviewNode | string} node
 * @returns {Node | string | null}
 */
export function previewOf(node) {
  if (typeof node === "string") return node;
  const isComment = node.tag === "small" && /^\s*<!--(?:(?!-->)[^])*-->\s*$/.test(node.children.join(""));
  if (isComment) return null;
  const tag = allowedTags.find((allowed) => allowed === node.tag) ?? "span";
  return h(tag, { start: node.start }, ...node.children.map(previewOf));
}
