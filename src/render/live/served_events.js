// The events, counters and activity of the chosen thread. The longest events of the whole recording
// are always at hand, and those of the stretch on view join them.
import { eventsOf, report, rowsOf } from '../html/report.js';
import { Channel } from './requests.js';

/**
 * @typedef {import('../html/report.js').Happening} Happening
 * @typedef {import('../html/report.js').Stretch} Stretch
 * @typedef {{events: Happening[], counters: import('../html/report.js').CounterPoint[], isThinned: boolean}} Tracks
 */

/** These are not asked for at every step of a zoom. */
const REST_BEFORE_EVENTS_MS = 120;

const keyOfEvent = (/** @type {Happening} */ { kind, start, dur, id, name }) => [kind, start, dur, id, name].join('\n');

/**
 * @template Row
 * @param {Row[]} rows
 * @param {number} thread
 */
const onThread = (rows, thread) => rows.map((row) => ({ ...row, thread }));

/** It keeps report.events, report.counters and report.buckets up to date. */
export class ServedEvents {
    /** @param {(isOfWhole: boolean) => void} onChange */
    constructor(onChange) {
        this.onChange = onChange;
        this.channels = { whole: new Channel('events'), near: new Channel('events', { restMs: REST_BEFORE_EVENTS_MS }) };
        this.thread = NaN;
        /** @type {Tracks | undefined} */
        this.whole = undefined;
        /** @type {(Tracks & Stretch) | undefined} */
        this.near = undefined;
        /** @type {Tracks | undefined} The one whose counters are drawn. */
        this.finest = undefined;
    }

    /** @param {number} thread */
    setThread(thread) {
        if (thread === this.thread) return;
        this.thread = thread;
        this.whole = this.near = this.finest = undefined;
        Object.assign(report, { events: [], counters: [], buckets: [] });
        this.channels.near.drop();
        this.channels.whole.ask({ thread }, (answer) => {
            report.buckets = onThread(rowsOf(answer.buckets), thread);
            this.whole = this.tracksOf(answer);
            this.publish(this.whole);
            this.onChange(true);
        });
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
            isThinned: rowsOf(omitted).some(({ kind }) => kind !== 'counter'),
        };
    }

    /** @param {Tracks} finest */
    publish(finest) {
        this.finest = finest;
        report.events = [...new Set([...(this.whole?.events ?? []), ...(this.near?.events ?? [])])];
        report.counters = finest.counters;
    }

    /**
     * Says whether what there is to draw has changed at once.
     * @param {Stretch} view
     * @param {number} pixels
     */
    follow({ start, end }, pixels) {
        const { whole, near, finest } = this;
        if (!whole) return false;
        const showsAll = start <= report.whole.start && end >= report.whole.end;
        if (showsAll || !(whole.isThinned || whole.counters.length)) {
            this.channels.near.drop();
        } else {
            this.channels.near.ask({ thread: this.thread, start: start.toFixed(3), end: end.toFixed(3), pixels }, (answer) => {
                this.near = { ...this.tracksOf(answer), start, end };
                this.publish(this.near);
                this.onChange(false);
            });
        }
        const covering = near && near.start <= start && near.end >= end ? near : whole;
        if (covering !== finest) this.publish(covering);
        return covering !== finest;
    }
}
