// The commonest concepts, each near those that it is mentioned with.
import { fill, h, svg } from "../common/dom.js";
import { countOf } from "../common/format.js";
import { emptyState, panel } from "../common/widgets.js";
import { fitted, pressable } from "./chart.js";
import { sourceList } from "./sources.js";

/** @import {Entry} from "../types.js" */
/** @typedef {{name: string, entries: Entry[]}} Concept */
/** @typedef {{x: number, y: number, width: number, height: number}} Box by its centre */
/** @typedef {Box & {concept: Concept, fontSize: number, neighbour?: Box}} Label */

const mostConcepts = 30;
const mapHeight = 320;
const gap = 16;
const gridStep = 8;

/** @param {Entry[]} entries */
function commonestConcepts(entries) {
  const mentions = entries.flatMap((entry) => entry.concepts.map((name) => ({ name, entry })));
  return [...Map.groupBy(mentions, ({ name }) => name)]
    .map(([name, found]) => ({ name, entries: found.map(({ entry }) => entry) }))
    .sort((a, b) => b.entries.length - a.entries.length)
    .slice(0, mostConcepts);
}

/**
 * The share of their sources that two concepts have in common.
 * @param {Concept} a
 * @param {Concept} b
 */
function affinity(a, b) {
  const shared = a.entries.filter(({ concepts }) => concepts.includes(b.name)).length;
  return shared / (a.entries.length + b.entries.length - shared);
}

/**
 * Where a box fits nearest to its own centre, if it fits anywhere.
 * @param {Box} wanted
 * @param {Box[]} taken
 * @param {number} mapWidth
 */
function nearestFreePlace({ x: wantedX, y: wantedY, width, height }, taken, mapWidth) {
  let best;
  for (let y = height; y <= mapHeight - height; y += gridStep) {
    for (let x = width / 2 + 4; x <= mapWidth - width / 2 - 4; x += gridStep) {
      // Sideways counts for less, because the map is wider than it is high.
      const distance = Math.hypot((x - wantedX) / 2, y - wantedY);
      if (best && distance >= best.distance) continue;
      const collides = taken.some(
        (box) =>
          Math.abs(box.x - x) < (box.width + width) / 2 + gap && Math.abs(box.y - y) < (box.height + height) / 2 + gap,
      );
      if (!collides) best = { x, y, distance };
    }
  }
  return best;
}

/**
 * @param {Concept[]} concepts
 * @param {number} mapWidth
 */
function layOut(concepts, mapWidth) {
  const ruler = new OffscreenCanvas(1, 1).getContext("2d");
  /** @type {Label[]} */
  const labels = [];
  for (const concept of concepts) {
    const fontSize = 11 + (6 * concept.entries.length) / concepts[0].entries.length;
    if (ruler) ruler.font = `${fontSize}px system-ui, sans-serif`;
    const size = { width: (ruler?.measureText(concept.name).width ?? 0) + 20, height: fontSize + 12 };
    const related = labels
      .map((label) => ({ label, share: affinity(concept, label.concept) }))
      .filter(({ share }) => share > 0);
    const neighbour = related.sort((a, b) => b.share - a.share).at(0)?.label;
    const wanted = { x: neighbour?.x ?? mapWidth / 2, y: neighbour?.y ?? mapHeight / 2, ...size };
    const place = nearestFreePlace(wanted, labels, mapWidth);
    if (place) labels.push({ ...size, x: place.x, y: place.y, concept, fontSize, neighbour });
  }
  return labels;
}

/**
 * @param {Label} label
 * @param {(concept: Concept) => void} choose
 */
function labelShape({ x, y, width, height, concept, fontSize }, choose) {
  const description = `${concept.name}, ${countOf(concept.entries.length, "source")}`;
  return svg(
    "g",
    { class: "concept", "data-key": concept.name, ...pressable(description, () => choose(concept)) },
    svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: height / 2 }),
    svg("text", { x, y, "font-size": fontSize }, concept.name),
  );
}

/**
 * @param {string} project
 * @param {Entry[]} entries
 */
export function conceptPanel(project, entries) {
  const concepts = commonestConcepts(entries);
  if (concepts.length === 0)
    return panel("Concepts", "", emptyState("No concepts yet", "`cm dream` finds them in your conversations."));
  const sources = h("div", { class: "sources" });
  let chosen = concepts[0];

  /** @param {Element} map */
  function showChoice(map) {
    for (const shape of map.querySelectorAll(".concept")) {
      shape.setAttribute("aria-pressed", String(shape.getAttribute("data-key") === chosen.name));
    }
    const title = h("h3", { class: "body" }, `${chosen.name}: ${countOf(chosen.entries.length, "source")}`);
    fill(sources, title, sourceList(project, chosen.entries));
  }

  const drawing = fitted((width) => {
    const labels = layOut(concepts, width);
    const links = labels.map(({ x, y, neighbour: to }) => to && svg("line", { x1: x, y1: y, x2: to.x, y2: to.y }));
    const map = svg("svg", { class: "map", width, height: mapHeight, role: "group", "aria-label": "Map" }, ...links);
    /** @param {Concept} concept */
    const choose = (concept) => {
      chosen = concept;
      showChoice(map);
    };
    map.append(...labels.map((label) => labelShape(label, choose)));
    showChoice(map);
    return map;
  });
  return panel(
    "Concepts",
    "A line joins those that come up together",
    h("div", { class: "concepts" }, drawing, sources),
  );
}
