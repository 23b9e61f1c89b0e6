// The regions as the JSON mode shows them.

/**
 * Without ids, which follow from an item's content and cannot be edited.
 * @param {object} exported
 */
export function formatRegions(exported) {
  return JSON.stringify(exported, (key, value) => (key === "id" ? undefined : value), 2);
}

/** @param {string} json */
function countFields(json) {
  return json.replace(/"(?:[^"\\]|\\.)*"/g, "").split(":").length;
}

/**
 * JSON.parse alone would keep only the last of two fields with one name.
 * @param {string} typed
 */
export function parseRegions(typed) {
  const data = JSON.parse(typed);
  if (countFields(typed) !== countFields(JSON.stringify(data))) throw new Error("an object has the same field twice");
  return data;
}
