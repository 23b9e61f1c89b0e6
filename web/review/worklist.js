/**
 * The rows of one list as a person works through it. A row keeps its place once it is shown, also after the server has
 * stopped listing it, so nothing slides under the pointer or the focus.
 * @template {{id: string}} T
 */
export class Worklist {
  /** @type {T[]} as each was last listed */
  shown = [];
  /** @type {T[]} */
  #listed = [];

  /**
   * @param {T[]} listed best first
   * @param {number} batch how many more are shown at a time
   */
  constructor(listed, batch) {
    this.batch = batch;
    this.update(listed);
  }

  /** @param {T[]} listed */
  update(listed) {
    const known = new Set([...this.#listed, ...this.shown].map(({ id }) => id));
    const arrived = listed.filter(({ id }) => !known.has(id)).slice(0, this.batch);
    this.#listed = listed;
    this.shown = [...this.shown.map((row) => this.find(row.id) ?? row), ...arrived];
  }

  /** @param {string} id */
  find(id) {
    return this.#listed.find((row) => row.id === id);
  }

  get hidden() {
    const shown = new Set(this.shown.map(({ id }) => id));
    return this.#listed.filter(({ id }) => !shown.has(id));
  }

  get open() {
    return this.shown.filter(({ id }) => this.find(id));
  }

  showMore() {
    this.shown.push(...this.hidden.slice(0, this.batch));
  }
}
