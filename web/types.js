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

/** @typedef {{file: string, loaded: boolean, why: string, tokens: number}} ContextRow */
/** @typedef {{title: string, files: ContextRow[]}} AgentContext */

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

/** @typedef {{relation: string, text: string, file: ?string, line: ?number}} Match */
/** @typedef {{source: string, origin: string, file: ?string, line: ?number, quote: string, time: ?string}} Evidence */

/** @typedef {{kind: "check" | "word" | "move", text: string, examples: Evidence[]}} Remedy */

/**
 * @typedef {object} Memory
 * @property {string} id
 * @property {string} key
 * @property {string} value
 * @property {string} scope
 * @property {string} category
 * @property {string} status
 * @property {?string} reason
 * @property {number} conversations
 * @property {Evidence[]} evidence
 * @property {Match[]} conflicts the line that it repeats or contradicts
 * @property {boolean} replaces whether accepting it takes that line away
 * @property {string[]} alike other wordings that its row stands for
 * @property {"pending" | "questioned" | "blocked" | "global" | "ignored"} kind what it asks, if it waits
 * @property {Remedy[]} [remedies] for an ignored rule, best first
 * @property {string} seen sent back with a decision, which is refused if the memory has changed since
 */

/** @typedef {{id: string, value: string, what: string}} SideEffect of a decision, on a memory */
/** @typedef {{id: string, what: string, value: string, time: string, title?: string, reason: ?string}} MemoryEvent */

/**
 * @typedef {object} Run
 * @property {number} id
 * @property {string} time
 * @property {string} title
 * @property {number} unpublished
 * @property {?number} undone_by
 * @property {MemoryEvent[]} changes
 * @property {{file: string, diff: string}[]} files
 */

/**
 * @typedef {object} Review
 * @property {boolean} enrolled
 * @property {string[]} unwritten why a file does not show what is published
 * @property {Memory[]} inbox best first, with what lies dormant
 * @property {number} inbox_size
 * @property {Memory[]} blocked
 * @property {Memory[]} memories
 * @property {Run[]} dreams
 * @property {Run[]} runs
 * @property {boolean} has_older_runs
 */

/**
 * @typedef {object} Routine
 * @property {string} id
 * @property {string} name
 * @property {string} text
 * @property {number} conversations
 * @property {Evidence[]} evidence
 * @property {Turn[][]} turns around the first pieces of evidence
 * @property {{agent: string, file: string, content: string, covered_by: ?string}} skill
 */

/** @typedef {{kind: string, text: string, quoted: boolean}} Turn */
/** @typedef {{memory: Memory, history: MemoryEvent[], conversations: Turn[][]}} Receipt */

/**
 * @typedef {object} Hit
 * @property {string} id
 * @property {string} kind
 * @property {string} role a turn's kind, or a memory's status
 * @property {string} source
 * @property {?string} time
 * @property {string} text
 * @property {string} excerpt
 * @property {?string} conversation a memory has none
 * @property {string} title of the conversation
 * @property {?string} resume
 */

/** @typedef {{source: string, title: string, time: ?string, importance: number, concepts: string[]}} Entry */
/** @typedef {{entries: Entry[], memories: {time: string, status: string}[]}} Pictures */

/** @typedef {{corrections: number, failures: number}} Friction */

/**
 * @typedef {object} Backtest
 * @property {?string} nothing_found
 * @property {number} conversations
 * @property {number} mean_block_tokens
 * @property {{first: Evidence, again: Evidence}[]} repeats
 * @property {{value: string, before: Friction, after: Friction}[]} rules
 */

export {};
