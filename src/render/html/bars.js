// The bars of a flame chart: read from their numbers, put in rows, and added up over a stretch.
import { report } from './report.js';

/**
 * @typedef {import('./report.js').Chart} Chart
 * @typedef {import('./report.js').Stretch} Stretch
 * @typedef {Stretch & {depth: number, frame: number, rows: number, busy: number, row: number}} Bar
 *     A filler stands for bars that were too short to keep. Its frame is -1, and they took `rows`.
 * @typedef {{rows: Bar[][], fillers: Bar[], height: number}} Rows Each list is in time order.
 */

/** @type {Map<Chart, Bar[]>} */
const decoded = new Map();

/**
 * Children come before their parent. Each bar is four numbers: its depth less that of the last; its
 * frame, or for a filler minus its rows; and two lengths. Those are the gap before it and its own, or
 * for a parent what it has before its first child and after its last. A filler adds its idle time.
 * @param {Chart} chart
 */
export function barsOf(chart) {
    const known = decoded.get(chart);
    if (known) return known;
    const { numbers, shift = 0 } = chart;
    /** @type {Bar[]} */
    const bars = [];
    /** @type {number[]} By depth: where the first of the current siblings starts. */
    const starts = [];
    // Whole nanoseconds add up without error.
    const ns = (/** @type {number} */ us) => Math.round(us * 1000);
    for (let i = 0, depth = 0, end = ns(shift); i < numbers.length;) {
        const step = numbers[i++];
        const frame = numbers[i++];
        const lead = ns(numbers[i++]);
        for (let below = depth + 1; below <= depth + step; below++) starts[below] = NaN;
        depth += step;
        const start = step < 0 ? starts[depth + 1] - lead : end + lead;
        end = (step < 0 ? end : start) + ns(numbers[i++]);
        if (Number.isNaN(starts[depth])) starts[depth] = start;
        const busy = end - start - (frame < 0 ? ns(numbers[i++]) : 0);
        bars.push({ start: start / 1000, end: end / 1000, depth, frame: Math.max(frame, -1),
            rows: Math.max(-frame, 0), busy: busy / 1000, row: depth });
    }
    decoded.set(chart, bars);
    return bars;
}

/**
 * @param {Chart} chart
 * @param {boolean} foldsLoader Whether a run of the module loader's frames takes one row.
 * @returns {Rows}
 */
export function rowsOfChart(chart, foldsLoader) {
    const bars = barsOf(chart);
    /** @type {Rows} */
    const all = { rows: [], fillers: [], height: 0 };
    /** @type {Bar[]} */
    const path = [];
    const isLoader = (/** @type {Bar} */ bar) => foldsLoader && bar.frame >= 0 && report.frames[bar.frame].loader;
    for (let i = bars.length; i--;) {
        const bar = (path[bars[i].depth] = bars[i]);
        const parent = bar.depth ? path[bar.depth - 1] : undefined;
        const folded = parent !== undefined && isLoader(bar) && isLoader(parent);
        bar.row = parent ? parent.row + Number(!folded) : 0;
        all.height = Math.max(all.height, bar.row + (bar.rows || 1));
        if (bar.rows) all.fillers.push(bar);
        else if (!folded) (all.rows[bar.row] ??= []).push(bar);
    }
    for (const row of [all.fillers, ...all.rows]) row.reverse();
    return all;
}

/**
 * The index of the first that ends after `time`, among stretches that do not overlap.
 * @param {Stretch[]} stretches
 * @param {number} time
 */
export function firstAfter(stretches, time, from = 0) {
    let to = stretches.length;
    while (from < to) {
        const middle = (from + to) >> 1;
        if (stretches[middle].end > time) to = middle;
        else from = middle + 1;
    }
    return from;
}

/**
 * What the chart has of a stretch, as a stored panel would have it, but with a row for each bar.
 * Where fillers hide something, every time is a lower bound, and `slack` is how much more the time of
 * all stacks may be.
 * @param {Chart} chart
 * @param {Stretch} stretch
 */
export function addUpChart(chart, { start, end }) {
    const bars = barsOf(chart);
    /** @type {import('./report.js').StoredBox[]} */
    const tree = [[0, report.panels[0].tree[0][1], 0, 0]];
    const path = [tree[0]];
    const onPath = new Uint32Array(report.frames.length);
    /** @type {Map<number, number[]>} */
    const functions = new Map();
    let pruned = 0;
    let slack = 0;
    for (let i = bars.length; i--;) {
        const bar = bars[i];
        const inside = Math.min(bar.end, end) - Math.max(bar.start, start);
        if (inside <= 0) continue;
        while (path.length > bar.depth + 1) onPath[path.pop()?.[1] ?? 0]--;
        const parent = path[bar.depth];
        const most = bar.rows ? Math.min(bar.busy, inside) : inside;
        if (bar.depth) {
            parent[3] -= most;
            (functions.get(parent[1]) ?? [])[1] -= most;
        } else {
            const least = bar.rows ? Math.max(0, bar.busy - (bar.end - bar.start - inside)) : inside;
            parent[2] += least;
            slack += most - least;
        }
        if (bar.rows) {
            pruned++;
            continue;
        }
        const sums = functions.get(bar.frame) ?? [bar.frame, 0, 0];
        functions.set(bar.frame, sums);
        sums[1] += inside;
        if (onPath[bar.frame]++ === 0) sums[2] += inside;
        path.push([bar.depth + 1, bar.frame, inside, inside]);
        tree.push(path[bar.depth + 1]);
    }
    return { thread: 0, id: '', tree, functions: [...functions.values()], slices: chart.slices, idle: 0,
        pruned, functionsPruned: pruned, slack };
}
