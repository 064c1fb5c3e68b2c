// The keyboard's place among the bars or the events of a stack of lanes.
import { showTip } from './dom.js';
import { bringOnScreen } from './focus.js';
import { ACCENT } from './surface.js';

/**
 * @typedef {import('./report.js').Stretch} Stretch
 * @typedef {import('./scale.js').LaneRow & {lane: number}} StackRow
 */

/** The arrows pass over what is narrower, until a zoom has widened it. */
const PIXELS_TO_STOP_AT = 3;

/**
 * The one that has the most of `wanted`, or else lies nearest.
 * @param {Stretch[]} items
 * @param {Stretch} wanted
 */
function closestTo(items, wanted) {
    const overlap = (/** @type {Stretch} */ { start, end }) => Math.min(end, wanted.end) - Math.max(start, wanted.start);
    const item = items.reduce((best, other) => (overlap(other) > overlap(best) ? other : best));
    return { item, overlaps: overlap(item) > 0 };
}

export class LaneCursor {
    /**
     * @param {import('./timeline.js').Timeline} timeline
     * @param {import('./lane_stack.js').LaneStack} stack
     * @param {string} label
     */
    constructor(timeline, stack, label) {
        this.timeline = timeline;
        this.stack = stack;
        /** @type {Stretch | undefined} */
        this.item = undefined;
        const { element } = stack;
        Object.assign(element, { tabIndex: 0, role: 'group', ariaLabel: `${label}. The arrow keys move, Enter chooses, and Z zooms.` });
        element.addEventListener('blur', () => {
            this.item = undefined;
            showTip();
            timeline.redraw();
        });
        element.addEventListener('keydown', (event) => {
            if (!event.altKey && !event.ctrlKey && !event.metaKey && this.handle(event.key)) event.preventDefault();
        });
    }

    /** The rows that have anything in them, from the top, and the one that the cursor is in. */
    place() {
        const rows = this.stack.lanes.flatMap((own, lane) => (own.rows?.() ?? []).map((row) => ({ ...row, lane })))
            .filter(({ items }) => items.length);
        const index = rows.findIndex(({ items }) => this.item && items.includes(this.item));
        return { rows, index, row: /** @type {StackRow | undefined} */ (rows[index]) };
    }

    /** @param {string} key */
    handle(key) {
        const { timeline, item } = this;
        const { rows, index, row } = this.place();
        if (key === 'Enter' && item && row) timeline.activate(row.hitOf(item));
        else if (key.toLowerCase() === 'z' && item) timeline.showAround(item);
        else if (!key.startsWith('Arrow') || !rows.length) return false;
        else if (!item || !row) this.item = closestTo(rows[0].items, timeline.view).item;
        else if (key === 'ArrowLeft' || key === 'ArrowRight') this.moveAlong(row.items, item, key === 'ArrowRight');
        else this.moveAcross(key === 'ArrowDown' ? rows.slice(index + 1) : rows.slice(0, index).reverse(), row, item);
        this.show();
        return true;
    }

    /**
     * @param {Stretch[]} items
     * @param {Stretch} from
     * @param {boolean} forward
     */
    moveAlong(items, from, forward) {
        const ahead = forward ? items.slice(items.indexOf(from) + 1) : items.slice(0, items.indexOf(from)).reverse();
        const least = PIXELS_TO_STOP_AT * this.timeline.scale().perPixel;
        this.item = ahead.find(({ start, end }) => end - start >= least) ?? ahead[0] ?? from;
    }

    /**
     * Within a lane it keeps to what lies over or under it.
     * @param {StackRow[]} ahead
     * @param {StackRow} row
     * @param {Stretch} from
     */
    moveAcross(ahead, row, from) {
        const { view } = this.timeline;
        const wanted = { start: Math.max(from.start, view.start), end: Math.min(from.end, view.end) };
        for (const other of ahead) {
            const { item, overlaps } = closestTo(other.items, wanted);
            if (!overlaps && other.lane === row.lane) continue;
            this.item = item;
            other.open?.();
            return;
        }
    }

    show() {
        const { timeline, stack, item } = this;
        const { row } = this.place();
        if (!item || !row) return;
        const { start, end } = timeline.view;
        const shift = (item.start + item.end - start - end) / 2;
        if (item.end <= start || item.start >= end) timeline.show({ start: start + shift, end: end + shift });
        timeline.redraw();
        const top = stack.tops[row.lane] + row.y;
        const corner = bringOnScreen(stack.element, top, top + row.height);
        showTip(row.hitOf(item).tip, corner.x + timeline.scale().x(item.start), corner.y - 10);
    }

    /** @param {import('./scale.js').Scale} scale */
    draw(scale) {
        const { stack, item } = this;
        const row = item && this.place().row;
        if (!item || !row) return;
        const x = scale.x(item.start);
        stack.surface.outline(x, stack.tops[row.lane] + row.y, Math.max(5, scale.x(item.end) - x), row.height, ACCENT, 2);
    }
}
