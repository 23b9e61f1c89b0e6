// Colours for Markdown and JSON, and marks for search results.
import { h } from "../common/dom.js";

/** @typedef {{text: string, style: string}} Piece */

const markdownInline =
  /(?<code>`[^`]+`)|(?<strong>\*\*[^*]+\*\*)|(?<reference>(?<!\S)@[^\s`]+)|(?<mark>^\s*(?:[-*+]|\d+\.)\s)/g;
const jsonToken =
  /(?<key>"(?:[^"\\]|\\.)*"(?=\s*:))|(?<code>"(?:[^"\\]|\\.)*")|(?<reference>\b(?:\d+|true|false|null)\b)/g;

/**
 * Each named group of `pattern` is a style.
 * @param {string} line
 * @param {RegExp} pattern
 * @returns {Piece[]}
 */
function piecesOf(line, pattern) {
  const pieces = [];
  let done = 0;
  for (const match of line.matchAll(pattern)) {
    const style = Object.entries(match.groups ?? {}).find(([, text]) => text)?.[0] ?? "";
    pieces.push({ text: line.slice(done, match.index), style: "" }, { text: match[0], style });
    done = match.index + match[0].length;
  }
  return [...pieces, { text: line.slice(done), style: "" }];
}

/** @param {string} text */
export function markdownPieces(text) {
  let fence = "";
  return text.split("\n").map((line) => {
    const run = line.match(/^\s*(`{3,}(?!.*`)|~{3,})/)?.[1] ?? "";
    const whole = (/** @type {string} */ style) => [{ text: line, style }];
    if (fence || run) {
      if (!fence) fence = run;
      else if (run.startsWith(fence) && line.trim() === run) fence = "";
      return whole("code");
    }
    if (/^\s*<!--/.test(line)) return whole("comment");
    return /^#{1,6}\s/.test(line) ? whole("heading") : piecesOf(line, markdownInline);
  });
}

/** @param {string} text */
export function jsonPieces(text) {
  return text.split("\n").map((line) => piecesOf(line, jsonToken));
}

/**
 * Where `query` stands in `text`, in any case, as pairs of start and end.
 * @param {string} text
 * @param {string} query
 */
export function matchesIn(text, query) {
  if (!query) return [];
  const pattern = new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi");
  return [...text.matchAll(pattern)].map((match) => [match.index, match.index + match[0].length]);
}

/**
 * The nodes of one line. A match that crosses pieces has several marks, of which the first has the class "match".
 * @param {Piece[]} pieces
 * @param {string} query
 */
export function paint(pieces, query) {
  const matches = matchesIn(pieces.map(({ text }) => text).join(""), query);
  let end = 0;
  return pieces.map(({ text, style }) => {
    const start = end;
    end += text.length;
    const span = h("span", { class: style && `syntax-${style}` });
    let done = 0;
    for (const [from, to] of matches.filter((match) => text && match[0] < end && match[1] > start)) {
      const first = Math.max(from - start, 0);
      span.append(
        text.slice(done, first),
        h("mark", { class: from >= start && "match" }, text.slice(first, to - start)),
      );
      done = to - start;
    }
    span.append(text.slice(done));
    return span;
  });
}
