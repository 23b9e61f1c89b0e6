// Clicks on a page that draws itself again: none is lost, and none lands on what took a button's place.

const slowestDoubleClick = 700;
const endsOfAPress = ["pointerup", "pointercancel", "contextmenu", "keydown"];

/** Pending while a button or link is held down. If it were replaced then, the browser would drop the click. */
export let clickIsOver = Promise.resolve();

export function watchPresses() {
  let release = () => {};
  addEventListener("pointerdown", ({ target }) => {
    release();
    if (target instanceof Element && target.closest("button, a")) clickIsOver = new Promise((end) => (release = end));
  });
  // The click comes after the release, in the same task.
  for (const type of endsOfAPress) addEventListener(type, () => setTimeout(release), { capture: true });
  addEventListener("blur", () => release());
}

/**
 * The first click of a double one redraws, or closes a dialog, and the second would land on whatever is there then.
 * @param {string} steady where buttons stay put, and may be pressed again and again
 */
export function ignoreSecondClicks(steady) {
  /** @type {?MouseEvent} the last click, if it was on a button */
  let first = null;
  /** @param {MouseEvent} event */
  function guard(event) {
    const { detail, target, timeStamp, x, y } = event;
    if (detail === 0) return;
    const isSoon =
      first && timeStamp - first.timeStamp < slowestDoubleClick && Math.hypot(x - first.x, y - first.y) < 3;
    if (first && (detail > 1 || isSoon)) {
      event.stopPropagation();
      event.preventDefault();
    } else first = target instanceof Element && target.closest("button") && !target.closest(steady) ? event : null;
  }
  addEventListener("click", guard, { capture: true });
  addEventListener("dblclick", guard, { capture: true });
  for (const type of ["keydown", "input"]) addEventListener(type, () => (first = null), { capture: true });
}
