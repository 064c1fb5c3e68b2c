// The tracks of counters. Each series has a scale of its own, which takes in zero.
import { formatBytes } from './common.js';
import { ofThread, report } from './report.js';
import { GUTTER } from './scale.js';
import { DIM_TEXT } from './surface.js';
import { formatMoment } from './wording.js';

/**
 * @typedef {import('./report.js').CounterPoint} CounterPoint
 * @typedef {{name: string, points: CounterPoint[], least: number, most: number, color: string}} Series
 */

const COUNTER_HEIGHT = 46;
const LINE_WIDTH = 1.25;
const SERIES_PER_LANE = 4;
const SERIES_COLORS = ['#3d86d6', '#2f9e62', '#d98a1f', '#b45fc9'];

/** @type {Intl.NumberFormat | undefined} Made at its first use, since that takes milliseconds. */
let counterFormat;

/** @type {Record<string, string>} Chrome's, in the order in which they are shown. */
const PAGE_COUNTERS = { jsHeapSizeUsed: 'heap', nodes: 'DOM nodes', jsEventListeners: 'listeners', documents: 'documents' };

/**
 * @param {Series} series
 * @param {number} value
 */
function formatValue({ points }, value) {
    if (points[0].key === 'jsHeapSizeUsed') return formatBytes(value);
    return (counterFormat ??= new Intl.NumberFormat('en', { maximumFractionDigits: 2 })).format(value);
}

/**
 * @param {Series} series
 * @param {number} time
 */
function pointAt({ points }, time) {
    return points.findLastIndex((point) => point.time <= time);
}

/**
 * @param {Series[]} all
 * @returns {import('./scale.js').Lane}
 */
function counterLane(all) {
    return {
        title: 'Counters',
        height: () => COUNTER_HEIGHT,
        draw(surface, scale, top) {
            const { context } = surface;
            let left = GUTTER + 4;
            for (const series of all) {
                const { points, least, most, color } = series;
                const first = Math.max(0, pointAt(series, scale.start));
                const yOf = (/** @type {number} */ value) =>
                    top + COUNTER_HEIGHT - 2 - (COUNTER_HEIGHT - 19) * ((value - least) / (most - least || 1));
                // Rectangles are far quicker than one line of thousands of steps. The steps in one pixel make one.
                context.fillStyle = color;
                for (let i = first, y = yOf(points[first].value); i < points.length && points[i].time < scale.end;) {
                    const x = scale.x(points[i].time);
                    let [upper, lower] = [y, y];
                    do {
                        y = yOf(points[i++].value);
                        upper = Math.min(upper, y);
                        lower = Math.max(lower, y);
                    } while (points[i]?.time < scale.time(x + 1));
                    context.fillRect(x, upper - LINE_WIDTH / 2, LINE_WIDTH, lower - upper + LINE_WIDTH);
                    context.fillRect(x, y - LINE_WIDTH / 2, scale.x(points[i]?.time ?? scale.end) - x, LINE_WIDTH);
                }
                const peak = most || Math.max(...points.map(({ value }) => value));
                left += surface.text(series.name, left, top + 9, scale.right - left, color) + 4;
                left += surface.text(`up to ${formatValue(series, peak)}`, left, top + 9, scale.right - left, DIM_TEXT) + 16;
            }
        },
        hit(scale, x) {
            const lines = all.flatMap((series) => {
                const point = series.points[pointAt(series, scale.time(x))];
                return point ? [`${series.name}: ${formatValue(series, point.value)} at ${formatMoment(point.time)}`] : [];
            });
            return lines.length ? { tip: { title: 'Counters', lines } } : undefined;
        },
    };
}

/** @param {number} thread */
export function counterLanes(thread) {
    /** @type {Series[]} */
    const all = [];
    const points = ofThread(report.counters, thread);
    /** A key is shown only where the name does not tell series apart. */
    const nameOf = (/** @type {CounterPoint} */ { name, key }) => {
        if (!name) return Object.hasOwn(PAGE_COUNTERS, key) ? PAGE_COUNTERS[key] : key;
        return points.some((other) => other.name === name && other.key !== key) ? `${name} ${key}` : name;
    };
    for (const point of points) {
        if (point.name !== null) all.push({ name: nameOf(point), points: [], least: 0, most: 0, color: '' });
        const series = all[all.length - 1];
        series.points.push(point);
        series.least = Math.min(series.least, point.value);
        series.most = Math.max(series.most, point.value);
    }
    const place = (/** @type {Series} */ { name }) => Object.values(PAGE_COUNTERS).indexOf(name) >>> 0;
    const shown = all.sort((a, b) => place(a) - place(b));
    shown.forEach((series, i) => (series.color = SERIES_COLORS[i % SERIES_PER_LANE]));
    return Array.from({ length: Math.ceil(shown.length / SERIES_PER_LANE) },
        (_, i) => counterLane(shown.slice(i * SERIES_PER_LANE, (i + 1) * SERIES_PER_LANE)));
}
