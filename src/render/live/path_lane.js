// The critical path of the chosen range: a row for each thread that it crosses, and a line where it does.
import { barAt, eachOnView } from '../html/chart_lane.js';
import { formatShare, formatTime } from '../html/common.js';
import { report, rowsOf } from '../html/report.js';
import { GUTTER, REACH } from '../html/scale.js';
import { DIM_TEXT, ROW_HEIGHT } from '../html/surface.js';
import { formatMoment } from '../html/wording.js';
import { nameOfChart } from './chosen_bar.js';
import { Channel } from './requests.js';

/**
 * @typedef {import('../html/scale.js').Scale} Scale
 * @typedef {import('../html/surface.js').Surface} Surface
 * @typedef {import('../html/report.js').Stretch & {dur: number, kind: string, chart: number | null, function: string | null,
 *     url: string | null, line: number | null, detail: string | null, guessed: boolean}} Step A row of `list path`.
 */

const PATH_LEGEND_HEIGHT = 19;

/** @type {Record<string, string>} */
const STEP_COLORS = {
    run: '#f2a65a', queue: '#e58f8f', timer: '#b9a3ec', network: '#7db5ee', compile: '#e6cf62',
    message: '#6fcdc0', frame: '#86cf9a', input: '#eda0d0', unknown: '#c3c6cd',
};

const colorOfStep = (/** @type {Step} */ { kind }) => STEP_COLORS[kind] ?? STEP_COLORS.unknown;

/**
 * A request goes by its file, and work by its function.
 * @param {Step} step
 */
function subjectOfStep({ kind, function: name, detail }) {
    const file = ['network', 'compile'].includes(kind) && detail?.replace(/[?#].*/, '').split('/').findLast(Boolean);
    return file || name || detail || '';
}

/**
 * A strip along the top of a thread's own lane.
 * @param {Surface} surface
 * @param {Scale} scale
 * @param {number} y
 * @param {Step[]} steps
 */
export function drawPathOfThread(surface, scale, y, steps) {
    eachOnView(steps, scale, (step, x, width) => surface.box(x, y, width, 4, colorOfStep(step)));
    surface.flush();
}

export class PathLane {
    /** @param {import('./live_timeline.js').LiveTimeline} timeline */
    constructor(timeline) {
        this.timeline = timeline;
        this.channel = new Channel('path', { isOptional: true });
        this.title = '';
        /** @type {Step[]} */
        this.steps = [];
        /** @type {Map<number | null, Step[]>} In the order in which the path comes to them. */
        this.byChart = new Map();
        /** @type {[kind: string, time: number][]} */
        this.shares = [];
        /** It keeps its rows until the next path has come, and in a browser's trace always one, or all below it would jump. */
        this.rowCount = Number(report.browser);
    }

    /** @param {import('../html/ranges.js').Choice} choice */
    follow({ thread, flag }) {
        const before = this.channel.address;
        const show = (/** @type {Step[]} */ rows) => {
            this.take(rows);
            this.timeline.rearrange();
        };
        if (flag) this.channel.ask({ thread, range: flag }, ({ rows }) => show(rowsOf(rows)), () => show([]));
        else this.channel.drop();
        if (this.channel.address !== before) this.take([]);
    }

    /** @param {Step[]} rows */
    take(rows) {
        this.steps = rows.map((row) => ({ ...row, end: row.start + row.dur })).sort((a, b) => a.start - b.start);
        this.byChart = new Map();
        /** @type {Map<string, number>} */
        const times = new Map();
        for (const step of this.steps) {
            if (!this.byChart.has(step.chart)) this.byChart.set(step.chart, []);
            this.byChart.get(step.chart)?.push(step);
            times.set(step.kind, (times.get(step.kind) ?? 0) + step.dur);
        }
        if (!this.channel.isBusy()) this.rowCount = Math.max(this.byChart.size, Number(report.browser));
        this.shares = [...times].sort((a, b) => b[1] - a[1]);
    }

    /** @param {number} chart */
    stepsOf(chart) {
        return this.byChart.get(chart) ?? [];
    }

    height() {
        return PATH_LEGEND_HEIGHT + this.rowCount * ROW_HEIGHT + 3;
    }

    /**
     * @param {Surface} surface
     * @param {Scale} scale
     * @param {number} y
     */
    drawLegend(surface, scale, y) {
        const whole = this.shares.reduce((sum, [, time]) => sum + time, 0);
        surface.text('Critical path', 3, y, GUTTER);
        let left = GUTTER + 4;
        for (const [kind, time] of this.shares) {
            surface.fill(left, y - 5, 9, 9, STEP_COLORS[kind] ?? STEP_COLORS.unknown);
            left += 27 + surface.text(`${kind} ${formatShare(time, whole)}`, left + 13, y, scale.right - left, DIM_TEXT);
        }
        if (!this.channel.address) surface.text('Choose a range to see what it waited for.', left, y, scale.right - left, DIM_TEXT);
        if (this.steps.some(({ guessed }) => guessed)) surface.text('A ? marks a guess.', left, y, scale.right - left, DIM_TEXT);
    }

    /**
     * @param {Surface} surface
     * @param {Scale} scale
     * @param {number} top
     */
    draw(surface, scale, top) {
        const tops = new Map([...this.byChart.keys()].map((chart, row) => [chart, top + PATH_LEGEND_HEIGHT + row * ROW_HEIGHT]));
        const topOf = (/** @type {number | null} */ chart) => tops.get(chart) ?? top;
        this.drawLegend(surface, scale, top + PATH_LEGEND_HEIGHT / 2 + 1);
        for (const [chart, steps] of this.byChart) {
            surface.text(chart === null ? 'No thread' : nameOfChart(chart), 24, topOf(chart) + ROW_HEIGHT / 2, GUTTER - 30, DIM_TEXT);
            eachOnView(steps, scale, (step, x, width) => surface.box(x, topOf(chart), width, ROW_HEIGHT, colorOfStep(step), false,
                `${step.kind}${step.guessed ? '?' : ''} ${subjectOfStep(step)}`.trim(), [formatTime(step.dur)]));
        }
        surface.flush();
        this.steps.forEach(({ chart, start, dur }, i) => {
            const last = this.steps[i - 1];
            if (!last || last.chart === chart || start <= scale.start || start >= scale.end || Math.max(dur, last.dur) < scale.perPixel) return;
            const [upper, lower] = [topOf(chart), topOf(last.chart)].sort((a, b) => a - b);
            surface.fill(Math.round(scale.x(start)) - 0.5, upper + ROW_HEIGHT / 2, 1, lower - upper, DIM_TEXT);
        });
    }

    /**
     * @param {Step} step
     * @returns {import('../html/scale.js').Hit}
     */
    hitOf(step) {
        const { kind, guessed, dur, start, chart, detail } = step;
        const lines = [`${formatTime(dur)} at ${formatMoment(start, Math.min(1000, dur))}`, step.function ?? '', detail ?? ''];
        return { tip: { title: `${kind}${guessed ? ' (guessed)' : ''}`, source: chart === null ? '' : report.charts[chart].name, lines },
            stretch: step, onClick: () => chart !== null && this.timeline.reveal(chart) };
    }

    /**
     * @param {Scale} scale
     * @param {number} x
     * @param {number} y
     */
    hit(scale, x, y) {
        const steps = (x >= GUTTER && [...this.byChart.values()][Math.floor((y - PATH_LEGEND_HEIGHT) / ROW_HEIGHT)]) || [];
        const step = barAt(steps, scale.time(x), 0) ?? barAt(steps, scale.time(x), REACH * scale.perPixel);
        return step && this.hitOf(step);
    }

    /** @returns {import('../html/scale.js').LaneRow[]} */
    rows() {
        return [...this.byChart.values()].map((items, row) => ({
            items, y: PATH_LEGEND_HEIGHT + row * ROW_HEIGHT, height: ROW_HEIGHT, hitOf: (step) => this.hitOf(/** @type {Step} */ (step)),
        }));
    }
}
