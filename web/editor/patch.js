// Redrawing only what has changed, which keeps typing quick in a long file and leaves the focus alone.

/** @type {WeakMap<Element, string[]>} */
const drawnKeys = new WeakMap();

/**
 * Gives `parent` one child for each part. A child stays if its key and its distance from an end do.
 * @param {Element} parent
 * @param {{key: string, draw: () => Node}[]} parts
 */
export function patch(parent, parts) {
  const keys = parts.map(({ key }) => key);
  const old = drawnKeys.get(parent) ?? [];
  drawnKeys.set(parent, keys);
  const children = [...parent.childNodes];
  if (old.length === keys.length) {
    parts.forEach(({ key, draw }, index) => key === old[index] || children[index].replaceWith(draw()));
    return;
  }
  const { head, tail } = commonEnds(old, keys);
  for (const child of children.slice(head, old.length - tail)) child.remove();
  const next = children[old.length - tail] ?? null;
  for (const { draw } of parts.slice(head, parts.length - tail)) parent.insertBefore(draw(), next);
}

/**
 * How much two texts or lists share at their start, and beyond that at their end.
 * @param {string | string[]} one
 * @param {string | string[]} other
 */
export function commonEnds(one, other) {
  const most = Math.min(one.length, other.length);
  let head = 0;
  while (head < most && one[head] === other[head]) head++;
  let tail = 0;
  while (head + tail < most && one.at(-1 - tail) === other.at(-1 - tail)) tail++;
  return { head, tail };
}
