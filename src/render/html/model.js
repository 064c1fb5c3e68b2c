// The data that render/html_data.c writes, and the sums over it. Times are microseconds.
import { byId } from './common.js';

/**
 * @typedef {{number: number, name: string, source: string, group: string, color: string}} Frame
 * @typedef {{frame: Frame, parent: Box | null, children: Box[], depth: number, total: number,
 *     self: number, baseTotal: number, baseSelf: number, width: number, color: string,
 *     change: string}} Box
 * @typedef {{frame: Frame, self: number, total: number}} Ranked
 * @typedef {{root: Box, boxes: Box[], functions: Ranked[], slices: boolean, idle: number,
 *     pruned: number, functionsPruned: number}} Panel Its boxes have parents before children.
 * @typedef {[depth: number, frame: number, total: number, self: number, baseTotal?: number,
 *     baseSelf?: number, width?: number, color?: string, change?: string]} StoredBox
 * @typedef {{thread: number, id: string, tree: StoredBox[], functions: number[][], slices: boolean,
 *     idle: number, pruned: number, functionsPruned: number}} StoredPanel
 * @typedef {{thread: number | null, kind: string, id: string, start: number, dur: number | null,
 *     name: string, function: string}} Happening
 * @typedef {{thread: number, start: number, dur: number, busy: number, scripting: number,
 *     gc: number, rendering: number, painting: number}} Bucket
 */

const stored = JSON.parse(byId('data').textContent ?? '');

/**
 * @template Row
 * @param {unknown[][]} table The names of its columns, then its rows.
 * @returns {Row[]}
 */
function rowsOf([names, ...rows]) {
    return rows.map((row) => Object.fromEntries(row.map((value, i) => [names[i], value])));
}

export const report = {
    compares: /** @type {boolean} */ (stored.compares),
    range: /** @type {string} */ (stored.range),
    cutTo: /** @type {string} */ (stored.cutTo),
    panels: /** @type {StoredPanel[]} */ (stored.panels),
    threads: /** @type {{name: string, busy: number | null, words: string}[]} */ (rowsOf(stored.threads)),
    buckets: /** @type {Bucket[]} */ (rowsOf(stored.buckets)),
    events: /** @type {Happening[]} */ (rowsOf(stored.events)),
    omitted: /** @type {{thread: number | null, kind: string, count: number}[]} */ (rowsOf(stored.omitted)),
    frames: /** @type {string[][]} */ (stored.frames).map(
        ([name, source, group, color], number) => ({ number, name, source, group, color }),
    ),
};

/**
 * The rows about that thread, and those about the whole trace.
 * @template {{thread: number | null}} Row
 * @param {Row[]} rows
 * @param {number} thread
 */
export function ofThread(rows, thread) {
    return rows.filter((row) => row.thread === null || row.thread === thread);
}

/**
 * @param {number} thread
 * @param {string} id
 */
export function storedPanel(thread, id) {
    return report.panels.find((panel) => panel.thread === thread && panel.id === id);
}

/**
 * The sum of one or more stored panels.
 * @param {StoredPanel[]} parts
 * @returns {Panel}
 */
export function panelOf(parts) {
    /** @type {Box[]} */
    const boxes = [];
    /** @type {Map<string, number>} */
    const places = new Map();
    /** @type {Map<number, Ranked>} */
    const functions = new Map();
    for (const part of parts) {
        /** @type {number[]} */
        const path = [];
        for (const [depth, number, total, self, baseTotal, baseSelf, width, color, change] of part.tree) {
            const key = depth ? `${path[depth - 1]} ${number}` : '';
            if (!places.has(key)) {
                const frame = report.frames[number];
                const parent = depth ? boxes[path[depth - 1]] : null;
                const box = {
                    frame, parent, children: [], depth, total: 0, self: 0, width: 0,
                    baseTotal: baseTotal ?? 0, baseSelf: baseSelf ?? 0,
                    color: color ?? frame.color, change: change ?? '',
                };
                places.set(key, boxes.push(box) - 1);
                parent?.children.push(box);
            }
            path[depth] = places.get(key) ?? 0;
            boxes[path[depth]].total += total;
            boxes[path[depth]].self += self;
            boxes[path[depth]].width += width ?? total;
        }
        for (const [number, self, total] of part.functions) {
            const sum = functions.get(number) ?? { self: 0, total: 0 };
            functions.set(number, { frame: report.frames[number], self: sum.self + self, total: sum.total + total });
        }
    }
    /** @param {'idle' | 'pruned' | 'functionsPruned'} field */
    const sumOf = (field) => parts.reduce((sum, part) => sum + part[field], 0);
    return {
        root: boxes[0], boxes, functions: [...functions.values()], slices: parts.some((part) => part.slices),
        idle: sumOf('idle'), pruned: sumOf('pruned'), functionsPruned: sumOf('functionsPruned'),
    };
}

/**
 * The matching boxes that lie in no other that matches, so that recursion counts once.
 * @param {Box} root
 * @param {(box: Box) => boolean} matches
 */
export function outermost(root, matches) {
    const found = [];
    const pending = [...root.children];
    for (let box; (box = pending.pop());) {
        if (matches(box)) found.push(box);
        else pending.push(...box.children);
    }
    return found;
}

/**
 * Who calls a function and whom it calls, heaviest first. A stack counts once for each of them.
 * @param {Panel} panel
 * @param {Frame} frame
 */
export function neighboursOf(panel, frame) {
    /**
     * @param {(box: Box) => Frame | undefined} neighbourAt
     * @returns {[Frame, number][]}
     */
    function sums(neighbourAt) {
        /** @type {Map<Frame, number>} */
        const totals = new Map();
        for (const box of panel.boxes) {
            const neighbour = neighbourAt(box);
            if (!neighbour) continue;
            let above = box.parent;
            while (above && neighbourAt(above) !== neighbour) above = above.parent;
            if (!above) totals.set(neighbour, (totals.get(neighbour) ?? 0) + box.total);
        }
        return [...totals].sort((a, b) => b[1] - a[1]);
    }
    return {
        callers: sums((box) => (box.frame === frame && box.depth > 1 ? box.parent?.frame : undefined)),
        callees: sums((box) => (box.parent?.frame === frame ? box.frame : undefined)),
    };
}

/**
 * A box as text for the address: the numbers of the frames that lead to it.
 * @param {Box} box
 */
export function pathTo(box) {
    const numbers = [];
    for (; box.parent; box = box.parent) numbers.push(box.frame.number);
    return numbers.reverse().join('.');
}

/**
 * As far along the path as the tree goes.
 * @param {Box} root
 * @param {string} path
 */
export function boxAt(root, path) {
    let box = root;
    for (const number of path.split('.')) {
        const child = box.children.find((other) => String(other.frame.number) === number);
        if (!child) break;
        box = child;
    }
    return box;
}

/**
 * An element with its children, of which strings stay text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
}
