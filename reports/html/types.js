// The parts of the JSON report that the page reads. reports/formats/json_fields.hpp lists all of its keys.

/** @typedef {"new" | "inherited" | "unmeasured"} Attribution */

/**
 * @typedef {object} Frame
 * @property {number} timeUs
 * @property {number} connection
 * @property {string} direction
 * @property {string} verb
 * @property {string} subject
 * @property {number} size
 * @property {string} fate
 * @property {number} [releasedUs]
 */

/** @typedef {{rule: string, action: string, openedUs: number, closedUs: ?number}} RuleWindow */
/** @typedef {{proxy: string, frames: Frame[], windows: RuleWindow[], gapsUs?: number[]}} ProxyTimeline */

/**
 * @typedef {object} WireChange
 * @property {string} proxy
 * @property {string} rule
 * @property {string} direction
 * @property {string} verb
 * @property {string} subject
 * @property {number} baseline
 * @property {number} mutant
 */

/**
 * @typedef {object} Cell
 * @property {string} id
 * @property {string} fixture
 * @property {string} name
 * @property {string} file
 * @property {?number} line
 * @property {string} verdict
 * @property {boolean} finding
 * @property {?string} reason
 * @property {string} why
 * @property {string} expect
 * @property {Attribution} [attribution]
 * @property {string} [atBase]
 * @property {?number} marks
 * @property {?number} baselineMarks
 * @property {string[]} redChecks
 * @property {number} runs
 * @property {number} kills
 * @property {?string} control
 * @property {number} durationMs
 * @property {?string} log
 * @property {string} expectRed
 * @property {?string} build
 * @property {string} command
 * @property {?string} note
 * @property {{file: string, find: string, replace: string}[]} edits
 * @property {string} diff
 * @property {string} rerun
 * @property {WireChange[]} [wire]
 * @property {string[]} [steps]
 * @property {object} [schedule]
 * @property {ProxyTimeline[]} [timeline]
 * @property {string} [operator]
 * @property {string} [replacement]
 * @property {string} [accepted]
 * @property {string[]} [killingTests]
 * @property {?string} [function]
 */

/**
 * @typedef {object} Baseline
 * @property {?string} build
 * @property {string} command
 * @property {?string} failure
 * @property {Attribution} [attribution]
 * @property {string[]} redChecks
 * @property {string[]} checks
 * @property {number} marks
 * @property {number} durationMs
 * @property {?string} log
 * @property {ProxyTimeline[]} [timeline]
 */

/** @typedef {{path: string, guard: ?string, why: ?string}} Fixture */
/** @typedef {{kind: string, fixture: string, name: string, detail: string}} ProofChange */
/** @typedef {{baseline: number, name: string, redIn: string[], namedBy: string[]}} CheckResult */
/** @typedef {{rank: number, kind: string, file: string, function: ?string, line: number, condition: string, cells: string[]}} Gap */
/** @typedef {{name: string, worth: string, kills: number, soleKills: number, coveredBy: string[]}} TestWorth */
/** @typedef {{file: string, line: ?number, reason: string}} SkippedPlace */
/** @typedef {{id: string, file: string, operator: string, original: string, reason: string, why: string}} StaleAcceptance */

/**
 * @typedef {object} Scan
 * @property {string} strategy
 * @property {boolean} listed
 * @property {boolean} onlyChanges
 * @property {?number} minScore
 * @property {Record<string, number>} skipped
 * @property {SkippedPlace[]} skippedPlaces
 * @property {StaleAcceptance[]} staleAcceptances
 */

/**
 * @typedef {object} Report
 * @property {boolean} complete
 * @property {?string} cut
 * @property {number} exitCode
 * @property {?string} revision
 * @property {?string} uncommitted
 * @property {?string} [suiteRevision]
 * @property {string} isolation
 * @property {number} jobs
 * @property {?{index: number, count: number, total: number}} shard
 * @property {number} [unselected]
 * @property {number} durationMs
 * @property {?number} score
 * @property {number} scoredCells
 * @property {Record<string, number>} counts
 * @property {string[]} notices
 * @property {Scan} [scan]
 * @property {Gap[]} [gaps]
 * @property {TestWorth[]} [testWorth]
 * @property {{base: string, head: string, proofChanges: ProofChange[], faults: string[]}} [gate]
 * @property {string} [gateOutcome]
 * @property {Fixture[]} fixtures
 * @property {Baseline[]} baselines
 * @property {Cell[]} cells
 * @property {CheckResult[]} checkResults
 * @property {Record<string, string>} sources
 */

/**
 * One of the page's tabs.
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {HTMLElement} pane What the keys scroll.
 * @property {boolean} [isNarrowed] It keeps only the cells of the address's path, function and check.
 * @property {(route: import("./route.js").Route) => void} show
 * @property {(key: string) => boolean} [press] True if it took the key.
 */

export {};
