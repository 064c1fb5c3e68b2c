// The data that render/html_data.c writes. No other module knows where it comes from.
// Times are microseconds from the start of the recording. With `bytes`, the amounts of panels are bytes.
import { byId } from './common.js';

/**
 * @typedef {{number: number, name: string, source: string, group: string, color: string,
 *     label: string, folder: string, loader: boolean, key: string}} Frame
 *     The label is the name without the folder of a path. `loader` says that it belongs to Node's module loader.
 *     A server's frames have a `key`, which is the same in all of its answers.
 * @typedef {{frames: number[], total?: number, self?: number, start?: number, dur?: number, span?: string}} Link
 *     What an element with `data-link` leads to; see render/html_links.h.
 * @typedef {[depth: number, frame: number, total: number, self: number, baseTotal?: number,
 *     baseSelf?: number, width?: number, color?: string, change?: string, onSelf?: number, onTotal?: number]} StoredBox
 * @typedef {{thread: number, id: string, tree: StoredBox[], functions: number[][], slices: boolean,
 *     idle: number, pruned: number, functionsPruned: number}} StoredPanel
 * @typedef {{start: number, end: number}} Stretch
 * @typedef {Stretch & {thread: number, kind: string, id: string, dur: number | null, name: string,
 *     subject: string, facts: string, flag: boolean | null, delay: number | null,
 *     processing: number | null, recorder: number | null}} Happening
 * @typedef {{thread: number, start: number, dur: number, busy: number, scripting: number,
 *     gc: number, rendering: number, painting: number}} Bucket
 * @typedef {{thread: number, name: string | null, key: string, time: number, value: number}} CounterPoint
 * @typedef {{thread: number | null, name: string, words: string, chosen: boolean, slices: boolean,
 *     steps: boolean, track: boolean, shift: number, numbers: number[]}} Chart See render/html_timeline.h.
 */

async function unpack() {
    const text = atob(byId('data').textContent ?? '');
    const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
    return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream('gzip'))).json();
}

const stored = await unpack();

/**
 * @template Row
 * @param {unknown[][]} table The names of its columns, then its rows.
 * @returns {Row[]}
 */
export function rowsOf([names, ...rows] = [[]]) {
    return rows.map((row) => Object.fromEntries(row.map((value, i) => [names[i], value])));
}

/**
 * @param {string[]} values
 * @param {number} number
 * @returns {Frame}
 */
export function frameOf([name, source, group, color, loader, folder = '', key = ''], number) {
    return { number, name, source, group, color, folder, key, label: name.replace(folder, ''), loader: Boolean(loader) };
}

/** @param {unknown[][]} table */
export function eventsOf(table) {
    return /** @type {Happening[]} */ (rowsOf(table)).map((event) => ({ ...event, end: event.start + (event.dur ?? 0) }));
}

export const report = {
    /** `hotspan view` serves the page, and render/live/ asks it for what the data lacks. */
    live: Boolean(stored.live),
    compares: /** @type {boolean} */ (stored.compares),
    bytes: Boolean(stored.bytes),
    range: /** @type {string} */ (stored.range),
    cutTo: /** @type {string} */ (stored.cutTo),
    windows: Boolean(stored.windows),
    whole: /** @type {Stretch} */ ({ start: stored.start ?? 0, end: stored.end ?? 0 }),
    files: /** @type {number} */ (stored.files ?? 0),
    browser: Boolean(stored.browser),
    lacksSubjects: Boolean(stored.lacksSubjects),
    lacksEvents: Boolean(stored.lacksEvents),
    panels: /** @type {StoredPanel[]} */ (stored.panels),
    threads: /** @type {{name: string, busy: number | null, words: string, file: string | null}[]} */ (rowsOf(stored.threads)),
    buckets: /** @type {Bucket[]} */ (rowsOf(stored.buckets)),
    events: eventsOf(stored.events),
    counters: /** @type {CounterPoint[]} */ (rowsOf(stored.counters)),
    omitted: /** @type {{thread: number, kind: string, count: number | null}[]} */ (rowsOf(stored.omitted)),
    charts: /** @type {Chart[]} */ (rowsOf(stored.charts)).map((chart, i) => ({ ...chart, numbers: stored.bars[i] })),
    /** Those that `range` is made of. One without an end stands for all the rest. */
    stretches: /** @type {{start: number, end: number | null}[]} */ (rowsOf(stored.stretches)),
    links: /** @type {Link[]} */ (stored.links ?? []),
    frames: /** @type {string[][]} */ (stored.frames).map(frameOf),
    /** From a server: whose each chart is. */
    lanes: /** @type {{pid: number | string, tid: number | string, process: string | null, track: boolean}[]} */ (rowsOf(stored.lanes)),
};

/** The first entry of the menu that is of tracks beside the threads: all of them, or the only one. Else -1. */
export const entryOfTracks = report.charts.some(({ track }) => track) ? report.threads.findIndex(({ file }) => file) : -1;

/**
 * The charts that have the time of an entry of the menu.
 * @param {number} thread
 */
export function chartsOfEntry(thread) {
    return report.charts.filter((chart) => (thread === entryOfTracks ? chart.track : thread ? chart.thread === thread : chart.chosen));
}

export const hasSteps = report.charts.some(({ steps }) => steps);

/** Spans overlap, so they are only on the timeline, and there is nothing to add up. */
export const hasOnlySpans = () => report.events.some(({ kind }) => kind === 'span');

/**
 * @template {{thread: number | null}} Row
 * @param {Row[]} rows
 * @param {number} thread An entry of the menu of threads.
 */
export function ofThread(rows, thread) {
    return rows.filter((row) => row.thread === thread);
}

/**
 * @param {number} thread
 * @param {string} id
 */
export function storedPanel(thread, id) {
    return report.panels.find((panel) => panel.thread === thread && panel.id === id);
}
