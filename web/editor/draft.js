// One file being edited: its text, its history, and what the server says about it. Fires "change".
import { call } from "../common/api.js";

/** @import {Finding, Outline} from "../types.js" */

// Keystrokes closer together than this are undone as one.
const typingPause = 800;
const outlineDelay = 120;
const lintDelay = 400;

export class Draft extends EventTarget {
  /** @type {?string} what was last seen on disk; null if there was no file */
  base = null;
  text = "";
  /** @type {Outline} */
  outline = { regions: [], sound: true, exported: {}, tokens: 0, preview: [] };
  /** The text that `outline` describes, which lags behind while someone types. */
  outlinedText = "";
  /** @type {?Finding[]} null until the first check */
  findings = null;
  /** @type {string[]} */
  past = [];
  /** @type {string[]} */
  future = [];
  #lintedText = "";
  #lastTyped = 0;
  #outlineTimer = 0;
  #lintTimer = 0;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /**
   * @param {string} project
   * @param {string} file
   */
  constructor(project, file) {
    super();
    this.project = project;
    this.file = file;
  }

  get isDirty() {
    return this.text !== (this.base ?? "");
  }

  /**
   * @param {string} name
   * @param {object} fields
   */
  ask(name, fields = {}) {
    return call(name, { project: this.project, file: this.file, text: this.text, ...fields });
  }

  /**
   * Runs after all that was asked for earlier, so that quick keys act on each other's results.
   * @template T
   * @param {() => Promise<T>} task
   */
  inTurn(task) {
    const result = this.#queue.then(task);
    this.#queue = result.catch(() => undefined);
    return result;
  }

  /** Takes up what is on disk, unless there are unsaved edits. */
  load() {
    return this.inTurn(async () => {
      const { text } = await this.ask("read", { text: "" });
      if (!this.isDirty && text !== this.base) {
        this.base = text;
        this.text = text ?? "";
        this.past = [];
        this.future = [];
      }
      await this.#settle();
    });
  }

  /** @param {string} text */
  type(text) {
    if (Date.now() - this.#lastTyped > typingPause) this.past.push(this.text);
    this.#lastTyped = Date.now();
    this.text = text;
    this.future = [];
    this.#announce();
    clearTimeout(this.#outlineTimer);
    this.#outlineTimer = setTimeout(() => this.#settle(), outlineDelay);
  }

  /** @param {string} text */
  async replace(text) {
    if (text !== this.text) {
      this.past.push(this.text);
      this.future = [];
      this.text = text;
    }
    this.#lastTyped = 0;
    await this.#settle();
  }

  /** @param {object} operation as `apply_operation` on the server takes it */
  async apply(operation) {
    await this.replace((await this.ask("operate", { operation })).text);
  }

  /** @param {object} operation */
  operate(operation) {
    return this.inTurn(() => this.apply(operation));
  }

  /** @param {Finding} [finding] all that can be fixed, if none is given */
  fix(finding) {
    return this.inTurn(async () => {
      if (finding && this.#lintedText !== this.text) throw new Error("The text has changed since that was found.");
      await this.replace((await this.ask("fix", { line: finding?.line, rule: finding?.rule })).text);
      await this.#lint();
    });
  }

  undo() {
    return this.#travel(this.past, this.future);
  }

  redo() {
    return this.#travel(this.future, this.past);
  }

  /**
   * Gives what is on disk instead, if someone else wrote first.
   * @param {string} text
   * @returns {Promise<{saved: boolean, disk: ?string}>}
   */
  save(text) {
    return this.inTurn(async () => {
      const result = await this.ask("save", { base: this.base, text });
      if (result.saved) this.base = text;
      this.#announce();
      return result;
    });
  }

  /**
   * @param {string[]} from
   * @param {string[]} to
   */
  #travel(from, to) {
    return this.inTurn(async () => {
      const text = from.pop();
      if (text === undefined) return;
      to.push(this.text);
      this.text = text;
      this.#lastTyped = 0;
      await this.#settle();
    });
  }

  async #settle() {
    this.#announce();
    const text = this.text;
    const outline = await this.ask("outline");
    if (text !== this.text) return;
    this.outline = outline;
    this.outlinedText = text;
    this.#announce();
    clearTimeout(this.#lintTimer);
    this.#lintTimer = setTimeout(() => this.#lint(), this.findings ? lintDelay : 0);
  }

  async #lint() {
    clearTimeout(this.#lintTimer);
    const text = this.text;
    const findings = await this.ask("lint");
    if (text !== this.text) return;
    this.findings = findings;
    this.#lintedText = text;
    this.#announce();
  }

  /**
   * The findings on lines `first` to `last`; none while their line numbers may be out of date.
   * @param {number} first
   * @param {number} last
   */
  findingsOn(first, last = first) {
    if (this.#lintedText !== this.text) return [];
    return (this.findings ?? []).filter(({ line }) => line >= first && line <= last);
  }

  #announce() {
    this.dispatchEvent(new Event("change"));
  }
}
