// The view, project and file live in the address, so that Back and Reload work.

/** @typedef {{view: string, project: string, file: string}} Route */

/** @returns {Route} */
export function currentRoute() {
  const fields = new URLSearchParams(location.hash.slice(1));
  return { view: fields.get("view") ?? "", project: fields.get("project") ?? "", file: fields.get("file") ?? "" };
}

/** @param {Partial<Route>} changes */
export function linkTo(changes) {
  const fields = Object.entries({ ...currentRoute(), ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(fields)}`;
}
