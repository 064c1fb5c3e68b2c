// Notes what samples cannot show of a thread: the turns of its event loop, its marks, measures and
// console timers, and the requests that it serves. None of this may change what is measured. So it
// uses no async_hooks, which slow every promise, and no timer, which would break up the loop's waits.
'use strict';

const { Console } = require('node:console');
const { channel } = require('node:diagnostics_channel');
const { performance } = require('node:perf_hooks');
const { setImmediate } = require('node:timers');
const { wrap } = require('./record_hooks.js');

/** In milliseconds. Taken now, since a program's tests may put a fake in its place. */
const now = performance.now.bind(performance);

/** As the file counts them: a span is two. */
const MOST_EVENTS = 200000;
/** Of all their names. A profile must fit in one string, and a client chooses how long its URL is. */
const MOST_CHARACTERS = 64e6;

const [MARK, MEASURE, TIMER, REQUEST] = [0, 1, 2, 3];
const CATEGORIES = ['blink.user_timing', 'blink.user_timing', 'node,node.console', 'node,node.http'];

// The places of an entry's numbers. Its end is NaN until it has one.
const [KIND, START, END, STATUS, ENTRY_SIZE] = [0, 1, 2, 3, 4];
const DROPPED = -1;

/**
 * Queries and the user names of a proxy's requests can hold secrets.
 * @param {string} url
 */
function withoutQuery(url) {
    return url.replace(/[?#].*/s, '').replace(/^(\w+:\/\/)[^/]*@/, '$1');
}

/** It keeps numbers in flat arrays, which give the garbage collector nothing to trace. */
class EventLog {
    /** @type {number[]} */
    turns = [];
    /** @type {number[]} */
    numbers = [];
    /** @type {string[]} */
    names = [];
    /** @type {unknown[]} Node drops a channel that nothing refers to, with its subscribers. */
    channels = [];
    kept = 0;
    characters = 0;
    dropped = 0;

    /**
     * Gives the entry's index, or DROPPED.
     * @param {number} kind
     * @param {string} name
     * @param {number} start
     * @param {number} end
     */
    add(kind, name, start, end = NaN) {
        const events = kind === MARK ? 1 : 2;
        this.characters += events * name.length;
        if (this.dropped || this.kept + events > MOST_EVENTS || this.characters > MOST_CHARACTERS) {
            this.dropped += events;
            return DROPPED;
        }
        this.kept += events;
        // The name comes last, since a signal may have the log saved between any two statements.
        this.numbers.push(kind, start, end, 0);
        return this.names.push(name) - 1;
    }

    /**
     * Only the first end counts.
     * @param {number} index
     * @param {number} status of a response
     */
    end(index = DROPPED, status = 0) {
        if (index === DROPPED || !Number.isNaN(this.numbers[index * ENTRY_SIZE + END])) return;
        this.numbers[index * ENTRY_SIZE + STATUS] = status;
        this.numbers[index * ENTRY_SIZE + END] = now();
    }

    /**
     * An unreferenced immediate runs in every turn, but neither wakes the loop nor keeps it alive.
     * @param {number} leastGapMs
     */
    watchTurns(leastGapMs) {
        let last = -Infinity;
        const noteTurn = () => {
            const time = now();
            if (time - last >= leastGapMs) this.turns.push((last = time));
            setImmediate(noteTurn).unref();
        };
        setImmediate(noteTurn).unref();
    }

    /** A PerformanceObserver would wake the loop, and would hold every entry until the loop turned. */
    watchUserTiming() {
        let owner = performance;
        while (!Object.hasOwn(owner, 'mark')) owner = Object.getPrototypeOf(owner);
        for (const kind of [MARK, MEASURE])
            wrap(owner, kind === MARK ? 'mark' : 'measure', (call, args) => {
                const entry = call(args);
                this.add(kind, entry.name, entry.startTime, entry.startTime + entry.duration);
                return entry;
            });
    }

    /** The global console has bound its methods already. Any other will take them from the prototype. */
    watchTimers() {
        /** @type {WeakMap<object, Map<string, number>>} */
        const consoles = new WeakMap();
        for (const owner of [console, Console.prototype]) {
            /** @param {any} self */
            const timersOf = (self) => {
                const key = owner === console ? console : Object(self);
                return consoles.get(key) ?? /** @type {Map<string, number>} */ (consoles.set(key, new Map()).get(key));
            };
            wrap(owner, 'time', (call, args, self) => {
                const [label = 'default'] = args;
                const result = call(args);
                const [timers, name] = [timersOf(self), `time::${label}`];
                if (!timers.has(name)) timers.set(name, this.add(TIMER, name, now()));
                return result;
            });
            wrap(owner, 'timeEnd', (call, args, self) => {
                const [label = 'default'] = args;
                const [timers, name] = [timersOf(self), `time::${label}`];
                this.end(timers.get(name));
                timers.delete(name);
                return call(args);
            });
        }
    }

    /** The URL is taken at the start, since routers rewrite it. A request that its client gives up ends then. */
    watchRequests() {
        /** @type {WeakMap<object, number>} by response or stream */
        const open = new WeakMap();
        /** @type {(key: object, status?: number) => void} */
        const end = (key, status) => this.end(open.get(key), status);
        /** @this {object} */
        function onClose() {
            end(this);
        }
        /** @type {Record<string, (message: any) => void>} */
        const subscribers = {
            'http.server.request.start': ({ request, response }) => {
                open.set(response, this.add(REQUEST, request.url, now()));
                // No channel tells of this. The listener must not count toward Node's warning of too many.
                const most = response.getMaxListeners();
                response.setMaxListeners(most && most + 1).on('close', onClose);
            },
            'http.server.response.finish': ({ response }) => end(response, response.statusCode),
            'http2.server.stream.start': ({ stream, headers }) =>
                open.set(stream, this.add(REQUEST, headers[':path'] ?? '', now())),
            'http2.server.stream.close': ({ stream }) => end(stream, Number(stream.sentHeaders?.[':status'])),
        };
        for (const [name, subscriber] of Object.entries(subscribers)) {
            const source = channel(name);
            source.subscribe(subscriber);
            this.channels.push(source);
        }
    }

    /** @param {number} intervalUs the least time between two turns that are kept */
    watch(intervalUs) {
        this.watchTurns(intervalUs / 1000);
        this.watchUserTiming();
        this.watchTimers();
        this.watchRequests();
    }

    /**
     * The log as members of a profile's metadata. Its events are shaped like those of Node's own tracing.
     * @param {(time: number) => number} toProfileTime
     * @param {{pid: number, tid: number}} thread
     */
    toMetadata(toProfileTime, thread) {
        const traceEvents = this.names.flatMap((text, index) => {
            const entry = this.numbers.slice(index * ENTRY_SIZE, (index + 1) * ENTRY_SIZE);
            const kind = entry[KIND];
            const name = kind === REQUEST ? 'http.server.request' : text;
            /** @type {(ph: string, time: number, rest: object) => object[]} */
            const event = (ph, time, rest) =>
                Number.isFinite(time)
                    ? [{ ...thread, ts: toProfileTime(time), ph, cat: CATEGORIES[kind], name, ...rest }]
                    : [];
            if (kind === MARK) return event('I', entry[START], { s: 't', args: {} });
            const id = `0x${index.toString(16)}`;
            const args =
                kind === REQUEST ? { data: { url: withoutQuery(text), statusCode: entry[STATUS] || undefined } } : {};
            const hasEnded = Number.isFinite(entry[END]);
            return [
                ...event('b', entry[START], { id, args: hasEnded ? {} : args }),
                ...event('e', entry[END], { id, args }),
            ];
        });
        return { loopTurns: this.turns.map(toProfileTime), traceEvents, droppedEvents: this.dropped || undefined };
    }
}

module.exports = { EventLog, now };
