/**
 * "1 line", "2 lines", "2 memories".
 * @param {number} count
 * @param {string} noun
 */
export function countOf(count, noun) {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : `${noun.replace(/y$/, "ie")}s`}`;
}

/** @param {string | number | null} time */
export function dateOf(time) {
  return time ? new Date(time).toLocaleDateString("en", { dateStyle: "medium" }) : "undated";
}

/** @param {string} time */
export function momentOf(time) {
  return new Date(time).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
