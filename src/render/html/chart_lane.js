// One thread's flame chart: its stacks in time order.
import { firstAfter, rowsOfChart } from './bars.js';
import { formatTime } from './common.js';
import { LOADER_NAME, placeOfFrame } from './highlight.js';
import { report } from './report.js';
import { GUTTER, REACH } from './scale.js';
import { chooseFunction } from './settings.js';
import { FAINT_LINE, ROW_HEIGHT } from './surface.js';
import { formatMoment } from './wording.js';

/**
 * @typedef {import('./bars.js').Bar} Bar
 * @typedef {import('./scale.js').Scale} Scale
 * @typedef {import('./surface.js').Surface} Surface
 * @typedef {import('./highlight.js').Highlight} Highlight
 */

const TITLE_HEIGHT = 19;
const ROWS_BESIDE_OTHERS = 4;
const FILLER_COLOR = '#8889964d';

/** From this width on, a filler hides what could be seen. */
const WIDE_FILLER = 8;

/**
 * Visits the bars on view, but of those within one pixel only the first.
 * @template {import('./report.js').Stretch} Item
 * @param {Item[]} bars
 * @param {Scale} scale
 * @param {(bar: Item, x: number, width: number) => void} visit
 */
export function eachOnView(bars, scale, visit) {
    for (let i = firstAfter(bars, scale.start); i < bars.length && bars[i].start < scale.end;) {
        const x = scale.x(bars[i].start);
        const width = scale.x(bars[i].end) - x;
        visit(bars[i], x, Math.max(width, 1));
        i = width < 1 ? firstAfter(bars, scale.time(x + 1), i + 1) : i + 1;
    }
}

/**
 * @template {import('./report.js').Stretch} Item
 * @param {Item[]} bars
 * @param {number} time
 * @param {number} reach
 */
export function barAt(bars, time, reach) {
    const bar = bars[firstAfter(bars, time - reach)];
    return bar && bar.start <= time + reach ? bar : undefined;
}

export class ChartLane {
    /**
     * @param {import('./report.js').Chart} chart
     * @param {boolean} isAlone Beside others, it shows only its first rows until it is opened.
     * @param {() => void} redraw
     */
    constructor(chart, isAlone, redraw) {
        this.chart = chart;
        this.isAlone = this.isOpen = isAlone;
        this.redraw = redraw;
        // The rows of a build's steps lie close together, under one title.
        this.title = chart === report.charts.find(({ steps }) => steps) ? 'Steps' : '';
        this.titleHeight = chart.steps ? 0 : TITLE_HEIGHT;
        this.foldsLoader = true;
        this.layout = rowsOfChart(chart, this.foldsLoader);
        /** @type {CanvasPattern | undefined} */
        this.hatching = undefined;
    }

    rowCount() {
        return this.isOpen ? this.layout.height : Math.min(this.layout.height, ROWS_BESIDE_OTHERS);
    }

    /** @param {Highlight} highlight */
    height({ foldsLoader }) {
        if (foldsLoader !== this.foldsLoader) this.layout = rowsOfChart(this.chart, (this.foldsLoader = foldsLoader));
        return this.titleHeight + this.rowCount() * ROW_HEIGHT + (this.chart.steps ? 0 : 2);
    }

    /**
     * How many pixels on view are under fillers that hide something.
     * @param {Scale} scale
     */
    hiddenWidth(scale) {
        let sum = 0;
        eachOnView(this.layout.fillers, scale, (_, __, width) => (sum += width >= WIDE_FILLER ? width : 0));
        return sum;
    }

    /**
     * @param {Surface} surface
     * @param {Scale} scale
     * @param {number} top
     * @param {Highlight} highlight
     */
    draw(surface, scale, top, { matches, chosen }) {
        const count = this.rowCount();
        const yOf = (/** @type {number} */ row) => top + this.titleHeight + row * ROW_HEIGHT;
        const hatching = (this.hatching ??= surface.hatching('#88899699'));
        eachOnView(this.layout.fillers, scale, ({ row, rows }, x, width) => {
            const height = Math.min(rows, count - row) * ROW_HEIGHT - 1;
            if (height > 0 && surface.shows(yOf(row), height)) {
                surface.fill(x, yOf(row), width, height, width >= WIDE_FILLER ? hatching : FILLER_COLOR);
            }
        });
        /** @type {number[][]} */
        const outlines = [];
        this.layout.rows.slice(0, count).forEach((bars, row) => {
            if (!surface.shows(yOf(row), ROW_HEIGHT)) return;
            eachOnView(bars, scale, (bar, x, width) => {
                const frame = report.frames[bar.frame];
                surface.box(x, yOf(row), width, ROW_HEIGHT, frame.color, matches !== null && !matches(frame),
                    this.foldsLoader && frame.loader ? LOADER_NAME : frame.label,
                    width > 90 ? [formatTime(bar.busy), placeOfFrame(frame)] : []);
                if (frame === chosen) outlines.push([x, yOf(row), width]);
            });
        });
        surface.flush();
        for (const [x, y, width] of outlines) surface.outline(x, y, width, ROW_HEIGHT);
        if (this.chart.steps) return;
        const hidden = this.layout.height - count;
        const mark = this.isAlone || this.layout.height <= ROWS_BESIDE_OTHERS ? '' : this.isOpen ? '▾ ' : '▸ ';
        if (top) surface.fill(0, top, scale.right, 1, FAINT_LINE);
        surface.text(`${mark}${this.chart.name}${hidden ? `  (${hidden} more row${hidden > 1 ? 's' : ''})` : ''}`,
            0, top + this.titleHeight / 2 + 1, scale.right);
    }

    /**
     * @param {Scale} scale
     * @param {number} x
     * @param {number} y
     * @returns {import('./scale.js').Hit | undefined}
     */
    hit(scale, x, y) {
        if (y < this.titleHeight || x < GUTTER) {
            if (this.isAlone || this.layout.height <= ROWS_BESIDE_OTHERS) return undefined;
            const onClick = () => {
                this.isOpen = !this.isOpen;
                this.redraw();
            };
            return { tip: { title: this.chart.name, lines: [`Click for ${this.isOpen ? 'fewer' : 'all'} rows`] }, onClick };
        }
        const row = Math.floor((y - this.titleHeight) / ROW_HEIGHT);
        const time = scale.time(x);
        const bars = (row < this.rowCount() && this.layout.rows[row]) || [];
        const filler = barAt(this.layout.fillers, time, 0);
        const bar = barAt(bars, time, 0) ?? (filler && row >= filler.row && row < filler.row + filler.rows ? filler : undefined) ??
            barAt(bars, time, REACH * scale.perPixel);
        return bar && this.hitOf(bar);
    }

    /** @returns {import('./scale.js').LaneRow[]} */
    rows() {
        return this.layout.rows.map((items, row) => ({
            items, y: this.titleHeight + row * ROW_HEIGHT, height: ROW_HEIGHT,
            hitOf: (bar) => this.hitOf(/** @type {Bar} */ (bar)),
            open: () => (this.isOpen ||= row >= ROWS_BESIDE_OTHERS),
        }));
    }

    /** @param {Bar} bar */
    hitOf(bar) {
        const lines = [`${formatTime(bar.busy)} at ${formatMoment(bar.start, Math.min(1000, bar.busy))}`];
        if (bar.rows) return { tip: { title: 'Too short for this file', lines }, stretch: bar };
        const frame = report.frames[bar.frame];
        const title = this.foldsLoader && frame.loader ? `${LOADER_NAME} ${frame.name}` : frame.name;
        return { tip: { title, source: frame.source, lines }, stretch: bar, onClick: () => chooseFunction(frame) };
    }
}
