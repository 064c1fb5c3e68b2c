// What a diff's test said of each function. It tests a function over all its calls, not each call path.
import { report } from './report.js';

/** @typedef {import('./report.js').Frame} Frame */

// As change_verdict has them.
const [UNTESTED, NOISE, REAL] = [0, 1, 2];
const VERDICT_WORDS = ['untested, may be noise', 'noise', 'real'];
const UNCHANGED_COLOR = '#e2e2e2';

const verdicts = new Map(report.changes.map(([number, self, total]) => [number, { self, total }]));

/** @param {Frame} frame */
function verdictOn({ number }) {
    return number === report.panels[0].tree[0][1] ? { self: UNTESTED, total: report.onWhole }
        : verdicts.get(number) ?? { self: UNTESTED, total: UNTESTED };
}

/**
 * @param {Frame} frame
 * @param {'self' | 'total'} amount
 */
export function verdictInWords(frame, amount) {
    return VERDICT_WORDS[verdictOn(frame)[amount]];
}

/** @param {Frame} frame */
export function verdictInAWord(frame) {
    return ['untested', 'noise', 'real'][verdictOn(frame).total];
}

/**
 * Noise gets no colour.
 * @param {import('./panels.js').Box} box
 */
export function colorOfChange({ frame, color }) {
    const { self, total } = verdictOn(frame);
    return total === NOISE && self !== REAL ? UNCHANGED_COLOR : color;
}

/**
 * The verdict on the total of several functions, whose sum was not tested itself.
 * @param {Frame[]} frames
 */
export function verdictOnAll(frames) {
    const count = (/** @type {number} */ verdict) => frames.filter((frame) => verdictOn(frame).total === verdict).length;
    if (frames.length === 1) return verdictInWords(frames[0], 'total');
    if (count(REAL)) return `real in ${count(REAL)} of ${frames.length} functions`;
    return VERDICT_WORDS[frames.length && count(NOISE) === frames.length ? NOISE : UNTESTED];
}
