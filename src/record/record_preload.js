// `hotspan record` has every Node process and worker load this first. Node's own --cpu-prof cannot
// do the job: Node 18 and 20 refuse it in NODE_OPTIONS, and it writes nothing after Ctrl-C.
'use strict';

const LOADED = Symbol.for('hotspan.loaded');

/**
 * Calls `save` once the program's 'exit' listeners have run, however the thread ends.
 * @param {() => void} save
 */
function saveAtExit(save) {
    const { wrap } = require('./record_hooks.js');
    let crashed = false;
    const ours = wrap(process, 'emit', (emit, args) => {
        const [name] = args;
        if (name !== 'exit' && name !== 'uncaughtException') return emit(args);
        let heard;
        try {
            return (heard = emit(args));
        } finally {
            crashed ||= name === 'uncaughtException' && !heard;
            // Libraries such as signal-exit wrap this function, and do their own work after it.
            const moreToCome = process.emit !== ours && !crashed && heard !== undefined;
            if (Reflect.get(process, '_exiting') && moreToCome) Promise.resolve().then(save);
            else if (Reflect.get(process, '_exiting')) save();
        }
    });
    wrap(process, 'reallyExit', (exit, args) => {
        save();
        return exit(args);
    });
}

function profileThisThread() {
    const { Worker, isMainThread } = require('node:worker_threads');
    const { wrap } = require('./record_hooks.js');
    const { Recorder, saveWorkers } = require('./record_profiler.js');
    const recorder = new Recorder();
    if (isMainThread) require('./record_signals.js').saveBeforeFatalSignals(recorder);
    recorder.start();
    saveAtExit(() => {
        recorder.save();
        if (isMainThread) saveWorkers(null);
    });
    if (!isMainThread) return;
    wrap(Worker.prototype, 'terminate', (terminate, args, worker) => {
        saveWorkers(worker.threadId);
        return terminate(args);
    });
}

// Under --permission, Node lets this script read no other. Under one `record` inside another, the
// first of the two scripts does the work.
if (!process.permission && !(LOADED in process)) {
    Object.defineProperty(process, LOADED, { value: true });
    try {
        const { watchChildProcesses, watchWorkers } = require('./record_children.js');
        watchChildProcesses();
        profileThisThread();
        watchWorkers();
    } catch {
        // The program runs without a profile. The main process of `node --test` has no inspector.
    }
}
