// The totals of any thread and range, as the server adds them up.
import { panelOf } from '../html/panels.js';
import { labelOfRange, occurrencesOf } from '../html/ranges.js';
import { ofThread, report, rowsOf } from '../html/report.js';
import { change } from '../html/settings.js';
import { asTimes, parseTimes } from '../html/wording.js';
import { Channel, adoptFrames } from './requests.js';

/**
 * @typedef {import('../html/ranges.js').Choice} Choice
 * @typedef {import('../html/report.js').Stretch} Stretch
 * @typedef {import('../html/report.js').StoredPanel} StoredPanel
 */

/** How many of the longest the menu has. Any other can be clicked on the timeline. */
const OFFERED = { task: Infinity, input: 100, timing: 50, route: 50 };

const panelChannel = new Channel('panel');

/** @type {Choice | undefined} */
let lastChoice;
/** @type {{address: string, panel: import('../html/panels.js').Panel, stretches: Stretch[]}} */
let lastTotals = { address: '', panel: panelOf([]), stretches: [] };

/** Until they are in, the page keeps its shape with the totals before, which it greys out. */
export function areTotalsIn() {
    return lastTotals.address === panelChannel.address;
}

/** Draws the page again with what has become known. */
export function refreshChoice() {
    if (lastChoice) lastChoice.isOutdated = true;
    change({}, false);
}

/** @param {{frames: string[][], panels: StoredPanel[]}} answer */
export function panelOfAnswer(answer) {
    const numbers = adoptFrames(answer);
    const [stored] = answer.panels;
    for (const box of stored.tree) box[1] = numbers[box[1]];
    for (const row of stored.functions) row[0] = numbers[row[0]];
    return panelOf([stored]);
}

/** @param {{frames: string[][], panels: StoredPanel[], stretches: unknown[][]}} answer */
function takeTotals(answer) {
    const stretches = /** @type {typeof report.stretches} */ (rowsOf(answer.stretches)).map(({ start, end }) => ({ start, end: end ?? report.whole.end }));
    lastTotals = { address: panelChannel.address, panel: panelOfAnswer(answer), stretches };
    refreshChoice();
}

function takeNoTotals() {
    lastTotals = { address: panelChannel.address, panel: panelOf([]), stretches: [] };
    refreshChoice();
}

/**
 * The same time as a range for any thread, since a task's number belongs to its own.
 * @param {Choice} choice
 * @param {number} thread
 */
export function rangeOnThread(choice, thread) {
    return thread === choice.thread || choice.stretches.length !== 1 ? choice.flag : asTimes(choice.stretches[0]);
}

/**
 * @param {number} thread
 * @param {string} range
 * @returns {Choice}
 */
export function resolveServedRange(thread, range) {
    const named = occurrencesOf(thread, range);
    // Inputs are numbered over all threads, and -t would renumber them.
    const flag = thread && named.length === 1 && named[0].kind === 'input' ? asTimes(named[0]) : range;
    panelChannel.ask({ thread, range: flag }, takeTotals, takeNoTotals);
    const times = parseTimes(range);
    const stretches = !range ? [] : times ? [times] : areTotalsIn() ? lastTotals.stretches : named;
    const stretch = stretches.length === 1 ? stretches[0] : undefined;
    const candidates = range.endsWith('@max') ? occurrencesOf(thread, range.slice(0, -'@max'.length)) : named;
    const event = stretch && candidates.find(({ start, end }) => start <= stretch.start && Math.abs(end - stretch.end) < 0.001);
    const label = event || times || !range || stretches.length > 1 ? labelOfRange(range, event, stretch)
        : [range, ...(stretch ? [labelOfRange(range, undefined, stretch)] : [])].join(' · ');
    return (lastChoice = { thread, asked: range, range, stretches, event, panel: lastTotals.panel, label, flag, isFlagWider: false, unknown: '' });
}

/** @param {number} thread */
export function longestRanges(thread) {
    const longestFirst = ofThread(report.events, thread).filter(({ id, dur }) => id && dur).sort((a, b) => (b.dur ?? 0) - (a.dur ?? 0));
    return Object.entries(OFFERED).flatMap(([kind, most]) => {
        const ids = [...new Set(longestFirst.filter((event) => event.kind === kind).map(({ id }) => id))];
        // A timing that occurs again is also offered as all of its occurrences.
        const names = kind === 'timing' ? ids.map((id) => id.replace(/@\d+$/, '')) : [];
        return [...[...new Set(names.filter((name, i) => names.indexOf(name) < i))].slice(0, most), ...ids.slice(0, most)];
    });
}
