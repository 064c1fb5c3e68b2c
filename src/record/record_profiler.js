// Profiles one thread for `hotspan record`. Until the profile is whole, a hidden file in the folder
// stands for it: first .PID-THREAD.running, then .PID-THREAD.saving.
'use strict';

// Taken now, since a program's tests may put fakes in their place.
const { appendFileSync, readdirSync, renameSync, writeFileSync, writeSync } = require('node:fs');
const nanoseconds = process.hrtime.bigint;

const path = require('node:path');
const { Session } = require('node:inspector');
const { getEnvironmentData, setEnvironmentData, threadId } = require('node:worker_threads');
const { callOf, offer } = require('./record_hooks.js');

const FOLDER = path.join(__dirname, '..', '..');
const INTERVAL_US = Number(process.env.HOTSPAN_INTERVAL_US ?? 1000);
const COMMAND_KEY = 'hotspan.command';
const COMMAND_MAX_LENGTH = 500;
const WORKER_PATIENCE_MS = 3000;
const REPLY_PATIENCE_MS = 1000;
const SAVING_PATIENCE_MS = 30000;

/** Microseconds, on the clock of V8's profiles. */
function now() {
    return Number(nanoseconds() / 1000n);
}

/** Node's own flags are left out unless they hold the program, since test runners add dozens. */
function commandLine() {
    const evaluates = process.execArgv.some((flag) => /^(-e|-p|-pe|--eval|--print)(=|$)/.test(flag));
    const here = path.dirname(FOLDER) + path.sep;
    const words = process.argv.slice(1).map((word) => (word.startsWith(here) ? word.slice(here.length) : word));
    const line = [path.basename(process.argv0), ...(evaluates ? process.execArgv : []), ...words].join(' ');
    return line.replace(/\s+/g, ' ').slice(0, COMMAND_MAX_LENGTH);
}

/** The name that --cpu-prof would give, by which hotspan knows the threads of one run. */
function profileName() {
    const local = new Date(Date.now() - new Date().getTimezoneOffset() * 60000);
    const time = local.toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '.');
    return `CPU.${time}.${process.pid}.${threadId}.001.cpuprofile`;
}

/**
 * Leaves out the time that it took to start and to stop the profiler.
 * @param {import('node:inspector').Profiler.Profile} profile
 * @param {number} startTime
 * @param {number} endTime
 */
function trimmed(profile, startTime, endTime) {
    if (startTime < profile.startTime || startTime > profile.endTime) return profile;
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
    name = profileName();
    marker = path.join(FOLDER, `.${process.pid}-${threadId}`);
    command = String(getEnvironmentData(COMMAND_KEY) ?? commandLine());
    startTime = 0;
    /** @type {'new' | 'running' | 'saving' | 'saved'} */
    state = 'new';

    /** Throws if this process has no inspector. */
    constructor() {
        this.session.connect();
        setEnvironmentData(COMMAND_KEY, this.command);
    }

    start() {
        appendFileSync(path.join(FOLDER, '.started'), `${this.name} ${this.command}\n`);
        offer('save', (/** @type {number | null} */ only) => (only ?? threadId) === threadId && this.save());
        this.session.post('Profiler.enable');
        this.session.post('Profiler.setSamplingInterval', { interval: INTERVAL_US });
        this.session.post('Profiler.start');
        writeFileSync(`${this.marker}.running`, '');
        this.startTime = now();
        this.state = 'running';
    }

    save() {
        if (this.state !== 'running') return;
        this.state = 'saving';
        const endTime = now();
        const saving = `${this.marker}.saving`;
        try {
            renameSync(`${this.marker}.running`, saving);
            // The metadata goes last, since older DevTools know a profile by its first key.
            const metadata = { command: this.command, pid: `${process.pid}`, threadId: `${threadId}` };
            writeFileSync(saving, JSON.stringify({ ...trimmed(this.stop(), this.startTime, endTime), metadata }));
            renameSync(saving, path.join(FOLDER, this.name));
        } catch (error) {
            writeSync(2, `hotspan: cannot save ${this.name}: ${error}\n`);
        }
        this.session.disconnect();
        this.state = 'saved';
    }

    /** @returns {import('node:inspector').Profiler.Profile} */
    stop() {
        /** @type {any} */
        let answer;
        // A session with its own thread answers before post() returns.
        this.session.post('Profiler.stop', (failure, result) => (answer = { failure, ...result }));
        if (answer.failure) throw answer.failure;
        return answer.profile;
    }
}

/**
 * Blocks, but lets the inspector's messages in.
 * @param {() => boolean} pending
 * @param {number} mostMs
 */
function waitWhile(pending, mostMs) {
    const nothing = new Int32Array(new SharedArrayBuffer(4));
    for (const end = now() + 1000 * mostMs; pending() && now() < end;) Atomics.wait(nothing, 0, 0, 2);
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
