// One thread or track, with its name in the gutter. Closed, it is a miniature of its first rows.
import { firstAfter } from '../html/bars.js';
import { barAt, eachOnView } from '../html/chart_lane.js';
import { formatTime } from '../html/common.js';
import { LOADER_NAME, placeOfFrame } from '../html/highlight.js';
import { report } from '../html/report.js';
import { GUTTER, REACH } from '../html/scale.js';
import { ACCENT, DIM_TEXT, FAINT_LINE, ROW_HEIGHT } from '../html/surface.js';
import { formatMoment } from '../html/wording.js';
import { chooseBar, chosenBar, isSameBar, nameOfChart } from './chosen_bar.js';
import { drawPathOfThread } from './path_lane.js';

/**
 * @typedef {import('./served_bars.js').ServedBar} ServedBar
 * @typedef {import('../html/scale.js').Scale} Scale
 * @typedef {import('../html/scale.js').Hit} Hit
 * @typedef {import('../html/surface.js').Surface} Surface
 * @typedef {import('../html/highlight.js').Highlight} Highlight
 */

/** Above the rows there is room for the thread's part of the critical path. */
const ABOVE_ROWS = 5;
const CLOSED_HEIGHT = 31;
const MINIATURE_ROWS = 4;
const MINIATURE_ROW_HEIGHT = 6;

/** Levels are asked for in steps of this many, so that scrolling does not ask for each. */
const DEPTHS_AT_ONCE = 16;

/**
 * A run of thin bars is paler the more of it is idle.
 * @param {ServedBar} bar
 * @param {string} color
 */
function colorOfRun({ start, end, busy }, color) {
    const share = busy / (end - start);
    return share < 0.1 ? `${color}80` : share < 0.5 ? `${color}c0` : color;
}

/**
 * A run of the module loader's frames takes one row.
 * @param {ServedBar[][]} levels
 */
function withLoaderFolded(levels) {
    const isLoader = (/** @type {ServedBar} */ bar) => report.frames[bar.frame].loader;
    /** @type {ServedBar[][]} */
    const rows = [];
    levels.forEach((bars, depth) => {
        const above = levels[depth - 1] ?? [];
        for (const bar of bars) {
            const parent = above[firstAfter(above, (bar.start + bar.end) / 2)] ?? above.at(-1);
            const isFolded = parent !== undefined && isLoader(bar) && isLoader(parent);
            bar.row = parent ? parent.row + Number(!isFolded) : 0;
            if (!isFolded) (rows[bar.row] ??= []).push(bar);
        }
    });
    return Array.from(rows, (bars) => bars.sort((a, b) => a.start - b.start));
}

export class ThreadLane {
    /**
     * @param {number} index Of its chart.
     * @param {import('./live_timeline.js').LiveTimeline} timeline
     */
    constructor(index, timeline) {
        this.index = index;
        this.chart = report.charts[index];
        /** Null for the one thread that is chosen. */
        this.busy = report.threads[this.chart.thread ?? NaN]?.busy ?? null;
        this.timeline = timeline;
        this.title = '';
        this.isOpen = false;
        /** @type {ServedBar[][]} */
        this.levels = [];
        /** The same, unless some are folded. */
        this.barRows = this.levels;
        /** @type {import('./served_bars.js').Coverage | undefined} */
        this.coverage = undefined;
        /** Also those levels that were not asked for. */
        this.depthCount = 0;
        this.foldsLoader = true;
        /** The most levels that folding has saved above a bar. */
        this.foldedDepths = 0;
        this.rowCount = 1;
        /** @type {CanvasPattern | undefined} */
        this.hatching = undefined;
        /** What stands for its name in the keyboard's rows. */
        this.heading = { ...report.whole };
    }

    /**
     * @param {ServedBar[][]} levels
     * @param {number} depthCount
     * @param {import('./served_bars.js').Coverage} coverage
     */
    take(levels, depthCount, coverage) {
        // The keyboard's bar must stay the same object.
        const held = /** @type {ServedBar | undefined} */ (this.timeline.cursors.map(({ item }) => item).find(Boolean));
        if (held && this.levels[held.depth]?.includes(held) && levels[held.depth]) {
            levels[held.depth] = levels[held.depth].map((bar) => (bar.start === held.start && bar.end === held.end ? held : bar));
        }
        Object.assign(this, { levels, depthCount, coverage });
        this.arrange();
    }

    arrange() {
        const { levels } = this;
        const hasLoader = report.frames.some(({ loader }) => loader);
        const folds = hasLoader && this.foldsLoader && levels.some((bars) => bars.some(({ frame }) => report.frames[frame].loader));
        this.barRows = folds ? withLoaderFolded(levels) : levels;
        this.foldedDepths = 0;
        for (const bars of hasLoader ? levels : []) {
            for (const bar of bars) {
                if (!folds) bar.row = bar.depth;
                this.foldedDepths = Math.max(this.foldedDepths, bar.depth - bar.row);
            }
        }
    }

    /**
     * How many levels it needs to fill the screen down to there.
     * @param {number} bottom From its own top.
     */
    depthsAbove(bottom) {
        if (!this.isOpen) return MINIATURE_ROWS;
        return Math.ceil((Math.max(1, bottom) / ROW_HEIGHT + this.foldedDepths) / DEPTHS_AT_ONCE) * DEPTHS_AT_ONCE;
    }

    /** @param {Highlight} highlight */
    height({ foldsLoader }) {
        if (foldsLoader !== this.foldsLoader) {
            this.foldsLoader = foldsLoader;
            this.arrange();
        }
        const needed = this.isOpen ? this.barRows.length + Math.max(0, this.depthCount - this.levels.length) : 1;
        this.rowCount = Math.max(1, needed, this.isOpen && this.timeline.holdsHeightOf(this) ? this.rowCount : 0);
        return Math.max(CLOSED_HEIGHT, ABOVE_ROWS + this.rowCount * ROW_HEIGHT + 3);
    }

    /** @param {number} depth The middle of that level, from the lane's top, at a time. */
    heightAt(depth, time = NaN) {
        if (!this.isOpen) return CLOSED_HEIGHT / 2;
        return ABOVE_ROWS + ((barAt(this.levels[depth] ?? [], time, 0)?.row ?? depth) + 0.5) * ROW_HEIGHT;
    }

    /**
     * The name stays on screen as long as any of the lane does.
     * @param {Surface} surface
     * @param {number} top
     * @param {number} height
     */
    drawName(surface, top, height) {
        const y = Math.min(Math.max(top, surface.top), top + height - CLOSED_HEIGHT) + 10;
        const { tid, track } = report.lanes[this.index];
        const name = nameOfChart(this.index);
        const note = [track ? 'track' : name.includes(String(tid)) ? '' : String(tid), this.busy ? `busy ${formatTime(this.busy)}` : ''];
        if (this.timeline.addsUp(this.chart)) {
            surface.fill(0, top + 1, GUTTER - 3, height - 1, `${ACCENT}12`);
            surface.fill(0, top + 1, 2, height - 1, ACCENT);
        }
        surface.text(this.isOpen ? '▾' : '▸', 12, y, Infinity, DIM_TEXT);
        surface.text(name, 24, y, GUTTER - 30);
        const rowsAbove = this.isOpen ? Math.floor((surface.top - top) / ROW_HEIGHT) : 0;
        surface.text(rowsAbove > 0 ? `↑ ${rowsAbove} row${rowsAbove > 1 ? 's' : ''} above` : note.filter(Boolean).join(' · '), 24, y + 13, GUTTER - 30, DIM_TEXT);
    }

    /**
     * Where it has no bars yet, it must not look idle.
     * @param {Surface} surface
     * @param {Scale} scale
     * @param {number} top
     * @param {number} height
     */
    drawUnknown(surface, scale, top, height) {
        const { start, end } = this.coverage ?? { start: scale.end, end: scale.end };
        const hasFailed = (this.isOpen ? this.timeline.openBars : this.timeline.closedBars).channel.hasProblem();
        for (const [left, right] of hasFailed ? [[GUTTER, scale.right]] : [[GUTTER, scale.x(start)], [scale.x(end), scale.right]]) {
            if (right - left < 1) continue;
            surface.fill(left, top + 1, right - left, height - 1, hasFailed ? (this.hatching ??= surface.hatching('#88899666')) : '#88899618');
            if (!hasFailed) surface.text('Loading…', left + 6, Math.max(top, surface.top) + CLOSED_HEIGHT / 2, right - left - 12, DIM_TEXT);
        }
    }

    /**
     * @param {Surface} surface
     * @param {Scale} scale
     * @param {number} top
     * @param {Highlight} highlight
     */
    draw(surface, scale, top, highlight) {
        const { matches, chosen } = highlight;
        const height = this.isOpen ? ROW_HEIGHT : MINIATURE_ROW_HEIGHT;
        const picked = chosenBar();
        surface.fill(0, top, scale.right, 1, FAINT_LINE);
        this.drawName(surface, top, this.height(highlight));
        this.drawUnknown(surface, scale, top, this.height(highlight));
        /** @type {[x: number, y: number, width: number, isPicked: boolean][]} */
        const outlines = [];
        this.barRows.slice(0, this.isOpen ? Infinity : MINIATURE_ROWS).forEach((bars, row) => {
            const y = top + ABOVE_ROWS + row * height;
            if (!surface.shows(y, height)) return;
            eachOnView(bars, scale, (bar, x, width) => {
                const frame = report.frames[bar.frame];
                const isFaded = matches !== null && !matches(frame);
                if (bar.count !== 1) {
                    // Whole pixels, or neighbours would overlap in stripes.
                    surface.box(Math.round(x), y, Math.max(1, Math.round(x + width) - Math.round(x)), height,
                        this.isOpen ? colorOfRun(bar, frame.color) : frame.color, isFaded);
                    return;
                }
                const label = !this.isOpen ? '' : this.foldsLoader && frame.loader ? LOADER_NAME : frame.label;
                surface.box(x, y, width, height, frame.color, isFaded, label, label && width > 90 ? [formatTime(bar.busy), placeOfFrame(frame)] : []);
                const isPicked = picked?.chart === this.index && isSameBar(bar, picked);
                if (this.isOpen && (isPicked || frame === chosen)) outlines.push([x, y, width, isPicked]);
            });
        });
        surface.flush();
        for (const [x, y, width, isPicked] of outlines) {
            if (isPicked) surface.outline(x - 1, y - 1, Math.max(4, width) + 2, height + 2, surface.textColor, 2);
            else surface.outline(x, y, width, height);
        }
        drawPathOfThread(surface, scale, top + 1, this.timeline.path.stepsOf(this.index));
    }

    /** @returns {Hit} */
    hitOfName() {
        return { tip: { title: this.chart.name || nameOfChart(this.index), lines: [`Click to ${this.isOpen ? 'close' : 'open'}`] },
            onClick: () => this.timeline.setOpen([this], !this.isOpen) };
    }

    /**
     * @param {ServedBar} bar
     * @returns {Hit}
     */
    hitOf(bar) {
        const frame = report.frames[bar.frame];
        const at = `at ${formatMoment(bar.start, Math.min(1000, bar.end - bar.start))}`;
        if (bar.count !== 1) {
            const title = `${bar.count ? bar.count.toLocaleString('en') : 'Several'} thin bars`;
            const around = 20 * (bar.end - bar.start);
            return { tip: { title, source: `The longest is ${frame.name}`, lines: [`${formatTime(bar.busy)} ${at}`, 'Click to zoom in'] },
                stretch: bar, onClick: () => this.timeline.show({ start: bar.start - around, end: bar.end + around }) };
        }
        const title = this.foldsLoader && frame.loader ? `${LOADER_NAME} ${frame.name}` : frame.name;
        return { tip: { title, source: frame.source, lines: [`${formatTime(bar.busy)} ${at}`] }, stretch: bar,
            onClick: () => chooseBar({ ...bar, chart: this.index }, frame, this.timeline.addsUp(this.chart)) };
    }

    /**
     * @param {Scale} scale
     * @param {number} x
     * @param {number} y
     */
    hit(scale, x, y) {
        if (x < GUTTER || !this.isOpen) return this.hitOfName();
        const bars = this.barRows[Math.floor((y - ABOVE_ROWS) / ROW_HEIGHT)] ?? [];
        const bar = barAt(bars, scale.time(x), 0) ?? barAt(bars, scale.time(x), REACH * scale.perPixel);
        return bar && this.hitOf(bar);
    }

    /** @returns {import('../html/scale.js').LaneRow[]} */
    rows() {
        const ofBars = (this.isOpen ? this.barRows : []).map((items, row) => ({
            items, y: ABOVE_ROWS + row * ROW_HEIGHT, height: ROW_HEIGHT,
            hitOf: (/** @type {import('../html/report.js').Stretch} */ bar) => this.hitOf(/** @type {ServedBar} */ (bar)),
        }));
        return [{ items: [this.heading], y: 0, height: CLOSED_HEIGHT, hitOf: () => this.hitOfName() }, ...ofBars];
    }
}
