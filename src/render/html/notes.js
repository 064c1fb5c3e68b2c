// What the page says about its own numbers: what they leave out, and why two of them differ.
import { formatShare, formatTime } from './common.js';
import { make } from './dom.js';
import { matchedTotal, outermost } from './panels.js';
import { ofThread, report } from './report.js';
import { verdictOnAll } from './verdicts.js';
import { formatAmount, formatChange, formatWeight } from './wording.js';

/**
 * @typedef {import('./panels.js').Panel} Panel
 * @typedef {import('./ranges.js').Choice} Choice
 */

const MOST_GROUPS_IN_KEY = 7;

/** @type {Record<string, string>} */
const OMITTED_NOUNS = {
    task: 'shorter tasks', input: 'shorter inputs', timing: 'shorter timings', mark: 'later marks', gc: 'shorter collections',
    wait: 'shorter waits', request: 'shorter requests', frame: 'later lost frames', phase: 'shorter phases', span: 'shorter spans',
    route: 'shorter requests', track: 'tracks that were less busy', pair: 'later pairs of marks', counter: 'further counters',
    thread: 'threads that were less busy', chart: 'charts of threads that were less busy',
};

/** @type {(count: number | null, noun: string) => string} */
const counted = (count, noun) => (count === null ? noun : `${count.toLocaleString('en')} ${noun}`);

/** @param {typeof report.omitted} rows */
export const nameOmissions = (rows) => rows.map(({ kind, count }) => counted(count, OMITTED_NOUNS[kind]));

/** @param {number} thread */
export function describeTimelineOmissions(thread) {
    const omitted = nameOmissions(ofThread(report.omitted, thread));
    if (report.lacksEvents) omitted.push('events whose names took too much room');
    return omitted.length ? `Not on this page: ${omitted.join(', ')}.` : '';
}

/**
 * The packages with the most self time in their colours, and what the graph lacks.
 * @param {Panel} panel
 */
export function describeGraph({ functions, boxes: [root], idle, stored, isPruned }) {
    /** @type {Map<string, {color: string, self: number}>} */
    const groups = new Map();
    for (const { frame, self } of functions) {
        const sum = groups.get(frame.group) ?? { color: frame.color, self: 0 };
        if (frame.group && self) groups.set(frame.group, { ...sum, self: sum.self + self });
    }
    const key = [...groups].sort((a, b) => b[1].self - a[1].self).slice(0, MOST_GROUPS_IN_KEY).map(([name, { color }]) => {
        const entry = make('span', {}, name === 'file://' ? '(local)' : name);
        entry.style.setProperty('--color', color);
        return entry;
    });
    const isEvent = (/** @type {import('./panels.js').Box} */ box) => box.frame.source === '(browser)';
    const outside = root.children.some(isEvent) ? root.children.reduce((sum, box) => sum + (isEvent(box) ? 0 : box.total), 0) : 0;
    return [...key, [
        outside > 0.002 * root.total && stored && !report.compares
            ? `(all) has ${formatTime(outside)} of samples outside any event, which “Busy” leaves out.` : '',
        root.width ? '' : `There is ${report.bytes ? 'nothing' : 'no busy time'} to draw.`,
        idle && !report.compares ? `${formatTime(idle)} of idle time is not drawn.` : '',
        isPruned ? `Pruned: ${counted(stored?.pruned ?? null, 'narrow frames')}, which their parents still count.` : '',
        report.lacksSubjects ? 'Short slices are drawn without their header, template or file, so each ≥ in the graph means at least.' : '',
    ].join(' ')];
}

/**
 * The findings count pauses, and the table has a row for each kind of collection.
 * @param {Panel} panel
 */
function describeCollections({ functions, whole, isTableLow }) {
    const rows = functions.filter(({ frame }) => ['MajorGC', 'MinorGC', 'GCEvent'].includes(frame.name));
    const others = functions.filter((row) => !rows.includes(row) && ['gc', '(garbage collector)'].includes(row.frame.group));
    const pauses = rows.reduce((sum, { total }) => sum + total, 0);
    if (!pauses || isTableLow) return '';
    const names = (/** @type {typeof rows} */ some) => some.map(({ frame }) => frame.name).join(' and ');
    return `GC in the findings is the pauses: ${names(rows)}, here ${formatTime(pauses)} or ${formatShare(pauses, whole)}.` +
        (others.length ? ` It leaves out ${names(others)}.` : '');
}

/** @param {Choice} choice */
export function describeTable({ panel, event }) {
    const pruned = panel.stored?.functionsPruned;
    const hasEvents = panel.functions.some(({ frame }) => frame.source === '(browser)');
    return [
        pruned ? `Pruned: ${counted(pruned, pruned === 1 ? 'row' : 'rows')} that are small both in self and in total.` : '',
        describeCollections(panel),
        event?.kind === 'task' && hasEvents
            ? "A function's share in the findings is from the samples alone; here the browser's own events take their part of them." : '',
    ].join(' ').trim();
}

/**
 * @param {Panel} panel
 * @param {(frame: import('./report.js').Frame) => boolean} matches
 */
function describeChange(panel, matches) {
    const found = outermost(panel, matches);
    const now = found.reduce((sum, box) => sum + box.total, 0);
    const base = found.reduce((sum, box) => sum + box.baseTotal, 0);
    if (!found.length) return 'No match in the graph';
    return panel.isPruned ? `Matched at least ${formatWeight(base)} → at least ${formatWeight(now)}: ${verdictOnAll(found)}`
        : `Matched ${formatWeight(base)} → ${formatWeight(now)} (${formatChange(now - base)}): ${verdictOnAll(found)}`;
}

/**
 * @param {Panel} panel
 * @param {import('./highlight.js').Highlight} highlight
 */
export function describeMatches(panel, { matches, link }) {
    if (!matches) return '';
    if (report.compares) return describeChange(panel, matches);
    const isLow = panel.isPruned || panel.isTreeLow;
    const total = matchedTotal(panel, matches);
    const row = link?.frames.length === 1 ? panel.functions.find(({ frame }) => matches(frame)) : undefined;
    // A link knows its total over the whole report, of which the page may have pruned a part.
    const known = link?.total !== undefined && panel.stored === report.panels[0] ? link : row;
    if (!known?.total) return total ? `Matched ${formatAmount(total, panel.whole, isLow)}` : isLow ? 'No match in what this file has' : 'No match';
    const self = known.self === undefined ? '' : ` · self ${formatAmount(known.self, NaN, panel.isTableLow)}${known === link ? ' in its section' : ''}`;
    // A step beside traces, or a critical path, is in no total, and so has no share.
    return `Matched ${formatAmount(known.total, total ? panel.whole : NaN, panel.isTableLow)}${self}`;
}
