// The bar that was clicked, as the address has it.
import { report } from '../html/report.js';
import { change, setting } from '../html/settings.js';

/** @typedef {import('../html/report.js').Stretch & {chart: number, depth: number}} PlacedBar */

/** @type {{place: string, frame: import('../html/report.js').Frame} | undefined} */
let clickedBar;

/**
 * An id may be a name in itself.
 * @param {string} noun
 * @param {string | number} id
 */
export function namedById(noun, id) {
    return /^-?\d*$/.test(String(id)) ? `${noun} ${id}`.trim() : String(id);
}

/**
 * Without its ids and its process, which the lanes show by themselves.
 * @param {number} chart
 */
export function nameOfChart(chart) {
    const { name } = report.charts[chart];
    const { pid, tid, track } = report.lanes[chart];
    const at = track ? -1 : name.lastIndexOf(`${pid}:${tid}`);
    return (at < 0 ? name : name.slice(0, at).trim()) || namedById('Thread', tid);
}

/** @returns {PlacedBar | undefined} */
export function chosenBar() {
    const [chart, depth, start, end] = setting('bar').split('_').map(Number);
    return report.charts[chart] && depth >= 0 && end >= start ? { chart, depth, start, end } : undefined;
}

/** Unknown for a bar that the address came with. */
export function frameOfChosenBar() {
    return clickedBar?.place === setting('bar') ? clickedBar.frame : undefined;
}

/**
 * @param {Omit<PlacedBar, 'chart'>} a
 * @param {Omit<PlacedBar, 'chart'>} b
 */
export function isSameBar(a, b) {
    return a.depth === b.depth && a.start === b.start && a.end === b.end;
}

/**
 * @param {PlacedBar} bar
 * @param {import('../html/report.js').Frame} frame
 * @param {boolean} isAddedUp Whether the graph and the table have its thread.
 */
export function chooseBar({ chart, depth, start, end }, frame, isAddedUp) {
    clickedBar = { place: [chart, depth, start, end].join('_'), frame };
    change({ bar: clickedBar.place, function: isAddedUp ? String(frame.number) : '' }, false);
}
