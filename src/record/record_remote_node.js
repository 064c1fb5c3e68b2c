// Profiles the main thread and the workers of a Node process that listens with --inspect.
'use strict';

const { CPU_SAMPLING, ThreadFiles, commandOf, settings } = require('./record_folder.js');
const { HEAP_SAMPLING, finishHeapProfile, heapNodes } = require('./record_heap.js');
const { SampledScripts, mapUrlOfCollected, readFileAt, savedMap, withMaps } = require('./record_maps.js');
const { Peer, delay, listScripts } = require('./record_protocol.js');

const WORKER_PATIENCE_MS = 10000;

/** @typedef {{pid: number, command: string, version: string}} Identity of the process */

/**
 * @param {Peer} peer
 * @param {string} expression it may use require()
 */
async function evaluate(peer, expression) {
    const options = { returnByValue: true, silent: true, includeCommandLineAPI: true };
    return (await peer.call('Runtime.evaluate', { expression, ...options })).result.value;
}

class RemoteThread {
    /** @type {Promise<void> | undefined} */
    saving;

    /**
     * @param {Peer} peer
     * @param {Identity} identity
     * @param {number} threadId
     */
    constructor(peer, identity, threadId) {
        this.peer = peer;
        this.version = identity.version;
        this.files = new ThreadFiles(identity.pid, threadId, identity.command);
        /** The thread has run to its end, and waits for this script to let go. */
        this.ending = peer.next('NodeRuntime.waitingForDisconnect');
    }

    async start() {
        await Promise.all([
            this.peer.call('NodeRuntime.notifyWhenWaitingForDisconnect', { enabled: true }),
            this.peer.call('Profiler.enable'),
            this.peer.call('Profiler.setSamplingInterval', CPU_SAMPLING),
            this.peer.call('Profiler.start'),
            settings.heap && this.peer.call('HeapProfiler.startSampling', HEAP_SAMPLING),
        ]);
        this.files.markRunning();
    }

    /** @param {import('./record_maps.js').ProfileNode[]} nodes */
    async findMaps(nodes) {
        const scripts = new SampledScripts(nodes);
        if (scripts.urls.size === 0) return [];
        for (const script of await listScripts(this.peer)) scripts.note(script);
        const read = `((href) => (${readFileAt})(href, require('fs')))`;
        for (const [scriptId, url] of scripts.urls) {
            const search = `(${mapUrlOfCollected})(${JSON.stringify(url)}, require('module').findSourceMap, ${read})`;
            scripts.note({ scriptId, sourceMapURL: await evaluate(this.peer, search) });
        }
        const maps = [];
        for (const place of scripts.places.values()) {
            const reading = `${read}(${JSON.stringify(place.mapUrl)})`;
            const text = place.mapUrl.protocol === 'file:' ? await evaluate(this.peer, reading) : null;
            maps.push(...savedMap(place, text ?? null));
        }
        return maps;
    }

    async stopAndWrite() {
        const [cpu, allocations] = await Promise.all([
            this.peer.call('Profiler.stop'),
            settings.heap && this.peer.call('HeapProfiler.stopSampling'),
        ]);
        this.files.markSaving();
        const heap = allocations ? finishHeapProfile(allocations.profile, cpu.profile.nodes, this.version) : undefined;
        const allocators = heap ? heapNodes(heap.head) : [];
        // The profiles are worth keeping even if the process goes away now.
        const maps = await this.findMaps([...cpu.profile.nodes, ...allocators]).catch(() => []);
        this.files.write(withMaps(cpu.profile, cpu.profile.nodes, maps), heap && withMaps(heap, allocators, maps));
    }

    save() {
        return (this.saving ??= this.stopAndWrite());
    }
}

/**
 * Profiles the workers that there are, and those that start later. A worker that is lost leaves its
 * hidden file, which hotspan reports.
 * @param {RemoteThread} main
 * @param {Identity} identity
 */
async function followWorkers(main, identity) {
    /** @type {Map<string, RemoteThread>} */
    const workers = new Map();
    const { peer } = main;
    const ignore = () => {};
    peer.listeners['NodeWorker.attachedToWorker'] = ({ sessionId, workerInfo }) => {
        if (main.saving) return;
        const relay = new Peer(peer.name, (message) => {
            peer.call('NodeWorker.sendMessageToWorker', { sessionId, message: JSON.stringify(message) }).catch(() =>
                relay.close(),
            );
        });
        const worker = new RemoteThread(relay, identity, parseInt(workerInfo.workerId) || workers.size + 1);
        workers.set(sessionId, worker);
        worker.ending
            .then(() => worker.save())
            .then(() => peer.call('NodeWorker.detach', { sessionId }))
            .catch(ignore);
        worker.start().catch(ignore);
    };
    peer.listeners['NodeWorker.receivedMessageFromWorker'] = ({ sessionId, message }) =>
        workers.get(sessionId)?.peer.receive(JSON.parse(message));
    peer.listeners['NodeWorker.detachedFromWorker'] = ({ sessionId }) => workers.get(sessionId)?.peer.close();
    await peer.call('NodeWorker.enable', { waitForDebuggerOnStart: false });
    return workers;
}

/**
 * @param {Peer} peer
 * @returns {Promise<Identity>}
 */
async function identify(peer) {
    const said = await evaluate(peer, '[process.pid, process.versions.node, process.argv0, ...process.argv.slice(1)]');
    const [pid, version, ...words] = Array.isArray(said) ? said.map(String) : ['0', '', 'node'];
    return { pid: Math.abs(parseInt(pid)) || 0, version, command: commandOf(words) };
}

/**
 * @param {Peer} peer the main thread
 * @param {() => Promise<unknown>} untilStop is called once the profilers run
 */
async function profileRemoteNode(peer, untilStop) {
    const identity = await identify(peer);
    const main = new RemoteThread(peer, identity, 0);
    await main.start();
    const workers = await followWorkers(main, identity);
    await peer.call('Runtime.runIfWaitingForDebugger');
    await Promise.race([untilStop(), main.ending, peer.lost]);
    const workersSaved = Promise.allSettled([...workers.values()].map((worker) => worker.save()));
    await main.save();
    await Promise.race([workersSaved, delay(WORKER_PATIENCE_MS)]);
}

module.exports = { profileRemoteNode };
