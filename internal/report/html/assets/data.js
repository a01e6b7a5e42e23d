// The report's data, as data.go writes it.

/**
 * @typedef {object} Entry A submission, as the scoreboard shows it.
 * @property {string} [link] Its name in a URL, if its path is not unique.
 * @property {string} path
 * @property {number} person An index into Index.people.
 * @property {number} problem An index into Index.problems.
 * @property {number} suite An index into Index.suites.
 * @property {string} verdict
 * @property {boolean} [fault] The judge failed on it, perhaps after its first failure.
 * @property {boolean} [ungraded] Its CE says that no program was found.
 * @property {boolean} [late]
 * @property {number} score
 * @property {number} max
 * @property {number} cpu The longest, in milliseconds.
 * @property {number} memory The largest, in KiB.
 * @property {number} [wall] The wall limit, if a test went over that and not over the time limit.
 */

/**
 * @typedef {object} Index
 * @property {Entry[]} entries
 * @property {string[]} people
 * @property {string[]} problems
 * @property {string[][]} suites Lists of test names.
 * @property {{path: string, reason: string}[]} skipped
 * @property {string[]} warnings
 * @property {number} chunk How many details are in one chunk.
 * @property {Class} [class] A feedback page has none.
 * @property {string} [owner] Whose feedback page this is.
 */

/**
 * @typedef {object} Excerpt
 * @property {string} text Up to the first difference, if one is marked.
 * @property {string} [rest] From the first difference on.
 * @property {number} [line] The line of the first difference.
 * @property {number} size
 * @property {number} [before]
 * @property {number} [after]
 */

/**
 * @typedef {object} Dialogue
 * @property {{line: number, from: string, text: string, cut?: boolean, unended?: boolean}[] | null} lines
 * @property {number} total
 * @property {boolean} [differs]
 */

/**
 * @typedef {object} Failure
 * @property {Excerpt} input
 * @property {number} [pass]
 * @property {Excerpt} [passInput]
 * @property {Excerpt} expected
 * @property {Excerpt} got
 * @property {Excerpt} stderr
 * @property {Excerpt} feedback
 * @property {boolean} [interactive]
 * @property {Dialogue} [dialogue]
 */

/** @typedef {{credit?: number, message?: string, failure?: Failure}} TestExtras */
/** @typedef {TestExtras & {name: string, hidden: boolean, verdict: string, cpu: number, memory: number, wall?: number}} Test */
/** @typedef {{name: string, score: number, max_score: number, blocked_by?: string, includes?: string[]}} Group */
/** @typedef {{file: string, line: number, kind: string, message: string, source?: string}} Diagnosis */

/**
 * @typedef {object} Detail The rest of a submission, with its tests in columns.
 * @property {string} language
 * @property {string} isolation
 * @property {{cpu_ms: number, wall_ms: number, memory_kib: number}} limits
 * @property {boolean} [partial]
 * @property {boolean} [cached]
 * @property {string} [compiler]
 * @property {string} [note]
 * @property {string} [own] The package's own result, in words.
 * @property {Diagnosis} [diagnosis] Of the first failure.
 * @property {string} [message] Why the judge failed, if no test was the cause.
 * @property {Group[]} [groups]
 * @property {Source} source
 * @property {string[]} verdicts
 * @property {number[]} cpu In tenths of a millisecond.
 * @property {number[]} memory
 * @property {boolean[]} hidden
 * @property {number[]} [waited] The tests that went over the wall limit and not over the time limit.
 * @property {Record<number, TestExtras>} remarks
 */

/** @type {Index} */
const index = JSON.parse(document.getElementById("index").textContent);

/**
 * Decompresses the details of one submission.
 * @param {number} n An index into index.entries.
 * @returns {Promise<{detail: Detail, tests: Test[]}>}
 */
async function loadDetail(n) {
  const packed = document.getElementById(`chunk-${Math.floor(n / index.chunk)}`).textContent;
  const bytes = Uint8Array.from(atob(packed), (c) => c.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  /** @type {Detail} */
  const detail = (await new Response(stream).json())[n % index.chunk];
  const tests = index.suites[index.entries[n].suite].map((name, i) => ({
    name,
    verdict: detail.verdicts[i],
    cpu: detail.cpu[i] / 10,
    memory: detail.memory[i],
    hidden: detail.hidden[i],
    ...detail.remarks[i],
  }));
  for (const i of detail.waited ?? []) tests[i].wall = detail.limits.wall_ms;
  return { detail, tests };
}
