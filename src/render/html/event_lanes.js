// The tracks of events: tasks, inputs, timings, requests and the like.
import { formatTime } from './common.js';
import { rangeOfEvent } from './ranges.js';
import { ofThread, report } from './report.js';
import { REACH } from './scale.js';
import { formatMoment } from './wording.js';

/**
 * @typedef {import('./report.js').Happening} Happening
 * @typedef {import('./scale.js').Lane} Lane
 * @typedef {{title: string, color: string, flagged?: string, rows?: number, height?: number}} Track
 */

/** @type {Record<string, Track>} In the order in which they are drawn. */
export const TRACKS = {
    phase: { title: 'Phases', color: '#a5b0f2' },
    request: { title: 'Requests', color: '#8fbff0', flagged: '#f0a3a0', rows: 4 },
    frame: { title: 'Lost frames', color: '#e0483e', flagged: '#ecc04f', height: 11 },
    timing: { title: 'Timings', color: '#7fd0c8', rows: 5 },
    route: { title: 'Routes', color: '#8fbff0', rows: 6 },
    span: { title: 'Spans', color: '#7fd0c8', rows: 40 },
    mark: { title: 'Marks', color: '#8b73dd', height: 11 },
    input: { title: 'Inputs', color: '#f3d270', rows: 3 },
    task: { title: 'Long tasks', color: '#f4ab88' },
    wait: { title: 'Waits', color: '#cdd0d6' },
    gc: { title: 'GC', color: '#ee9c96', height: 11 },
};

const EVENT_HEIGHT = 16;

/**
 * The parts that an event is drawn in. An input has three.
 * @param {Happening} event
 * @param {Track} track
 */
function partsOf(event, track) {
    const { start, end, delay, processing, name, subject, kind } = event;
    const dur = end - start;
    if (delay === null || processing === null) {
        const text = kind === 'task' ? [event.id, subject || name] : kind === 'wait' ? [name, subject] : [name];
        return [{ start, end, color: (event.flag && track.flagged) || track.color, text: text.filter(Boolean).join(' '), dur }];
    }
    const handled = start + delay + processing;
    return [
        { start, end: start + delay, color: '#cdd0d6', text: 'delay', dur: delay },
        { start: start + delay, end: handled, color: track.color, text: `${name} handlers`, dur: processing },
        { start: handled, end, color: '#86cf9a', text: 'presentation', dur: end - handled },
    ];
}

/** @param {Happening} event */
function tipOfEvent({ id, kind, name, subject, facts, start, dur, flag }) {
    const title = kind === 'frame' ? `${flag ? 'Partly presented' : 'Dropped'} frame`
        : kind === 'route' ? name : id.startsWith(`${name}@`) ? id : [...new Set([id, name])].filter(Boolean).join(' · ');
    return { title, source: subject, lines: [`${dur === null ? '' : `${formatTime(dur)} `}at ${formatMoment(start)}`, facts] };
}

/** @param {Happening} event */
const hitOfEvent = (event) => ({ tip: tipOfEvent(event), range: rangeOfEvent(event) });

/**
 * Overlapping events get rows of their own, the longest first. What finds no room lies over the last.
 * @param {Happening[]} events
 * @param {number} most
 */
function packRows(events, most) {
    /** @type {Happening[][]} */
    const rows = [];
    for (const event of [...events].sort((a, b) => (b.dur ?? 0) - (a.dur ?? 0))) {
        const free = most === 1 ? 0
            : rows.findIndex((row) => row.every((other) => other.end <= event.start || other.start >= event.end));
        (rows[free >= 0 ? free : Math.min(rows.length, most - 1)] ??= []).push(event);
    }
    return rows;
}

/**
 * @param {Track} track
 * @param {Happening[]} events
 * @param {() => Happening | undefined} chosenEvent
 * @returns {Lane}
 */
function eventLane(track, events, chosenEvent) {
    const rows = packRows(events, track.rows ?? 1);
    const height = track.height ?? EVENT_HEIGHT;
    /** The chosen event lies on top. */
    const inOrder = (/** @type {Happening[]} */ row) => {
        const chosen = chosenEvent();
        return chosen && row.includes(chosen) ? [...row.filter((event) => event !== chosen), chosen] : row;
    };
    return {
        title: track.title,
        height: () => rows.length * height + 3,
        draw(surface, scale, top, { matchesEvent }) {
            rows.forEach((row, index) => {
                const y = top + 2 + index * height;
                for (const event of inOrder(row)) {
                    if (event.end < scale.start || event.start > scale.end) continue;
                    const faded = matchesEvent !== null && !matchesEvent(event);
                    for (const { start, end, color, text, dur } of partsOf(event, track)) {
                        if (end < scale.start || start > scale.end) continue;
                        surface.box(scale.x(start), y, Math.max(1.5, scale.x(end) - scale.x(start)), height, color, faded,
                            track.height ? '' : text, [formatTime(dur)]);
                    }
                    const [x, width] = [scale.x(event.start), scale.x(event.end) - scale.x(event.start)];
                    // These may lie over each other, so each needs an edge.
                    if (track.rows) surface.flush();
                    if (track.rows && width > 3 && !faded) surface.outline(x, y, width, height, '#0003');
                    if (event !== chosenEvent()) continue;
                    surface.flush();
                    surface.outline(x, y, width, height, surface.textColor);
                }
            });
            surface.flush();
        },
        hit(scale, x, y) {
            const row = inOrder(rows[Math.max(0, Math.min(rows.length - 1, Math.floor((y - 2) / height)))]);
            const time = scale.time(x);
            const within = (/** @type {number} */ reach) =>
                row.findLast(({ start, end }) => time >= start - reach && time <= end + reach);
            const event = within(0) ?? within(REACH * scale.perPixel);
            return event && hitOfEvent(event);
        },
        rows: () => rows.map((row, index) => ({
            items: [...row].sort((a, b) => a.start - b.start), y: 2 + index * height, height,
            hitOf: (event) => hitOfEvent(/** @type {Happening} */ (event)),
        })),
    };
}

/**
 * @param {number} thread
 * @param {() => Happening | undefined} chosenEvent
 */
export function eventLanes(thread, chosenEvent) {
    const events = ofThread(report.events, thread);
    return Object.entries(TRACKS).flatMap(([kind, track]) => {
        const own = events.filter((event) => event.kind === kind);
        return own.length ? [eventLane(track, own, chosenEvent)] : [];
    });
}
