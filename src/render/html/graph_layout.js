// Where the boxes of the flame graph lie.
import { ROW_HEIGHT } from './surface.js';

/**
 * @typedef {import('./panels.js').Box} Box
 * @typedef {{box: Box, x: number, width: number, row: number, above: Placed | undefined, below: Placed[]}} Placed
 * @typedef {{zoomed: Box, byName: boolean, foldsLoader: boolean, side: string}} Arrangement
 *     In a diff, `side` may be "base" or "new", whose times are then the widths.
 */

const THIN_ROW_HEIGHT = 4;
const FEWEST_THIN_ROWS = 5;
const NARROWEST_BOX = 0.5;

/** @type {WeakMap<Box, boolean>} Whether its children are in order of name, or else of weight. */
const sortedByName = new WeakMap();

/**
 * Weight is that of both sides of a diff, so that frames keep their order from side to side.
 * @param {Box} box
 * @param {boolean} byName
 */
function childrenInOrder(box, byName) {
    if (box.children.length > 1 && sortedByName.get(box) !== byName) {
        box.children.sort((a, b) => (byName ? 0 : b.width - a.width) ||
            Number(a.frame.name > b.frame.name) - Number(a.frame.name < b.frame.name) || a.frame.number - b.frame.number);
        sortedByName.set(box, byName);
    }
    return box.children;
}

/**
 * Where each row starts. A long trunk would push all that branches out of sight, so its rows are thin,
 * but for its end and the box zoomed to.
 * @param {Placed} zoomed
 * @returns {(row: number) => number}
 */
function rowTops(zoomed) {
    let end = zoomed;
    for (let next; (next = end.below.find(({ width }) => width > 0.95 * zoomed.width));) end = next;
    const runs = [[1, zoomed.row - 2], [zoomed.row + 1, end.row - 1]].filter(([from, to]) => to - from >= FEWEST_THIN_ROWS);
    return (row) => runs.reduce(
        (top, [from, to]) => top - Math.max(0, Math.min(row, to) - from) * (ROW_HEIGHT - THIN_ROW_HEIGHT), row * ROW_HEIGHT);
}

/**
 * Only boxes that are wide enough to see are placed.
 * @param {Arrangement} arrangement
 * @param {number} pixels
 */
export function layOutGraph({ zoomed, byName, foldsLoader, side }, pixels) {
    const widthOf = (/** @type {Box} */ box) => (side === 'base' ? box.baseTotal : side === 'new' ? box.total : box.width);
    /** @type {Placed[][]} */
    const rows = [];
    /** @type {(box: Box, x: number, width: number, above: Placed | undefined) => Placed} */
    const place = (box, x, width, above) => {
        if (above && foldsLoader && box.frame.loader && box.parent?.frame.loader) return above;
        const placed = { box, x, width, row: above ? above.row + 1 : 0, above, below: [] };
        (rows[placed.row] ??= []).push(placed);
        above?.below.push(placed);
        return placed;
    };
    const trunk = [zoomed];
    for (let box = zoomed.parent; box; box = box.parent) trunk.push(box);
    let anchor = place(trunk[trunk.length - 1], 0, pixels, undefined);
    for (const box of trunk.reverse().slice(1)) anchor = place(box, 0, pixels, anchor);
    const scale = pixels / widthOf(zoomed);
    const pending = Number.isFinite(scale) ? [{ box: zoomed, x: 0, above: anchor }] : [];
    for (let next; (next = pending.pop());) {
        let { x } = next;
        const above = next.box === zoomed ? anchor : place(next.box, x, widthOf(next.box) * scale, next.above);
        const children = [];
        for (const box of childrenInOrder(next.box, byName)) {
            if (widthOf(box) * scale >= NARROWEST_BOX) children.push({ box, x, above });
            x += widthOf(box) * scale;
        }
        pending.push(...children.reverse());
    }
    return { rows, all: rows.flat(), anchor, topOf: rowTops(anchor) };
}
