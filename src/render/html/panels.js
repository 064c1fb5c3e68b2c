// A panel is the call tree and the functions of one thread and range. These are the sums over it.
import { report } from './report.js';

/**
 * @typedef {import('./report.js').Frame} Frame
 * @typedef {{index: number, frame: Frame, parent: Box | null, children: Box[], depth: number,
 *     total: number, self: number, baseTotal: number, baseSelf: number, width: number, color: string,
 *     change: string, verdicts: {self: number, total: number}}} Box
 * @typedef {{frame: Frame, self: number, total: number}} Ranked
 * @typedef {object} Panel
 * @property {Box[]} boxes Parents come before their children, and the root first.
 * @property {Ranked[]} functions
 * @property {number} whole What shares are of. It is never too low.
 * @property {boolean} slices
 * @property {number} idle
 * @property {boolean} isPruned Whether the tree lacks frames.
 * @property {boolean} isTreeLow Whether even the frames that it has may lack time.
 * @property {boolean} isTableLow The same for the functions.
 * @property {import('./report.js').StoredPanel | undefined} stored If it is just one, whose counts hold.
 */

// Sums of microseconds are off by far less than this, and the recorded times are no finer.
const toNanosecond = (/** @type {number} */ us) => Math.max(0, Math.round(us * 1000) / 1000);

/**
 * @param {import('./report.js').StoredPanel[]} parts
 * @param {boolean} mayRepeat Whether one call path can come twice.
 */
function mergeTrees(parts, mayRepeat) {
    /** @type {Box[]} */
    const boxes = [];
    /** @type {Map<number, Box>} */
    const places = new Map();
    /** @type {Box[]} */
    const path = [];
    for (const { tree } of parts) {
        for (const [depth, number, total, self, baseTotal, baseSelf, width, color, change, onSelf = 0, onTotal = 0] of tree) {
            const parent = depth ? path[depth - 1] : null;
            const key = parent ? parent.index * report.frames.length + number : -1;
            let box = places.get(key);
            if (!box) {
                const frame = report.frames[number];
                box = { index: boxes.length, frame, parent, children: [], depth, total: 0, self: 0, width: 0,
                    baseTotal: baseTotal ?? 0, baseSelf: baseSelf ?? 0, color: color ?? frame.color, change: change ?? '',
                    verdicts: { self: onSelf, total: onTotal } };
                if (mayRepeat) places.set(key, box);
                boxes.push(box);
                parent?.children.push(box);
            }
            path[depth] = box;
            box.total = toNanosecond(box.total + total);
            box.self = toNanosecond(box.self + self);
            box.width += width ?? total;
        }
    }
    return boxes;
}

/**
 * The sum of stored panels, and of what charts have.
 * @param {(import('./report.js').StoredPanel & {slack?: number})[]} parts
 * @param {boolean} isComplete Whether they cover all threads and all of the range.
 * @returns {Panel}
 */
export function panelOf(parts, isComplete = true) {
    const [first] = report.panels;
    const stored = parts.length === 1 && parts[0].slack === undefined && isComplete ? parts[0] : undefined;
    const boxes = mergeTrees(parts.length ? parts : [{ ...first, tree: [[0, first.tree[0][1], 0, 0]] }], !stored);
    /** @type {Map<number, Ranked>} */
    const functions = new Map();
    for (const [number, self, total] of parts.flatMap((part) => part.functions)) {
        const sum = functions.get(number) ?? { self: 0, total: 0 };
        functions.set(number,
            { frame: report.frames[number], self: toNanosecond(sum.self + self), total: toNanosecond(sum.total + total) });
    }
    const isPruned = !isComplete || parts.some((part) => part.pruned);
    return {
        boxes, stored, isPruned,
        functions: [...functions.values()],
        whole: isComplete ? parts.reduce((sum, part) => sum + (part.slack ?? 0), boxes[0].total) : NaN,
        slices: parts.some((part) => part.slices),
        idle: stored?.idle ?? 0,
        isTreeLow: report.lacksSubjects || (isPruned && !stored),
        isTableLow: !stored && (!isComplete || parts.some((part) => part.functionsPruned)),
    };
}

/**
 * The matching boxes that lie in no other that matches, so that recursion counts once.
 * @param {Panel} panel
 * @param {(frame: Frame) => boolean} matches
 */
export function outermost({ boxes }, matches) {
    const covered = new Uint8Array(boxes.length);
    return boxes.filter(({ index, parent, frame }) => {
        if (!parent) return false;
        covered[index] = covered[parent.index] || Number(matches(frame));
        return covered[index] && !covered[parent.index];
    });
}

/**
 * The total of the frames that match, as far as the panel shows it. The table has all of a function's
 * time, even where the graph has pruned some.
 * @param {Panel} panel
 * @param {(frame: Frame) => boolean} matches
 */
export function matchedTotal(panel, matches) {
    const drawn = outermost(panel, matches).reduce((sum, box) => sum + box.total, 0);
    return panel.functions.reduce((most, { frame, total }) => (matches(frame) ? Math.max(most, total) : most), drawn);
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
        /** @type {Map<Frame, Box>} The last box that counted for each. A box inside that one is in it already. */
        const counted = new Map();
        /** @type {Box[]} */
        const path = [];
        for (const pending = [panel.boxes[0]]; pending.length;) {
            const box = /** @type {Box} */ (pending.pop());
            path[box.depth] = box;
            for (const child of box.children) pending.push(child);
            const neighbour = neighbourAt(box);
            const last = neighbour && counted.get(neighbour);
            if (!neighbour || (last && last.depth < box.depth && path[last.depth] === last)) continue;
            counted.set(neighbour, box);
            totals.set(neighbour, (totals.get(neighbour) ?? 0) + box.total);
        }
        return [...totals].sort((a, b) => b[1] - a[1]);
    }
    return {
        callers: sums((box) => (box.frame === frame && box.depth > 1 ? box.parent?.frame : undefined)),
        callees: sums((box) => (box.parent?.frame === frame ? box.frame : undefined)),
    };
}
