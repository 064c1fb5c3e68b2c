// The tracks of events: tasks, inputs, timings, requests and the like.
import { formatTime } from './common.js';
import { rangeOfEvent } from './ranges.js';
import { ofThread, report } from './report.js';
import { REACH } from './scale.js';
import { change } from './settings.js';
import { DIM_TEXT } from './surface.js';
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
const OVERFLOW_COLOR = '#d9dbe0';

/** Ends are sums, which may be off by this much. */
const TOUCHING = 1e-4;

/** @type {Set<Track>} Those that show all their rows. */
const openTracks = new Set();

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
 * Overlapping events get rows of their own, the longest first.
 * @param {Happening[]} events
 */
function packRows(events) {
    /** @type {Happening[][]} */
    const rows = [];
    for (const event of [...events].sort((a, b) => (b.dur ?? 0) - (a.dur ?? 0))) {
        const free = rows.findIndex((row) => row.every((other) => other.end <= event.start + TOUCHING || other.start >= event.end - TOUCHING));
        (rows[free >= 0 ? free : rows.length] ??= []).push(event);
    }
    return rows;
}

/**
 * The stretches in which any of them lie, in time order.
 * @param {Happening[]} events
 */
function clustersOf(events) {
    /** @type {{start: number, end: number, members: Happening[]}[]} */
    const all = [];
    for (const event of [...events].sort((a, b) => a.start - b.start)) {
        if (!(event.start < all[all.length - 1]?.end)) all.push({ start: event.start, end: event.end, members: [] });
        const last = all[all.length - 1];
        last.end = Math.max(last.end, event.end);
        last.members.push(event);
    }
    return all;
}

/**
 * Events that find no room in the track's rows are counted in one more, which opens the track.
 * @param {Track} track
 * @param {Happening[]} events
 * @param {() => Happening | undefined} chosenEvent
 * @returns {Lane}
 */
function eventLane(track, events, chosenEvent) {
    // Those without a text may lie over each other.
    const allRows = track.height ? [events] : packRows(events);
    const most = (track.rows ?? 1) + 1 >= allRows.length ? allRows.length : (track.rows ?? 1);
    const overflow = clustersOf(allRows.slice(most).flat());
    const height = track.height ?? EVENT_HEIGHT;
    const shownRows = () => (openTracks.has(track) ? allRows : allRows.slice(0, most));
    const yOf = (/** @type {number} */ row) => 2 + row * height;
    /** @returns {import('./scale.js').Hit} */
    const hitOfOverflow = () => ({
        tip: { title: track.title, lines: [`Click for ${openTracks.has(track) ? 'fewer' : `all ${allRows.length}`} rows`] },
        onClick() {
            if (!openTracks.delete(track)) openTracks.add(track);
            change({}, false);
        },
    });
    return {
        title: track.title,
        height: () => yOf(shownRows().length + Number(overflow.length > 0)) + 1,
        draw(surface, scale, top, { matchesEvent }) {
            const [rows, chosen] = [shownRows(), chosenEvent()];
            const isOnView = (/** @type {import('./report.js').Stretch} */ { start, end }) => end >= scale.start && start <= scale.end;
            /** @type {(event: Happening, y: number) => void} */
            const drawEvent = (event, y) => {
                const faded = matchesEvent !== null && !matchesEvent(event);
                for (const { start, end, color, text, dur } of partsOf(event, track).filter(isOnView)) {
                    surface.box(scale.x(start), y, Math.max(1.5, scale.x(end) - scale.x(start)), height, color, faded,
                        track.height ? '' : text, [formatTime(dur)]);
                }
            };
            rows.forEach((row, index) => {
                if (surface.shows(top + yOf(index), height)) for (const event of row) if (isOnView(event)) drawEvent(event, top + yOf(index));
            });
            const below = top + yOf(rows.length);
            const chosenRow = chosen && isOnView(chosen) ? allRows.findIndex((row) => row.includes(chosen)) : -1;
            if (rows.length > most) surface.text('▴ Fewer rows', scale.x(scale.start) + 4, below + height / 2, scale.right, DIM_TEXT);
            for (const { start, end, members } of rows.length > most ? [] : overflow.filter(isOnView)) {
                const hidden = members.filter(isOnView);
                surface.box(scale.x(start), below, Math.max(1.5, scale.x(end) - scale.x(start)), height, OVERFLOW_COLOR,
                    matchesEvent !== null && !hidden.some(matchesEvent), chosen && hidden.includes(chosen) ? '' : `▾ ${hidden.length} more`);
            }
            surface.flush();
            if (!chosen || chosenRow < 0) return;
            const y = top + yOf(Math.min(chosenRow, rows.length));
            if (chosenRow >= rows.length) drawEvent(chosen, y);
            surface.flush();
            surface.outline(scale.x(chosen.start), y, scale.x(chosen.end) - scale.x(chosen.start), height, surface.textColor);
        },
        hit(scale, x, y) {
            const rows = shownRows();
            const index = Math.max(0, Math.floor((y - yOf(0)) / height));
            if (index >= rows.length && overflow.length) return hitOfOverflow();
            const time = scale.time(x);
            const within = (/** @type {number} */ reach) =>
                rows[Math.min(index, rows.length - 1)].findLast(({ start, end }) => time >= start - reach && time <= end + reach);
            const event = within(0) ?? within(REACH * scale.perPixel);
            return event && hitOfEvent(event);
        },
        rows: () => [
            ...shownRows().map((row, index) => ({
                items: [...row].sort((a, b) => a.start - b.start), y: yOf(index), height,
                hitOf: (/** @type {import('./report.js').Stretch} */ event) => hitOfEvent(/** @type {Happening} */ (event)),
            })),
            { items: overflow, y: yOf(shownRows().length), height, hitOf: hitOfOverflow },
        ],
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
