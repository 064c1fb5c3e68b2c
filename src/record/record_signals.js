// Saves the profiles when a signal is about to end a recorded process. A listener on the main thread
// would keep a busy program alive, and would change what libraries do that count listeners. So a
// thread of its own listens, and stays out of the way of a program that handles the signal itself.
'use strict';

const { Session } = require('node:inspector');
const { signals } = require('node:os').constants;
const { Worker, workerData } = require('node:worker_threads');
const { callOf, offer, wrap } = require('./record_hooks.js');
const { saveWorkers, waitForProfiles, waitWhile } = require('./record_profiler.js');

/** @type {NodeJS.Signals[]} */
const FATAL_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
// Node gives a worker signals only through this module, which --expose-internals opens to it.
const SIGNAL_MODULE = 'internal/process/signal';
const STARTING = 0;
const LISTENING = 1;
const UNABLE = 2;
const START_PATIENCE_MS = 10000;
const ANSWER_PATIENCE_MS = 1000;
const DEATH_PATIENCE_MS = 60000;

/**
 * What the two threads share. The last two have a cell for each of FATAL_SIGNALS.
 * @typedef {object} Shared
 * @property {Int32Array} watcher its state
 * @property {Int32Array} handled whether the program has a listener
 * @property {Int32Array} heard how many signals the program's listeners have got
 */

/**
 * Keeps `handled` up to date. Gives the function that counts into `heard`.
 * @param {Shared} shared
 */
function shareListeners({ handled, heard }) {
    for (const [index, signal] of FATAL_SIGNALS.entries()) Atomics.store(handled, index, process.listenerCount(signal));
    /** @param {number} coming 1 for a listener that is about to be added */
    const update = (coming) => (/** @type {any} */ name) => {
        const index = FATAL_SIGNALS.indexOf(name);
        if (index >= 0) Atomics.store(handled, index, process.listenerCount(name) + coming);
    };
    /** @type {NodeJS.EventEmitter} */
    const emitter = process;
    emitter.prependListener('newListener', update(1)).prependListener('removeListener', update(0));
    /** @param {any[]} args of process.emit(), where only a real signal comes with its number */
    return ([name, , number]) => {
        const index = FATAL_SIGNALS.indexOf(name);
        if (index >= 0 && typeof number === 'number') Atomics.add(heard, index, 1);
    };
}

/** @param {InstanceType<typeof import('./record_profiler.js').Recorder>} recorder of the main thread */
function saveBeforeFatalSignals(recorder) {
    const cells = () => new Int32Array(new SharedArrayBuffer(4 * FATAL_SIGNALS.length));
    const shared = { watcher: cells(), handled: cells(), heard: cells() };
    const awaitDeath = () => waitWhile(() => true, DEATH_PATIENCE_MS);
    const countSignal = shareListeners(shared);
    offer('die', () => {
        // This may have interrupted a save, which must then go on.
        if (recorder.state === 'saving') return;
        recorder.save();
        saveWorkers(null);
        awaitDeath();
    });

    const options = { workerData: shared, execArgv: ['--expose-internals'], env: {}, stdout: true, stderr: true };
    const watcher = new Worker(__filename, options).on('error', () => {});
    watcher.unref();
    Atomics.wait(shared.watcher, 0, STARTING, START_PATIENCE_MS);

    wrap(process, 'emit', (emit, args) => {
        countSignal(args);
        return args[0] === 'worker' && args[1] === watcher ? false : emit(args);
    });
    // A program that sends itself a fatal signal must not get to its next statement.
    wrap(process, 'kill', (kill, args) => {
        const [pid, sent = 'SIGTERM'] = args;
        const signal = FATAL_SIGNALS.find((name) => name === sent || signals[name] === sent);
        const result = kill(args);
        const isOwn = [0, process.pid].includes(Math.abs(pid));
        if (isOwn && signal && !process.listenerCount(signal) && shared.watcher[0] === LISTENING) awaitDeath();
        return result;
    });
}

/** @param {Shared} shared */
function watch({ handled, heard }) {
    const { startListeningIfSignal, stopListeningIfSignal } = require(SIGNAL_MODULE);
    for (const [index, signal] of FATAL_SIGNALS.entries()) {
        let count = 0;
        startListeningIfSignal(signal);
        process.on(signal, () => {
            count++;
            // A listener of once() may have had this very signal, and be gone already.
            if (Atomics.load(handled, index) || Atomics.load(heard, index) >= count) return;
            try {
                const session = new Session();
                session.connectToMainThread();
                session.post('Runtime.evaluate', callOf('die'));
                waitForProfiles(null, ANSWER_PATIENCE_MS);
            } finally {
                process.removeAllListeners(signal);
                stopListeningIfSignal(signal);
                process.kill(process.pid, signal);
            }
        });
    }
    // Listening for signals does not keep a thread alive.
    setInterval(() => {}, 2 ** 30);
}

if (require.main === module) {
    let state = UNABLE;
    try {
        watch(workerData);
        state = LISTENING;
    } finally {
        Atomics.store(workerData.watcher, 0, state);
        Atomics.notify(workerData.watcher, 0);
    }
}

module.exports = { saveBeforeFatalSignals };
