// Where times lie on the timeline, and what each of its lanes can do.
import { report } from './report.js';
import { DIM_TEXT, FAINT_LINE } from './surface.js';
import { formatMoment } from './wording.js';

/**
 * @typedef {import('./report.js').Stretch} Stretch
 * @typedef {import('./surface.js').Surface} Surface
 * @typedef {import('./highlight.js').Highlight} Highlight
 * @typedef {object} Hit What lies under the pointer.
 * @property {import('./dom.js').Tip} tip
 * @property {Stretch} [stretch] What a double click zooms to.
 * @property {string} [range] What a click chooses.
 * @property {() => void} [onClick] What else a click does.
 * @typedef {object} LaneRow What the keyboard moves through.
 * @property {number} y From the top of its lane.
 * @property {number} height
 * @property {Stretch[]} items In time order.
 * @property {(item: Stretch) => Hit} hitOf
 * @property {() => void} [open] Makes sure that the row is drawn.
 * @typedef {object} Lane
 * @property {string} title
 * @property {(highlight: Highlight) => number} height
 * @property {(surface: Surface, scale: Scale, top: number, highlight: Highlight) => void} draw
 * @property {(scale: Scale, x: number, y: number) => Hit | undefined} hit Here y counts from its top.
 * @property {() => LaneRow[]} [rows]
 */

/** The room for the titles of the lanes. A server's page has the names of all threads there. */
export const GUTTER = report.live ? 210 : 84;

/** How near the pointer must be to something narrow. */
export const REACH = 3;

const PIXELS_PER_TICK = 90;

export class Scale {
    /**
     * @param {Stretch} view
     * @param {number} right
     */
    constructor({ start, end }, right) {
        this.start = start;
        this.end = end;
        this.right = right;
        this.perPixel = (end - start) / Math.max(1, right - GUTTER);
    }

    /**
     * Kept within the lanes.
     * @param {number} time
     */
    x(time) {
        return Math.max(GUTTER, Math.min(this.right, GUTTER + (time - this.start) / this.perPixel));
    }

    /** @param {number} x */
    time(x) {
        return this.start + (x - GUTTER) * this.perPixel;
    }

    /** Round times, about equally far apart. */
    ticks() {
        const least = this.perPixel * PIXELS_PER_TICK;
        const power = 10 ** Math.floor(Math.log10(least));
        const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
        const first = Math.ceil(this.start / step);
        const count = Math.max(0, Math.min(100, Math.ceil(this.end / step) - first));
        return Array.from({ length: count }, (_, i) =>
            ({ x: Math.round(this.x((first + i) * step)), text: formatMoment((first + i) * step, step) }));
    }

    /**
     * Lines over all that is on view, and with `y` their times.
     * @param {Surface} surface
     * @param {number} [y]
     */
    drawTicks(surface, y) {
        for (const { x, text } of this.ticks()) {
            surface.fill(x, surface.top, 1, surface.height, FAINT_LINE);
            if (y !== undefined && x + surface.widthOf(text) + 4 < this.right) surface.text(text, x + 4, y, Infinity, DIM_TEXT);
        }
    }
}
