// The events, counters and activity of the chosen thread. The longest events of the whole recording
// are always at hand, and those of the stretch on view join them.
import { eventsOf, report, rowsOf } from '../html/report.js';
import { Channel } from './requests.js';

/**
 * @typedef {import('../html/report.js').Happening} Happening
 * @typedef {import('../html/report.js').Stretch} Stretch
 * @typedef {import('../html/report.js').CounterPoint} CounterPoint
 * @typedef {{events: Happening[], counters: CounterPoint[], omitted: typeof report.omitted}} Tracks
 */

/** These are not asked for at every step of a zoom. */
const REST_BEFORE_EVENTS_MS = 200;

const omittedEvents = (/** @type {Tracks} */ { omitted }) => omitted.filter(({ kind }) => kind !== 'counter');
const keyOfEvent = (/** @type {Happening} */ { kind, start, dur, id, name }) => [kind, start, dur, id, name].join('\n');

/**
 * @template Row
 * @param {Row[]} rows
 * @param {number} thread
 */
const onThread = (rows, thread) => rows.map((row) => ({ ...row, thread }));

/** @param {CounterPoint[]} points A name starts a series. */
function seriesIn(points) {
    /** @type {CounterPoint[][]} */
    const all = [];
    for (const point of points) {
        if (point.name !== null) all.push([]);
        all[all.length - 1].push(point);
    }
    return all;
}

/**
 * Each series keeps its coarse points around the stretch, so that its scale and its place stay.
 * @param {CounterPoint[]} coarse
 * @param {CounterPoint[]} fine Those of one stretch.
 */
function withFinerPoints(coarse, fine) {
    const [wholes, parts] = [coarse, fine].map(seriesIn);
    return wholes.flatMap((whole) => {
        const [{ name, key }] = whole;
        const isAlike = (/** @type {CounterPoint[]} */ [first]) => first.name === name && first.key === key;
        const known = new Set(whole.map(({ time, value }) => `${time} ${value}`));
        // Processes may have counters of one name. Those are told apart by a point that both have.
        const part = parts.filter(isAlike).find((own) => wholes.filter(isAlike).length === 1 || own.some(({ time, value }) => known.has(`${time} ${value}`)));
        if (!part) return whole;
        return [...whole.filter(({ time }) => time < part[0].time), ...part, ...whole.filter(({ time }) => time > part[part.length - 1].time)]
            .map((point, i) => ({ ...point, name: i ? null : name, key }));
    });
}

/** It keeps the report's events, counters and buckets up to date. */
export class ServedEvents {
    /** @param {(isOfWhole: boolean) => void} onChange */
    constructor(onChange) {
        this.onChange = onChange;
        this.channels = { whole: new Channel('events'), near: new Channel('events', { restMs: REST_BEFORE_EVENTS_MS }) };
        this.thread = NaN;
        /** @type {Tracks | undefined} */
        this.whole = undefined;
        /** @type {typeof report.omitted} What a closer zoom would bring. */
        this.omitted = [];
    }

    /** @param {number} thread */
    setThread(thread) {
        if (thread === this.thread) return;
        this.thread = thread;
        this.whole = undefined;
        Object.assign(report, { events: [], counters: [], buckets: [], omitted: [] });
        this.channels.near.drop();
        this.channels.whole.ask({ thread }, (answer) => {
            report.buckets = onThread(rowsOf(answer.buckets), thread);
            this.whole = this.tracksOf(answer);
            report.omitted = this.whole.omitted.filter(({ kind }) => kind === 'counter');
            this.publish(this.whole);
            this.onChange(true);
        }, () => this.onChange(false));
    }

    /**
     * An event that the page has stays the same object, since it may be the chosen one.
     * @param {Record<string, unknown[][]>} answer
     * @returns {Tracks}
     */
    tracksOf({ events, counters, omitted }) {
        const known = new Map(report.events.map((event) => [keyOfEvent(event), event]));
        return {
            events: onThread(eventsOf(events), this.thread).map((event) => known.get(keyOfEvent(event)) ?? event),
            counters: onThread(rowsOf(counters), this.thread),
            omitted: onThread(rowsOf(omitted), this.thread),
        };
    }

    /**
     * @param {Tracks} whole
     * @param {Tracks} [near] Of the stretch on view.
     */
    publish(whole, near) {
        this.omitted = omittedEvents(near ?? whole);
        report.events = [...new Set([...whole.events, ...(near?.events ?? [])])];
        report.counters = near ? withFinerPoints(whole.counters, near.counters) : whole.counters;
    }

    /**
     * @param {Stretch} view
     * @param {boolean} hasBars Whether the chart is whole, which comes first.
     */
    follow({ start, end }, hasBars) {
        const { whole, channels } = this;
        const stretch = { thread: this.thread, start: start.toFixed(3), end: end.toFixed(3) };
        const showsAll = start <= report.whole.start && end >= report.whole.end;
        if (!whole || showsAll || !(omittedEvents(whole).length || whole.counters.length)) {
            this.omitted = whole ? omittedEvents(whole) : [];
            channels.near.drop();
        } else if (hasBars) {
            channels.near.ask(stretch, (answer) => {
                this.publish(whole, this.tracksOf(answer));
                this.onChange(false);
            });
        } else if (channels.near.isBusy()) {
            channels.near.drop();
        }
    }
}
