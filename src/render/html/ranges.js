// From the range in the address to its place on the timeline, its panel and its -r.
import { addUpChart } from './bars.js';
import { formatTime } from './common.js';
import { panelOf } from './panels.js';
import { chartsOfEntry, ofThread, report, storedPanel } from './report.js';
import { asTimes, describeEvent, formatStretch, parseTimes } from './wording.js';

/**
 * @typedef {import('./report.js').Stretch} Stretch
 * @typedef {object} Choice
 * @property {number} thread
 * @property {string} asked The range as the address has it.
 * @property {string} range Empty for all.
 * @property {Stretch[]} stretches Where it lies; none for all.
 * @property {import('./report.js').Happening | undefined} event If it is a single one.
 * @property {import('./panels.js').Panel} panel
 * @property {string} label
 * @property {string} flag Its -r, which keeps within the report's own.
 * @property {boolean} isFlagWider No -r names just this, so the flag is the report's own.
 * @property {string} unknown The range in the address, if the page has no such thing.
 * @property {boolean} [isOutdated] More has become known of it, so it must be resolved again.
 */

/**
 * The stored parts that lie wholly inside, and the charts for the rest.
 * @param {number} thread
 * @param {Stretch} stretch
 */
function addUpStretch(thread, { start, end }) {
    const inside = ofThread(report.events, thread)
        .filter((event) => event.kind === 'part' && event.start >= start && event.end <= end + 1e-4);
    const parts = inside.flatMap(({ id }) => storedPanel(thread, id) ?? []);
    const ends = parts.length && parts.length === inside.length
        ? [{ start, end: inside[0].start }, { start: inside[inside.length - 1].end, end }] : [{ start, end }];
    const charts = chartsOfEntry(thread);
    const rest = ends.filter((own) => own.end - own.start > 1e-4);
    const lacksCharts = rest.length > 0 && ofThread(report.omitted, thread).some(({ kind }) => kind === 'chart');
    return panelOf([...(ends.length > 1 ? parts : []), ...charts.flatMap((chart) => rest.map((own) => addUpChart(chart, own)))],
        !lacksCharts);
}

/**
 * @param {number} thread
 * @param {string} range
 */
export function occurrencesOf(thread, range) {
    return range ? ofThread(report.events, thread).filter(({ id }) => id === range || id.replace(/@\d+$/, '') === range) : [];
}

/**
 * The id of the longest occurrence for `@max`, less the recorder's start-up, as on the command line.
 * The tracks keep the longest.
 * @param {number} thread
 * @param {string} range
 */
function withoutMax(thread, range) {
    const all = range.endsWith('@max') ? occurrencesOf(thread, range.slice(0, -'@max'.length)) : [];
    const ownLength = (/** @type {import('./report.js').Happening} */ { dur, recorder }) => (dur ?? 0) - (recorder ?? 0);
    return all.sort((a, b) => ownLength(b) - ownLength(a) || a.start - b.start)[0]?.id ?? range;
}

/**
 * What each stretch of the report's own range has of it.
 * @param {Stretch} stretch
 */
function piecesInReport({ start, end }) {
    return report.stretches.map((own) => ({ start: Math.max(start, own.start), end: Math.min(end, own.end ?? Infinity), isRest: own.end === null }))
        .filter((piece) => piece.end > piece.start);
}

/**
 * The longest piece of it that lies in the report's own range.
 * @param {Stretch} stretch
 * @returns {Stretch}
 */
export function clippedToReport(stretch) {
    return piecesInReport(stretch).sort((a, b) => b.end - b.start - (a.end - a.start))[0] ?? stretch;
}

/**
 * A command takes one -r, which must do the work of the report's too.
 * @param {string} flag
 * @param {Stretch | undefined} stretch If the flag names just one.
 */
function flagWithinReport(flag, stretch) {
    if (!report.range) return { flag, isFlagWider: false };
    const [piece, another] = stretch ? piecesInReport(stretch) : [];
    if (!stretch || !piece || another || piece.isRest) return { flag: report.range, isFlagWider: flag !== report.range };
    return { flag: asTimes(piece) === asTimes(stretch) ? flag : asTimes(piece), isFlagWider: false };
}

/**
 * @param {string} range
 * @param {import('./report.js').Happening | undefined} event
 * @param {Stretch | undefined} stretch If it is just one.
 */
export function labelOfRange(range, event, stretch) {
    if (!range) return report.range ? `All of ${report.range}` : 'Whole recording';
    if (event) return describeEvent(event);
    return stretch ? `${formatStretch(stretch)} · ${formatTime(stretch.end - stretch.start)}` : `${range} · all of them`;
}

/**
 * @param {number} thread
 * @param {string} asked
 * @returns {Choice}
 */
export function resolveRange(thread, asked) {
    const range = withoutMax(thread, asked);
    const events = occurrencesOf(thread, range);
    const event = events.length === 1 ? events[0] : undefined;
    const stored = storedPanel(thread, range);
    const times = report.threads.length ? parseTimes(range) : undefined;
    const stretch = event ?? (times && times.end > report.whole.start && times.start < report.whole.end ? times : undefined);
    if (!range || !(stored || stretch)) {
        return { thread, asked, range: '', stretches: [], event: undefined, panel: panelOf([storedPanel(thread, '') ?? report.panels[0]]),
            label: labelOfRange('', undefined, undefined), flag: report.range, isFlagWider: false,
            unknown: range };
    }
    return {
        thread, asked, range, event, unknown: '',
        stretches: stretch ? [stretch] : events,
        panel: stored || !stretch ? panelOf(stored ? [stored] : []) : addUpStretch(thread, stretch),
        label: labelOfRange(range, event, stretch),
        // Inputs are numbered over all threads, and -t would renumber them.
        ...flagWithinReport(event?.kind === 'input' || event?.kind === 'part' ? asTimes(event) : range, stretch),
    };
}

/**
 * The range that chooses an event.
 * @param {import('./report.js').Happening} event
 */
export function rangeOfEvent(event) {
    // The id of a request is that of its whole route.
    return (event.kind !== 'route' && event.id) || (event.end > event.start ? asTimes(event) : '');
}
