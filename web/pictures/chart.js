// What the drawings share.
import { fill, h, svg } from "../common/dom.js";

/** @import {Attributes, Child} from "../common/dom.js" */
/** @typedef {{x: (time: number) => number, y: (value: number) => number, right: number}} Scales */

const day = 24 * 60 * 60 * 1000;
const height = 200;
const margin = { left: 36, right: 14, top: 12, bottom: 26 };

/**
 * Draws at the width that there is, so that text keeps its size in a narrow window.
 * @param {(width: number) => SVGElement} draw
 */
export function fitted(draw) {
  const holder = h("div", { class: "drawing" });
  let drawnAt = 0;
  new ResizeObserver(([{ contentRect }]) => {
    const width = Math.floor(contentRect.width);
    if (width === 0 || width === drawnAt) return;
    drawnAt = width;
    requestAnimationFrame(() => fill(holder, draw(width)));
  }).observe(holder);
  return holder;
}

/**
 * The attributes that make a shape work as a button.
 * @param {string} label
 * @param {() => unknown} action
 * @returns {Attributes}
 */
export function pressable(label, action) {
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    action();
  };
  return { role: "button", tabindex: 0, "aria-label": label, onclick: () => action(), onkeydown };
}

/**
 * Axes that cover `times` and run from 0 to `top`, with marks on them.
 * @param {string} label
 * @param {number[]} times
 * @param {number} top an even number
 * @param {(scales: Scales) => Child[]} marks
 */
export function timeChart(label, times, top, marks) {
  const first = times.reduce((a, b) => Math.min(a, b)) - day;
  const last = times.reduce((a, b) => Math.max(a, b)) + day;
  /** @type {Intl.DateTimeFormatOptions} */
  const format = last - first > 300 * day ? { month: "short", year: "numeric" } : { month: "short", day: "numeric" };
  return fitted((width) => {
    const right = width - margin.right;
    /** @type {Scales} */
    const scales = {
      right,
      x: (time) => margin.left + ((time - first) / (last - first)) * (right - margin.left),
      y: (value) => height - margin.bottom - (value / top) * (height - margin.bottom - margin.top),
    };
    const levels = [0, top / 2, top].flatMap((value) => [
      svg("line", { class: "grid", x1: margin.left, x2: right, y1: scales.y(value), y2: scales.y(value) }),
      svg("text", { x: margin.left - 8, y: scales.y(value) + 4, "text-anchor": "end" }, value),
    ]);
    const dates = ["start", "middle", "end"].map((anchor, index) => {
      const time = first + ((last - first) * index) / 2;
      const text = new Date(time).toLocaleDateString("en", format);
      return svg("text", { x: scales.x(time), y: height - 6, "text-anchor": anchor }, text);
    });
    const attributes = { class: "chart", width, height, role: "group", "aria-label": label };
    return svg("svg", attributes, ...levels, ...dates, ...marks(scales));
  });
}
