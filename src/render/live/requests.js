// Questions to the server of `hotspan view`. Each channel has at most one open, and drops it for the next.
import { make } from '../html/dom.js';
import { frameOf, report } from '../html/report.js';

/** A browser opens six connections to a server. The rest are kept free for the chart and for clicks. */
const MOST_SLOW_REQUESTS = 3;

const SERVER_IS_GONE = 'hotspan view no longer answers. Start it again, and open the address that it prints.';

export const problemNote = make('p', { id: 'problem', className: 'caution', role: 'alert' });

/** @type {Map<Channel, string>} Why the last question of each was not answered. */
const problems = new Map();
/** @type {Set<Channel>} */
const busyChannels = new Set();
/** @type {Map<Channel, () => void>} The slow ones that wait for a connection, and what sends each. */
const queuedChannels = new Map();

/** The chart comes first, since all requests share the machine's cores. */
function sendQueued() {
    if ([...busyChannels].some(({ name }) => name === 'bars')) return;
    for (const [channel, send] of queuedChannels) {
        if ([...busyChannels].filter(({ isSlow, isSent }) => isSlow && isSent).length >= MOST_SLOW_REQUESTS) break;
        queuedChannels.delete(channel);
        send();
    }
}

function showChannels() {
    document.body.classList.toggle('waiting', busyChannels.size > 0);
    const text = [...new Set(problems.values())].join('\n');
    if (problemNote.textContent !== text) problemNote.textContent = text;
}

/**
 * @param {string} name
 * @param {Record<string, string | number>} parameters
 */
export function addressOf(name, parameters) {
    return `${name}?${new URLSearchParams(Object.entries(parameters).map(([key, value]) => [key, String(value)]))}`;
}

/**
 * @param {string} address
 * @param {AbortSignal} signal
 * @returns {Promise<{answer?: any, problem?: string, isRefusal?: boolean}>}
 */
async function fetchAnswer(address, signal) {
    try {
        const response = await fetch(address, { signal });
        if (response.ok) return { answer: await response.json() };
        return { problem: (await response.text()).trim() || response.statusText, isRefusal: response.status === 400 };
    } catch {
        return { problem: SERVER_IS_GONE };
    }
}

export class Channel {
    /**
     * @param {string} name Of what it asks for.
     * @param {{isSlow?: boolean, restMs?: number, isOptional?: boolean}} manner With `restMs`, a question is sent only once it
     *     has stood so long. An optional one may not apply to the trace, and its refusal is then not shown.
     */
    constructor(name, { isSlow = true, restMs = 0, isOptional = false } = {}) {
        this.name = name;
        this.isSlow = isSlow;
        this.restMs = restMs;
        this.isOptional = isOptional;
        this.isSent = false;
        /** Of the last question, also once it is answered. */
        this.address = '';
        this.controller = new AbortController();
    }

    hasProblem() {
        return problems.has(this);
    }

    isBusy() {
        return busyChannels.has(this);
    }

    /**
     * Does nothing if this was the last question too.
     * @param {Record<string, string | number>} parameters
     * @param {(answer: any) => void} onAnswer
     * @param {() => void} onProblem The problem is on the page by then.
     */
    ask(parameters, onAnswer, onProblem = () => {}) {
        const address = addressOf(this.name, parameters);
        if (address === this.address) return;
        this.drop();
        this.address = address;
        const { signal } = (this.controller = new AbortController());
        const send = async () => {
            this.isSent = true;
            const { answer, problem, isRefusal } = await fetchAnswer(address, signal);
            if (signal.aborted) return;
            if (problem && !(isRefusal && this.isOptional)) problems.set(this, problem);
            this.release();
            if (problem) onProblem();
            else onAnswer(answer);
        };
        const begin = () => {
            if (signal.aborted) return;
            if (this.isSlow) queuedChannels.set(this, send);
            else send();
            queueMicrotask(sendQueued);
        };
        busyChannels.add(this);
        showChannels();
        if (this.restMs) setTimeout(begin, this.restMs);
        else begin();
    }

    /** The server stops its work when it sees the connection close. */
    drop() {
        if (!this.address) return;
        if (this.isBusy()) this.controller.abort();
        this.address = '';
        problems.delete(this);
        this.release();
    }

    release() {
        this.isSent = false;
        busyChannels.delete(this);
        queuedChannels.delete(this);
        queueMicrotask(sendQueued);
        showChannels();
    }
}

const framesByKey = new Map(report.frames.map((frame) => [frame.key, frame]));

/**
 * Each answer numbers its frames by itself. This gives the page's own number for each.
 * @param {{frames: string[][]}} answer
 */
export function adoptFrames({ frames }) {
    return frames.map((values) => {
        const fresh = frameOf(values, report.frames.length);
        const known = framesByKey.get(fresh.key);
        if (known) return known.number;
        framesByKey.set(fresh.key, fresh);
        return report.frames.push(fresh) - 1;
    });
}
