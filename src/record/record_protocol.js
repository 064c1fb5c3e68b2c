// The client's end of the DevTools protocol, which Node's inspector and browsers both speak.
'use strict';

const http = require('node:http');

const CONNECT_PATIENCE_MS = 10000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** One thread of Node, one page, or a browser. */
class Peer {
    /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
    waiting = new Map();
    /** @type {Record<string, (params: any) => void>} by event */
    listeners = {};
    lastId = 0;
    /** @type {Error | undefined} */
    endedBy;
    /** @type {(cause: Error) => void} */
    rejectLost = () => {};
    /** @type {Promise<never>} It is rejected when the peer goes away. */
    lost = new Promise((_, reject) => (this.rejectLost = reject));

    /**
     * @param {string} name for messages
     * @param {(message: object) => void} send
     * @param {string} [sessionId] where several peers share a connection
     */
    constructor(name, send, sessionId) {
        this.sessionId = sessionId;
        this.name = name;
        this.send = send;
        this.lost.catch(() => {});
    }

    /**
     * @param {string} method
     * @param {object} params
     * @param {string | undefined} sessionId another is that of a frame within this page
     * @returns {Promise<any>}
     */
    call(method, params = {}, sessionId = this.sessionId) {
        return new Promise((resolve, reject) => {
            if (this.endedBy) return reject(this.endedBy);
            this.waiting.set(++this.lastId, { resolve, reject });
            this.send({ id: this.lastId, method, params, sessionId });
        });
    }

    /**
     * The parameters of the next such event.
     * @param {string} event
     * @returns {Promise<any>}
     */
    next(event) {
        return new Promise((resolve) => (this.listeners[event] = resolve));
    }

    /** @param {any} message */
    receive({ id, method, params, result, error, sessionId }) {
        // Of a frame, only the frames within it are of interest.
        if (method && sessionId !== this.sessionId && method !== 'Target.attachedToTarget') return;
        if (method) this.listeners[method]?.(params);
        else if (error) this.waiting.get(id)?.reject(new Error(`${this.name} answered: ${error.message}`));
        else this.waiting.get(id)?.resolve(result);
        this.waiting.delete(id);
    }

    close(cause = new Error(`${this.name} went away before it gave its profile`)) {
        this.endedBy ??= cause;
        this.rejectLost(this.endedBy);
        for (const { reject } of this.waiting.values()) reject(this.endedBy);
    }
}

/**
 * The parameters of Debugger.scriptParsed for every script that the peer has.
 * @param {Peer} peer
 */
async function listScripts(peer) {
    /** @type {any[]} */
    const scripts = [];
    peer.listeners['Debugger.scriptParsed'] = (script) => scripts.push(script);
    // Sent together, so that a `debugger` statement cannot leave the peer paused.
    await Promise.all(['Debugger.enable', 'Debugger.disable'].map((method) => peer.call(method)));
    return scripts;
}

/** @param {number} ms */
function delay(ms) {
    return new Promise((resolve) => setTimeout(resolve, Math.min(ms, LONGEST_TIMER_MS)));
}

/**
 * Fails unless `work` is done in time.
 * @template T
 * @param {number} ms
 * @param {string} complaint
 * @param {Promise<T>} work
 * @returns {Promise<T>}
 */
function within(ms, complaint, work) {
    return Promise.race([work, delay(ms).then(() => Promise.reject(new Error(`${complaint} in ${ms / 1000} s`)))]);
}

/**
 * What a debugging port says at /json/PAGE, or null if that is not JSON.
 * @param {string} address
 * @param {string} page
 * @returns {Promise<any>}
 */
async function askPort(address, page) {
    const body = await new Promise((resolve, reject) => {
        const signal = AbortSignal.timeout(CONNECT_PATIENCE_MS);
        http.get(`http://${address}/json/${page}`, { signal, agent: false }, (response) => {
            let text = '';
            response
                .setEncoding('utf8')
                .on('data', (part) => (text += part))
                .on('end', () => resolve(text))
                .on('error', reject);
        }).on('error', reject);
    }).catch(({ code, message }) => {
        const cause = code === 'ECONNREFUSED' ? 'connection refused' : code === 'ABORT_ERR' ? 'no answer' : message;
        throw new Error(
            `cannot attach to ${address}: ${cause}; start Node with --inspect or send it SIGUSR1, ` +
                'or start the browser with --remote-debugging-port',
        );
    });
    try {
        return JSON.parse(body);
    } catch {
        return null;
    }
}

/**
 * Only the path is taken from what the port said, so that no other host is ever contacted.
 * @param {string} address
 * @param {string} socketUrl
 * @param {string} name
 */
async function connect(address, socketUrl, name) {
    const socket = new WebSocket(`ws://${address}${new URL(socketUrl).pathname}`);
    const opened = new Promise((resolve, reject) => {
        socket.onopen = resolve;
        socket.onerror = () => reject(new Error(`${name} refused a WebSocket`));
    });
    await within(CONNECT_PATIENCE_MS, `${name} took no WebSocket`, opened);
    const peer = new Peer(name, (message) => socket.send(JSON.stringify(message)));
    socket.onmessage = ({ data }) => peer.receive(JSON.parse(data));
    socket.onclose = socket.onerror = () => peer.close();
    return peer;
}

module.exports = { Peer, askPort, connect, delay, listScripts, within };
