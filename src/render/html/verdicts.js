// What a diff's test said of each box, in words. It tests a function over all its calls, not each call path.

/** @typedef {import('./panels.js').Box} Box */

// As change_verdict has them.
const [UNTESTED, NOISE, REAL] = [0, 1, 2];
const VERDICT_WORDS = ['untested, may be noise', 'noise', 'real'];

/**
 * @param {Box} box
 * @param {'self' | 'total'} amount
 */
export function verdictInWords({ verdicts }, amount) {
    return VERDICT_WORDS[verdicts[amount]];
}

/** @param {Box} box */
export function verdictInAWord({ verdicts }) {
    return ['untested', 'noise', 'real'][verdicts.total];
}

/**
 * The verdict on the total of several functions, whose sum was not tested itself.
 * @param {Box[]} boxes
 */
export function verdictOnAll(boxes) {
    const all = [...new Map(boxes.map(({ frame, verdicts }) => [frame, verdicts.total])).values()];
    const count = (/** @type {number} */ verdict) => all.filter((own) => own === verdict).length;
    if (all.length === 1) return VERDICT_WORDS[all[0]];
    if (count(REAL)) return `real in ${count(REAL)} of ${all.length} functions`;
    return VERDICT_WORDS[count(NOISE) === all.length ? NOISE : UNTESTED];
}
