// All that was typed into one file, as a row of versions. It is plain data, needs no server and outlives a reload.

/**
 * @typedef {object} TypedJson
 * @property {string} typed as it was typed, valid or not
 * @property {string} origin the text whose regions it is an edit of
 * @property {string} result what it last made of `origin`
 * @property {boolean} isApplied whether the version's text has all of it
 */

/**
 * @typedef {object} Version never changed, only replaced
 * @property {string} text
 * @property {?TypedJson} json
 * @property {number} era which of `bases` it builds on
 */

export class History {
  /** @type {Version} */
  now = { text: "", json: null, era: 0 };
  /** @type {Version[]} */
  past = [];
  /** @type {Version[]} */
  future = [];
  /** @type {?string} as last seen; null for no file */
  disk = null;
  /** @type {(?string)[]} what was on disk in each era. Another writer begins a new era; a save of ours does not. */
  bases = [null];

  get base() {
    return this.bases[this.now.era];
  }

  /** Typed JSON that the text does not have yet. */
  get waitingJson() {
    return this.now.json?.isApplied === false ? this.now.json : null;
  }

  get isDirty() {
    return this.now.text !== (this.disk ?? "") || this.waitingJson !== null;
  }

  /** Whether the disk has a change that this version was not built on, so that a save would erase it. */
  get isBehind() {
    return this.base !== this.disk;
  }

  /** @param {Version} version */
  step(version) {
    this.past.push(this.now);
    this.now = version;
    this.future = [];
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  /**
   * The first version of a new era.
   * @param {?string} disk
   * @returns {Version}
   */
  versionOf(disk) {
    return { text: disk ?? "", json: null, era: this.bases.push(disk) - 1 };
  }

  /**
   * Takes up another writer's text, unless that would hide an edit.
   * @param {?string} disk
   */
  see(disk) {
    if (disk === this.disk) return;
    const hadEdits = this.isDirty || this.isBehind;
    this.disk = disk;
    if (this.now.text === disk) this.bases[this.now.era] = disk;
    else if (!hadEdits) {
      if (this.now.text) this.past.push(this.now);
      this.now = this.versionOf(disk);
    }
  }

  /** @param {Version} version */
  noteSaved({ text, era }) {
    this.disk = this.bases[era] = text;
  }

  /**
   * Its data, with at most so many steps in either direction.
   * @param {number} steps
   */
  trimmed(steps) {
    const nearest = (/** @type {Version[]} */ versions) => versions.slice(Math.max(0, versions.length - steps));
    return { ...this, past: nearest(this.past), future: nearest(this.future) };
  }

  /**
   * @param {Version[]} from
   * @param {Version[]} to
   */
  #travel(from, to) {
    const version = from.pop();
    if (!version) return;
    to.push(this.now);
    this.now = version;
  }
}

/**
 * JSON that is applied would now describe an older text, and goes. JSON that waits stays, to be merged.
 * @param {Version} version
 * @param {string} text
 * @returns {Version}
 */
export function withText(version, text) {
  if (text === version.text) return version;
  return { ...version, text, json: version.json?.isApplied ? null : version.json };
}
