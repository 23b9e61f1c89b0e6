// The shapes of the server's replies.

/** @typedef {{root: string, name: string}} Project */
/** @typedef {{name: string, text: string}} Template */
/** @typedef {{home: string, projects: Project[], templates: Template[]}} Welcome */

/** @typedef {{project: Project, home: string, templates: Template[], file: string}} Context what a view is given */

/**
 * @typedef {object} LoadedFile
 * @property {string} path
 * @property {string} name
 * @property {string} reason
 * @property {string[]} agents The titles of those that load it
 * @property {boolean} on_demand
 * @property {string} imported_by
 * @property {boolean} exists
 * @property {boolean} editable
 * @property {number} tokens
 * @property {number} findings
 */

/**
 * @typedef {object} Item
 * @property {string} type
 * @property {string} address
 * @property {number} line
 * @property {number} end_line
 * @property {string} [content]
 * @property {string} [path]
 * @property {string} [description]
 * @property {string} [language]
 * @property {number} [level]
 */

/** @typedef {{name: string, line: number, end_line: number, items: Item[]}} Region */
/** @typedef {{tag: string, start?: number, children: (PreviewNode | string)[]}} PreviewNode */
/** @typedef {{regions: Region[], sound: boolean, exported: object, tokens: number, preview: PreviewNode[]}} Outline */
/** @typedef {{line: number, rule: string, message: string, fixable: boolean, why_no_fix: string}} Finding */

/** @typedef {{text: string, file: ?string, line: ?number}} Match */
/** @typedef {{source: string, origin: string, file: ?string, line: ?number, quote: string, time: ?string}} Evidence */

/**
 * @typedef {object} Memory
 * @property {string} id
 * @property {string} key
 * @property {string} value
 * @property {string} scope
 * @property {string} category
 * @property {string} status
 * @property {?string} reason
 * @property {number} confidence
 * @property {Evidence[]} evidence
 * @property {Match[]} conflicts what the gate found closest
 * @property {"pending" | "blocked" | "global"} [kind] why it waits for review
 */

/** @typedef {{id: string, what: string, value: string, time: string, command: string, reason: ?string}} MemoryEvent */

/**
 * @typedef {object} Run
 * @property {number} id
 * @property {string} time
 * @property {string} command
 * @property {?number} undone_by
 * @property {MemoryEvent[]} changes
 * @property {{file: string, diff: string}[]} files
 */

/** @typedef {{enrolled: boolean, queue: Memory[], memories: Memory[], runs: Run[]}} Review */
/** @typedef {{kind: string, text: string, quoted: boolean}} Turn */
/** @typedef {{memory: Memory, history: MemoryEvent[], conversations: Turn[][]}} Receipt */

/** @typedef {{source: string, title: string, time: ?string, importance: number, concepts: string[]}} Entry */
/** @typedef {{entries: Entry[], memories: {time: string, status: string}[]}} Pictures */

/** @typedef {{corrections: number, failures: number}} Friction */

/**
 * @typedef {object} Backtest
 * @property {?string} nothing_found
 * @property {number} conversations
 * @property {number} mean_block_tokens
 * @property {{first: Evidence, again: Evidence}[]} repeats
 * @property {{value: string, before: Friction, after: Friction, ignored: boolean}[]} rules
 */

export {};
