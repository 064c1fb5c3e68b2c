// Profiles one thread from within, for `hotspan record -- PROGRAM`.
'use strict';

// Taken now, since a program's tests may put fakes in their place.
const { readFileSync, readdirSync, statSync, writeSync } = require('node:fs');

const { Session } = require('node:inspector');
const { findSourceMap } = require('node:module');
const { getEnvironmentData, setEnvironmentData, threadId } = require('node:worker_threads');
const { EventLog, now } = require('./record_events.js');
const { CPU_SAMPLING, FOLDER, ThreadFiles, commandOf, settings } = require('./record_folder.js');
const { HEAP_SAMPLING, finishHeapProfile, heapNodes } = require('./record_heap.js');
const { callOf, offer } = require('./record_hooks.js');
const { SampledScripts, mapUrlOfCollected, readFileAt, savedMap, withMaps } = require('./record_maps.js');

const COMMAND_KEY = 'hotspan.command';
const WORKER_PATIENCE_MS = 3000;
const REPLY_PATIENCE_MS = 1000;
const SAVING_PATIENCE_MS = 30000;

/** Node's own flags are left out unless they hold the program, since test runners add dozens. */
function commandLine() {
    const evaluates = process.execArgv.some((flag) => /^(-e|-p|-pe|--eval|--print)(=|$)/.test(flag));
    const here = `${settings.workingFolder}/`;
    const words = process.argv.slice(1).map((word) => (word.startsWith(here) ? word.slice(here.length) : word));
    return commandOf([process.argv0, ...(evaluates ? process.execArgv : []), ...words]);
}

/** What the system's clock, in microseconds, read when now() was zero. The quickest of a few readings is the best. */
function clockOrigin() {
    const readings = Array.from({ length: 5 }, () => [now(), Number(process.hrtime.bigint()) / 1000, now()]);
    const [before, time, after] = readings.sort((a, b) => a[2] - a[0] - (b[2] - b[0]))[0];
    return time - (1000 * (before + after)) / 2;
}

/**
 * Leaves out the time that it took to start and to stop the profiler.
 * @param {import('node:inspector').Profiler.Profile} profile
 * @param {number} startTime
 * @param {number} endTime
 */
function trimmed(profile, startTime, endTime) {
    const samples = [];
    const timeDeltas = [];
    let time = profile.startTime;
    let last = startTime;
    for (const [index, node] of (profile.samples ?? []).entries()) {
        time += profile.timeDeltas?.[index] ?? 0;
        if (time < startTime || time > endTime) continue;
        samples.push(node);
        timeDeltas.push(time - last);
        last = time;
    }
    return samples.length ? { ...profile, startTime, endTime, samples, timeDeltas } : profile;
}

class Recorder {
    session = new Session();
    command = String(getEnvironmentData(COMMAND_KEY) ?? commandLine());
    files = new ThreadFiles(process.pid, threadId, this.command);
    events = new EventLog();
    origin = clockOrigin();
    // By now(): when the profiler was told to start, and when the program went on.
    askedAt = 0;
    startedAt = 0;
    /** @type {'new' | 'running' | 'saving' | 'saved'} */
    state = 'new';

    /** Throws if this process has no inspector. */
    constructor() {
        this.session.connect();
        setEnvironmentData(COMMAND_KEY, this.command);
    }

    /**
     * A session with its own thread answers before post() returns.
     * @param {string} method
     * @param {object} params
     */
    call(method, params = {}) {
        /** @type {any} */
        let answer;
        this.session.post(method, params, (failure, result) => (answer = { failure, ...result }));
        if (answer.failure) throw answer.failure;
        return answer;
    }

    start() {
        offer('save', (/** @type {number | null} */ only) => (only ?? threadId) === threadId && this.save());
        this.events.watch(CPU_SAMPLING.interval);
        this.call('Profiler.enable');
        this.call('Profiler.setSamplingInterval', CPU_SAMPLING);
        this.askedAt = now();
        this.call('Profiler.start');
        this.files.markRunning();
        if (settings.heap) this.call('HeapProfiler.startSampling', HEAP_SAMPLING);
        this.startedAt = now();
        this.state = 'running';
    }

    save() {
        if (this.state !== 'running') return;
        this.state = 'saving';
        try {
            const { cpu, heap } = this.stopProfilers();
            const allocators = heap ? heapNodes(heap.head) : [];
            const maps = this.findMaps([...cpu.nodes, ...allocators]);
            this.files.write(withMaps(cpu, cpu.nodes, maps), heap && withMaps(heap, allocators, maps));
        } catch (error) {
            writeSync(2, `hotspan: cannot save ${this.files.name}: ${error}\n`);
        }
        this.session.disconnect();
        this.state = 'saved';
    }

    stopProfilers() {
        const endedAt = now();
        this.files.markSaving();
        const allocations = settings.heap ? this.call('HeapProfiler.stopSampling').profile : undefined;
        const { profile } = this.call('Profiler.stop');
        const toProfileTime = this.clockOf(profile);
        const metadata = this.events.toMetadata(toProfileTime, { pid: process.pid, tid: threadId });
        return {
            cpu: { ...trimmed(profile, toProfileTime(this.startedAt), toProfileTime(endedAt)), metadata },
            heap: allocations && finishHeapProfile(allocations, profile.nodes, process.versions.node),
        };
    }

    /**
     * Gives the function from now() to the times of a profile. V8 reads the same clock as Node, but for
     * macOS, where only one of the two counts sleep. There the profile's start ties them together.
     * @param {{startTime: number}} profile
     */
    clockOf({ startTime }) {
        const start = (startTime - this.origin) / 1000;
        const origin = start >= this.askedAt && start <= this.startedAt ? this.origin : startTime - 1000 * this.askedAt;
        return (/** @type {number} */ time) => Math.round(origin + 1000 * time);
    }

    /**
     * The debugger names each script's map. It would slow the program, so it is on only now.
     * @param {import('./record_maps.js').ProfileNode[]} nodes
     */
    findMaps(nodes) {
        const scripts = new SampledScripts(nodes);
        if (scripts.urls.size === 0) return [];
        this.session.on('Debugger.scriptParsed', ({ params }) => scripts.note(params));
        this.session.post('Debugger.enable');
        this.session.post('Debugger.disable');
        const read = (/** @type {string} */ href) => readFileAt(href, { readFileSync, statSync });
        for (const [scriptId, url] of scripts.urls)
            scripts.note({ scriptId, sourceMapURL: mapUrlOfCollected(url, findSourceMap, read) });
        return [...scripts.places.values()].flatMap((place) => savedMap(place, read(place.mapUrl.href)));
    }
}

/**
 * Blocks, but lets the inspector's messages in.
 * @param {() => boolean} pending
 * @param {number} mostMs
 */
function waitWhile(pending, mostMs) {
    const nothing = new Int32Array(new SharedArrayBuffer(4));
    for (const end = now() + mostMs; pending() && now() < end;) Atomics.wait(nothing, 0, 0, 2);
}

/** @param {number | null} only a thread's id, or null for all of this process */
function unsaved(only) {
    const prefix = `.${process.pid}-${only === null ? '' : `${only}.`}`;
    try {
        return readdirSync(FOLDER).filter((name) => name.startsWith(prefix));
    } catch {
        return [];
    }
}

/**
 * A thread that is stuck in a system call cannot begin to save, so it gets less time than one that has.
 * @param {number | null} only
 * @param {number} patienceMs
 */
function waitForProfiles(only, patienceMs) {
    const isSaving = () => unsaved(only).some((name) => name.endsWith('.saving'));
    for (let left = Infinity, count; (count = unsaved(only).length) > 0 && count < left; left = count) {
        waitWhile(() => unsaved(only).length === count && !isSaving(), patienceMs);
        waitWhile(isSaving, SAVING_PATIENCE_MS);
    }
}

/**
 * Has workers write their profiles, since one that is stopped from outside gets no 'exit' event.
 * @param {number | null} only
 */
function saveWorkers(only) {
    if (unsaved(only).every((name) => name.startsWith(`.${process.pid}-0.`))) return;
    const session = new Session();
    const message = JSON.stringify({ id: 1, method: 'Runtime.evaluate', params: callOf('save', only) });
    /** @type {Set<string>} */
    const unanswered = new Set();
    session.connect();
    session.on('NodeWorker.attachedToWorker', ({ params }) => unanswered.add(params.sessionId));
    session.on('NodeWorker.receivedMessageFromWorker', ({ params }) => unanswered.delete(params.sessionId));
    session.on('NodeWorker.detachedFromWorker', ({ params }) => unanswered.delete(params.sessionId));
    session.post('NodeWorker.enable', { waitForDebuggerOnStart: false });
    for (const sessionId of [...unanswered]) session.post('NodeWorker.sendMessageToWorker', { sessionId, message });
    waitForProfiles(only, WORKER_PATIENCE_MS);
    // A worker that is stopped before its evaluation has returned swallows that, and runs on forever.
    waitWhile(() => unanswered.size > 0, REPLY_PATIENCE_MS);
    session.disconnect();
}

module.exports = { Recorder, saveWorkers, waitForProfiles, waitWhile };
