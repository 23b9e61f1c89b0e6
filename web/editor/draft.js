// One file being edited: every change to its history, and what the server says about it. Fires "change".
// Typing enters the history at once. What the server works out enters it only if nothing was typed meanwhile.
import { call, Unreachable } from "../common/api.js";
import { messageOf } from "../common/format.js";
import { withText } from "./history.js";
import { formatRegions, parseRegions } from "./regions_json.js";

/** @import {History, TypedJson, Version} from "./history.js" */
/** @import {Finding, Outline} from "../types.js" */
/** @typedef {{action: string, region?: string, item?: string} & Record<string, unknown>} Operation */

// Keystrokes closer together than this are undone as one.
const typingPause = 800;
const outlineDelay = 120;
const lintDelay = 400;

/** Gives a function that runs each task after those before it. */
function queue() {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  /** @type {<T>(task: () => T | Promise<T>) => Promise<T>} */
  return async (task) => {
    const result = last.then(task);
    last = result.catch(() => undefined);
    // Awaited, so that a failure which nobody handles is still reported.
    return await result;
  };
}

export class Draft extends EventTarget {
  /** @type {Outline} */
  outline = { regions: [], sound: true, exported: { regions: [] }, tokens: 0, preview: [] };
  /** @type {Version} what `outline` describes, which lags behind while someone types */
  outlined = { text: "", json: null, era: 0 };
  /** Why the JSON of `outlined` is not applied. */
  jsonProblem = "";
  /** @type {?Finding[]} null until the first check */
  findings = null;
  /** Why the server cannot be reached, until it answers again. */
  outage = "";
  /** Whether an input method is in the middle of a word. */
  isComposing = false;
  /** For commands, so that quick keys act on each other's results. */
  inTurn = queue();
  #onDisk = queue();
  #lintedText = "";
  #stepEnds = 0;
  #outlineTimer = 0;
  #lintTimer = 0;

  /**
   * @param {string} project
   * @param {string} file
   * @param {History} history
   */
  constructor(project, file, history) {
    super();
    this.project = project;
    this.file = file;
    this.history = history;
  }

  get text() {
    return this.history.now.text;
  }

  /** @returns {TypedJson} what the JSON mode shows */
  get json() {
    const { text } = this.outlined;
    const exported = () => formatRegions(this.outline.exported);
    return this.history.now.json ?? { typed: exported(), origin: text, result: text, isApplied: true };
  }

  /**
   * @param {string} name
   * @param {object} fields
   */
  async ask(name, fields = {}) {
    let outage = "";
    try {
      return await call(name, { project: this.project, file: this.file, text: this.text, ...fields });
    } catch (error) {
      if (error instanceof Unreachable) outage = error.message;
      throw error;
    } finally {
      if (outage !== this.outage) {
        this.outage = outage;
        this.#announce();
      }
    }
  }

  /** Looks at what is on disk. */
  async load() {
    await this.#onDisk(async () => {
      const { text } = await this.ask("read", { text: "" });
      const before = this.history.now;
      this.history.see(text);
      if (this.history.now !== before) this.#stepEnds = 0;
    });
    this.#announce();
    await this.#catchUp();
  }

  /**
   * Gives false if someone else wrote first.
   * @param {Version} version
   */
  save(version) {
    return this.#onDisk(async () => {
      const { saved, disk } = await this.ask("save", { base: this.history.bases[version.era], text: version.text });
      if (saved) this.history.noteSaved(version);
      else this.history.see(disk);
      this.#planCatchUp();
      return disk === version.text;
    });
  }

  /** @param {string} text */
  typeText(text) {
    this.#type(withText(this.history.now, text));
  }

  /** @param {string} typed */
  typeJson(typed) {
    this.#type({ ...this.history.now, json: { ...this.json, typed, isApplied: false } });
  }

  /** @param {boolean} isComposing */
  compose(isComposing) {
    this.isComposing = isComposing;
    if (isComposing) return;
    this.#stepEnds = Date.now() + typingPause;
    this.#planCatchUp();
  }

  /** In another mode, typing is a step of its own, and JSON that was merged is shown with what it was merged with. */
  noteNewMode() {
    const { now } = this.history;
    if (now.json?.isApplied && now.json.result !== now.text) this.history.now = { ...now, json: null };
    this.#stepEnds = 0;
    this.#planCatchUp();
  }

  /** Waits until typed JSON is applied or refused, and the outline describes the text. */
  async settle() {
    while (this.outlined !== this.history.now) await this.#catchUp();
  }

  /**
   * @param {Operation} operation as `apply_operation` on the server takes it
   * @param {Version} seen what was shown when the person began, perhaps before a change on disk was taken up
   */
  apply(operation, seen = this.outlined) {
    return this.#change(async (now) => {
      const from = now.era === seen.era ? now : seen;
      const items = this.outline.regions.find(({ name }) => name === operation.region)?.items ?? [];
      if (from === now && operation.item && !items.some(({ address }) => address === operation.item))
        throw new Error("That item has changed meanwhile.");
      return [withText(from, (await this.ask("operate", { text: from.text, operation })).text)];
    });
  }

  /**
   * @param {Operation} operation
   * @param {Version} seen
   */
  operate(operation, seen = this.outlined) {
    return this.inTurn(() => this.apply(operation, seen));
  }

  /** @param {Finding} [finding] all that can be fixed, if none is given */
  async fix(finding) {
    const linted = this.#lintedText;
    await this.#command(async (now) => {
      if (finding && linted !== now.text) throw new Error("The text has changed since that was found.");
      return [withText(now, (await this.ask("fix", { line: finding?.line, rule: finding?.rule })).text)];
    });
    await this.#lint();
  }

  /** The disk's text becomes the step before the merged one, so that Undo takes back only one's own edit. */
  mergeWithDisk() {
    return this.#command(async (now) => {
      const theirs = this.history.versionOf(this.history.disk);
      const { text } = await this.ask("merge", { base: this.history.base, other: theirs.text });
      return [theirs, { ...withText(now, text), era: theirs.era }];
    });
  }

  keepMine() {
    const { era } = this.history.versionOf(this.history.disk);
    return this.#command((now) => [{ ...now, era }]);
  }

  takeDisk() {
    return this.#command(() => [this.history.versionOf(this.history.disk)]);
  }

  discardJson() {
    return this.#command((now) => [{ ...now, json: null }]);
  }

  undo() {
    return this.#travel(() => this.history.undo());
  }

  redo() {
    return this.#travel(() => this.history.redo());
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

  /** @param {Version} version */
  #type(version) {
    if (version === this.history.now) return;
    if (Date.now() > this.#stepEnds) this.history.step(version);
    else this.history.now = version;
    this.#stepEnds = this.isComposing ? Infinity : Date.now() + typingPause;
    this.#planCatchUp();
  }

  #planCatchUp() {
    this.#announce();
    clearTimeout(this.#outlineTimer);
    if (!this.isComposing) this.#outlineTimer = setTimeout(() => this.#catchUp().catch(unlessOutage), outlineDelay);
  }

  /** @param {() => void} move */
  #travel(move) {
    return this.inTurn(() => {
      move();
      this.#stepEnds = 0;
      this.#announce();
      this.#catchUp().catch(unlessOutage);
    });
  }

  /** @param {(now: Version) => Version[] | Promise<Version[]>} stepsFrom */
  #command(stepsFrom) {
    return this.inTurn(() => this.#change(stepsFrom));
  }

  /** @param {(now: Version) => Version[] | Promise<Version[]>} stepsFrom asked again if someone types meanwhile */
  async #change(stepsFrom) {
    let before, steps;
    do {
      await this.settle();
      before = this.history.now;
      steps = await stepsFrom(before);
    } while (before !== this.history.now);
    for (const version of steps) if (version !== before) this.history.step(version);
    this.#stepEnds = 0;
    this.#announce();
    await this.settle();
  }

  /**
   * JSON is applied to the text that it was typed against, and merged with what has changed since.
   * @param {Version} version
   * @returns {Promise<{applied: Version, problem: string}>}
   */
  async #withJsonApplied(version) {
    const { json } = version;
    if (!json || json.isApplied) return { applied: version, problem: "" };
    try {
      const operation = { action: "match", data: parseRegions(json.typed) };
      const { text: result } = await this.ask("operate", { text: json.origin, operation });
      const { text, clean } =
        version.text === json.result
          ? { text: result, clean: true }
          : await this.ask("merge", { base: json.result, text: result, other: version.text });
      return { applied: { ...version, text, json: clean ? { ...json, result, isApplied: true } : null }, problem: "" };
    } catch (error) {
      if (error instanceof Unreachable) throw error;
      return { applied: version, problem: messageOf(error).replace(`${this.file}: `, "") };
    }
  }

  async #catchUp() {
    const version = this.history.now;
    const { applied, problem } = await this.#withJsonApplied(version);
    const { text } = applied;
    const outline = text === this.outlined.text ? this.outline : await this.ask("outline", { text });
    if (version !== this.history.now) return;
    this.outlined = this.history.now = applied;
    this.outline = outline;
    this.jsonProblem = problem;
    this.#announce();
    clearTimeout(this.#lintTimer);
    this.#lintTimer = setTimeout(() => this.#lint().catch(unlessOutage), this.findings ? lintDelay : 0);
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

  #announce() {
    this.dispatchEvent(new Event("change"));
  }
}

/**
 * For work that nobody asked for: an outage has a notice of its own.
 * @param {unknown} error
 */
function unlessOutage(error) {
  if (!(error instanceof Unreachable)) throw error;
}
