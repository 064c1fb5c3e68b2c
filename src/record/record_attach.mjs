// `hotspan record --attach` has the user's own Node run this. It profiles the main thread and the
// workers of a process that listens with --inspect. Why it failed goes into the file .error.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';

const [address, folder, intervalUs, durationMs, quiet] = process.argv.slice(1);
const CONNECT_PATIENCE_MS = 10000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const COMMAND_MAX_LENGTH = 500;

/** The process that is profiled. */
const target = { pid: 0, command: 'node' };

/**
 * The name that --cpu-prof would give, by which hotspan knows the threads of one run.
 * @param {number} threadId
 */
function profileName(threadId) {
    const local = new Date(Date.now() - new Date().getTimezoneOffset() * 60000);
    const time = local.toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '.');
    return `CPU.${time}.${target.pid}.${threadId}.001.cpuprofile`;
}

/** One thread's end of the inspector protocol. */
class Thread {
    /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
    waiting = new Map();
    /** @type {Record<string, (params: any) => void>} */
    listeners = { 'NodeRuntime.waitingForDisconnect': () => this.onEnding() };
    /** @type {Promise<void> | undefined} */
    saving;
    lastId = 0;
    gone = false;
    onEnding = () => {};

    /**
     * @param {number} threadId
     * @param {(message: string) => void} send
     */
    constructor(threadId, send) {
        this.threadId = threadId;
        this.send = send;
        this.name = '';
        this.running = path.join(folder, `.0-${threadId}.running`);
    }

    /**
     * @param {string} method
     * @param {object} params
     * @returns {Promise<any>}
     */
    call(method, params = {}) {
        return new Promise((resolve, reject) => {
            this.waiting.set(++this.lastId, { resolve, reject });
            if (this.gone) this.close();
            else this.send(JSON.stringify({ id: this.lastId, method, params }));
        });
    }

    /** @param {string} text */
    receive(text) {
        const { id, method, params, result, error } = JSON.parse(text);
        if (method) this.listeners[method]?.(params);
        else if (error) this.waiting.get(id)?.reject(new Error(`${address} answered: ${error.message}`));
        else this.waiting.get(id)?.resolve(result);
        this.waiting.delete(id);
    }

    close() {
        this.gone = true;
        for (const { reject } of this.waiting.values())
            reject(new Error(`the process at ${address} went away before it gave its profile`));
    }

    async start() {
        this.name = profileName(this.threadId);
        await Promise.all([
            this.call('NodeRuntime.notifyWhenWaitingForDisconnect', { enabled: true }),
            this.call('Profiler.enable'),
            this.call('Profiler.setSamplingInterval', { interval: Number(intervalUs) }),
            this.call('Profiler.start'),
        ]);
        fs.appendFileSync(path.join(folder, '.started'), `${this.name} ${target.command}\n`);
        fs.writeFileSync(this.running, '');
    }

    save() {
        return (this.saving ??= this.call('Profiler.stop').then(({ profile }) => {
            const metadata = { command: target.command, pid: `${target.pid}`, threadId: `${this.threadId}` };
            fs.writeFileSync(this.running, JSON.stringify({ ...profile, metadata }));
            fs.renameSync(this.running, path.join(folder, this.name));
        }));
    }
}

/** @returns {Promise<string>} */
function fetchTargets() {
    return new Promise((resolve, reject) => {
        const signal = AbortSignal.timeout(CONNECT_PATIENCE_MS);
        http.get(`http://${address}/json/list`, { signal }, (response) => {
            let body = '';
            response.on('data', (part) => (body += part)).on('end', () => resolve(body)).on('error', reject);
        }).on('error', reject);
    });
}

/** Only the path is taken from the answer, so that no other host is ever contacted. */
async function findSocketUrl() {
    const body = await fetchTargets().catch(({ code, message }) => {
        const cause = code === 'ECONNREFUSED' ? 'connection refused' : code === 'ABORT_ERR' ? 'no answer' : message;
        throw new Error(`cannot attach to ${address}: ${cause}; start Node with --inspect, or send it SIGUSR1`);
    });
    try {
        return `ws://${address}${new URL(JSON.parse(body)[0].webSocketDebuggerUrl).pathname}`;
    } catch {
        throw new Error(`${address} is not Node's inspector; give the port that --inspect printed (9229 by default)`);
    }
}

async function connect() {
    const socket = new WebSocket(await findSocketUrl());
    await new Promise((resolve, reject) => {
        socket.onopen = resolve;
        socket.onerror = () => reject(new Error(`the inspector at ${address} refused a WebSocket`));
    });
    const main = new Thread(0, (message) => socket.send(message));
    socket.onmessage = ({ data }) => main.receive(data);
    socket.onclose = socket.onerror = () => {
        main.close();
        main.onEnding();
    };
    return main;
}

/**
 * Profiles the workers that there are, and those that start later. A worker that is lost leaves its
 * .running file, which hotspan reports.
 * @param {Thread} main
 */
async function followWorkers(main) {
    /** @type {Map<string, Thread>} */
    const workers = new Map();
    const ignore = () => {};
    main.listeners['NodeWorker.attachedToWorker'] = ({ sessionId, workerInfo }) => {
        if (main.saving) return;
        const worker = new Thread(parseInt(workerInfo.workerId) || workers.size + 1, (message) => {
            main.call('NodeWorker.sendMessageToWorker', { sessionId, message }).catch(() => worker.close());
        });
        worker.onEnding = () => worker.save().then(() => main.call('NodeWorker.detach', { sessionId })).catch(ignore);
        workers.set(sessionId, worker);
        worker.start().catch(ignore);
    };
    main.listeners['NodeWorker.receivedMessageFromWorker'] = ({ sessionId, message }) =>
        workers.get(sessionId)?.receive(message);
    main.listeners['NodeWorker.detachedFromWorker'] = ({ sessionId }) => workers.get(sessionId)?.close();
    await main.call('NodeWorker.enable', { waitForDebuggerOnStart: false });
    return workers;
}

/** @param {Thread} main */
async function identify(main) {
    const expression = '[process.pid, process.argv0, ...process.argv.slice(1)]';
    const { result } = await main.call('Runtime.evaluate', { expression, returnByValue: true, silent: true });
    if (!Array.isArray(result.value)) return;
    const [pid, program, ...words] = result.value.map(String);
    target.pid = Math.abs(parseInt(pid)) || 0;
    target.command = [path.basename(program), ...words].join(' ').replace(/\s+/g, ' ').slice(0, COMMAND_MAX_LENGTH);
}

async function record() {
    const main = await connect();
    await identify(main);
    const ended = new Promise((resolve) => {
        main.onEnding = () => resolve(null);
        for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
    });
    await main.start();
    const workers = await followWorkers(main);
    await main.call('Runtime.runIfWaitingForDebugger');
    if (!quiet)
        console.error(`hotspan: profiling ${address} for ${Number(durationMs) / 1000} s; Ctrl-C stops sooner`);
    setTimeout(main.onEnding, Math.min(Number(durationMs), LONGEST_TIMER_MS));
    await ended;
    const workersSaved = Promise.allSettled([...workers.values()].map((worker) => worker.save()));
    await main.save();
    await Promise.race([workersSaved, new Promise((resolve) => setTimeout(resolve, CONNECT_PATIENCE_MS))]);
}

try {
    await record();
    process.exit(0);
} catch (error) {
    fs.writeFileSync(path.join(folder, '.error'), error instanceof Error ? error.message : String(error));
    process.exit(1);
}
