import { h } from "../common/dom.js";
import { patch } from "./patch.js";

/** @import {PreviewNode} from "../types.js" */

/** @type {(keyof HTMLElementTagNameMap)[]} */
const allowedTags = [
  ...["h1", "h2", "h3", "h4", "h5", "h6", "p", "ul", "ol", "li", "blockquote", "hr", "pre", "div", "small"],
  ...["table", "tr", "th", "td", "em", "strong", "code", "del", "u"],
].map((tag) => /** @type {keyof HTMLElementTagNameMap} */ (tag));

/**
 * @param {PreviewNode | string} node
 * @returns {Node}
 */
function previewOf(node) {
  if (typeof node === "string") return new Text(node);
  const isComment = node.tag === "small" && /^\s*<!--(?:(?!-->)[^])*-->\s*$/.test(node.children.join(""));
  if (isComment) return new Text();
  const tag = allowedTags.find((allowed) => allowed === node.tag) ?? "span";
  return h(tag, { start: node.start }, ...node.children.map(previewOf));
}

/**
 * @param {HTMLElement} element
 * @param {PreviewNode[]} tree
 */
export function drawPreview(element, tree) {
  const blocks = tree.flatMap(({ children }) => children);
  patch(
    element,
    blocks.map((block) => ({ key: JSON.stringify(block), draw: () => previewOf(block) })),
  );
}
