// Asks for the bars of the lanes that are on screen, as fine as the pixels there.
import { report } from '../html/report.js';
import { GUTTER } from '../html/scale.js';
import { Channel, adoptFrames } from './requests.js';

/**
 * @typedef {import('../html/report.js').Stretch} Stretch
 * @typedef {import('./thread_lane.js').ThreadLane} ThreadLane
 * @typedef {Stretch & {perPixel: number, depths: number}} Coverage
 * @typedef {Stretch & {depth: number, frame: number, count: number, busy: number, row: number}} ServedBar
 *     Unless its count is 1, it stands for a run of thin bars, and has the frame of the longest.
 */

const MOST_CHARTS_AT_ONCE = 64;
const MOST_PIXELS = 16384;
const NUMBERS_OF_A_BAR = 6;

/** So much more of the view is fetched on either side, for the first steps of a pan. */
const SPARE_SHARE = 0.125;

/** An answer that is on its way is awaited unless the zoom has changed more, so a long gesture sees some. */
const USEFUL_ZOOM = 4;

/**
 * @param {Coverage | undefined} had
 * @param {Coverage} wanted
 */
function covers(had, wanted) {
    return had !== undefined && had.start <= wanted.start && had.end >= wanted.end && had.depths >= wanted.depths &&
        had.perPixel <= wanted.perPixel * (1 + 1e-6);
}

/**
 * @param {number[]} numbers
 * @param {number[]} frames
 * @returns {ServedBar[][]} By depth.
 */
function barsByDepth(numbers, frames) {
    /** @type {ServedBar[][]} */
    const all = [];
    for (let i = 0; i < numbers.length; i += NUMBERS_OF_A_BAR) {
        const depth = numbers[i];
        const start = numbers[i + 2];
        // Whole nanoseconds add up without error.
        const end = (Math.round(start * 1000) + Math.round(numbers[i + 3] * 1000)) / 1000;
        (all[depth] ??= []).push({ start, end, depth, frame: frames[numbers[i + 1]], count: numbers[i + 4], busy: numbers[i + 5], row: depth });
    }
    return Array.from(all, (bars) => bars ?? []);
}

export class ServedBars {
    /**
     * @param {number} grain Bars of fewer pixels may be merged.
     * @param {() => void} onChange
     */
    constructor(grain, onChange) {
        this.grain = grain;
        this.onChange = onChange;
        this.channel = new Channel('bars', { isSlow: false });
        /** @type {(Coverage & {lanes: ThreadLane[]}) | undefined} */
        this.asked = undefined;
    }

    /**
     * @param {ThreadLane[]} lanes
     * @param {Coverage} wanted
     */
    isAnswerUseful(lanes, wanted) {
        const { asked } = this;
        return this.channel.isBusy() && asked !== undefined && asked.start < wanted.end && asked.end > wanted.start &&
            Math.max(asked.perPixel / wanted.perPixel, wanted.perPixel / asked.perPixel) < USEFUL_ZOOM &&
            lanes.some((lane) => asked.lanes.includes(lane));
    }

    /**
     * Says whether all of them have what they need.
     * @param {{lane: ThreadLane, depths: number}[]} shown With how many levels of each the screen has room for.
     * @param {import('../html/scale.js').Scale} scale
     */
    follow(shown, scale) {
        const { start, end } = scale;
        const perPixel = scale.perPixel * this.grain;
        const lacking = shown.filter(({ lane, depths }) => !covers(lane.coverage, { start, end, perPixel, depths })).slice(0, MOST_CHARTS_AT_ONCE);
        if (!lacking.length) {
            this.channel.drop();
            return true;
        }
        const lanes = lacking.map(({ lane }) => lane);
        const depths = Math.max(...lacking.map((own) => own.depths));
        if (this.isAnswerUseful(lanes, { start, end, perPixel, depths })) return false;
        const spare = Math.min(SPARE_SHARE, Math.max(0, MOST_PIXELS / (scale.right - GUTTER) - 1) / 4) * (end - start);
        const from = Math.floor(Math.max(report.whole.start, start - spare) * 1000) / 1000;
        const to = Math.ceil(Math.min(report.whole.end, end + spare) * 1000) / 1000;
        const pixels = Math.min(MOST_PIXELS, Math.ceil((to - from) / perPixel));
        const coverage = { start: Math.min(from, start), end: Math.max(to, end), perPixel, depths };
        this.asked = { ...coverage, lanes };
        this.channel.ask({ charts: lanes.map(({ index }) => index).join(), start: from.toFixed(3), end: to.toFixed(3), pixels, rows: depths }, (answer) => {
            const frames = adoptFrames(answer);
            lanes.forEach((lane, i) => lane.take(barsByDepth(answer.bars[i], frames), answer.depths[i], coverage));
            this.channel.drop();
            this.onChange();
        }, this.onChange);
        return false;
    }
}
