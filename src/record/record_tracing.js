// Has a browser record a trace, and saves that as trace.json.gz.
'use strict';

const { createWriteStream, renameSync } = require('node:fs');
const { pipeline } = require('node:stream/promises');
const { createGzip } = require('node:zlib');
const { inFolder, settings } = require('./record_folder.js');
const { SampledScripts, savedMap } = require('./record_maps.js');
const { delay, listScripts, within } = require('./record_protocol.js');

/** @typedef {InstanceType<typeof import('./record_protocol.js').Peer>} Peer */

/** docs/recording.md says what each is for. */
const CATEGORIES = [
    'devtools.timeline',
    'disabled-by-default-devtools.timeline',
    'disabled-by-default-devtools.timeline.frame',
    'disabled-by-default-devtools.timeline.stack',
    'disabled-by-default-v8.cpu_profiler',
    'v8.execute',
    'blink.user_timing',
    'blink.console',
    'loading',
    'disabled-by-default-devtools.v8-source-rundown',
];

const BUFFER_KIB = 512 << 10;
const READ_BYTES = 1 << 20;
const ENDING_BYTES = 64;
const ANSWER_PATIENCE_MS = 120000;
const FRAMES_PATIENCE_MS = 2000;
const DEBUGGER_PATIENCE_MS = 10000;

/**
 * @param {Peer} target
 * @param {Promise<any>} answer
 */
function awaitAnswer(target, answer) {
    return within(ANSWER_PATIENCE_MS, `${target.name} did not answer`, Promise.race([answer, target.lost]));
}

/**
 * A page's trace has the process of a frame from another site only if the client is attached to that frame.
 * @param {Peer} page
 */
function followFrames(page) {
    const options = { autoAttach: true, waitForDebuggerOnStart: false, flatten: true, filter: [{ type: 'iframe' }] };
    /** @type {Promise<unknown>[]} */
    const asked = [];
    /** @param {string} [sessionId] */
    const follow = (sessionId) => asked.push(page.call('Target.setAutoAttach', options, sessionId).catch(() => {}));
    page.listeners['Target.attachedToTarget'] = ({ sessionId }) => follow(sessionId);
    follow();
    // Each answer comes after the news of the frames that are there already, so the list grows meanwhile.
    const allAnswered = async () => {
        for (const answer of asked) await answer;
    };
    return Promise.race([allAnswered(), delay(FRAMES_PATIENCE_MS)]);
}

/** @param {Peer} target a page, or the whole browser */
function startTracing(target) {
    const traceConfig = {
        recordMode: 'recordUntilFull',
        traceBufferSizeInKb: BUFFER_KIB,
        includedCategories: [...CATEGORIES, ...(settings.categories.match(/[^,\s]+/g) ?? [])],
        excludedCategories: ['*'],
    };
    return awaitAnswer(target, target.call('Tracing.start', { transferMode: 'ReturnAsStream', traceConfig }));
}

/**
 * A trace leaves out inline maps unless it has every script's text, and copying that would slow the
 * page. So the debugger names them afterwards. Only a page has one, and only if it still answers.
 * @param {Peer} target
 */
async function findInlineMaps(target) {
    const parsed = await within(DEBUGGER_PATIENCE_MS, 'no answer', listScripts(target)).catch(() => []);
    // The scripts within an HTML file share its URL, so no map can be told to be that of one of them.
    const files = parsed.filter(({ startLine, startColumn }) => !startLine && !startColumn).reverse();
    const scripts = new SampledScripts(files.map((callFrame) => ({ callFrame })));
    for (const script of files) scripts.note(script);
    return [...scripts.places.values()].flatMap((place) => savedMap(place, null));
}

/**
 * @param {Buffer} ending of a trace. Chrome writes its metadata last, if it has any.
 * @param {object} metadata to add
 */
function withMetadata(ending, metadata) {
    const members = JSON.stringify(metadata).slice(1, -1);
    const found = /(\{?)\s*([\]}])\s*\}\s*$/.exec(ending.toString('latin1'));
    if (!members || !found) return ending;
    const [, opening, closing] = found;
    const rest = closing === ']' ? `],"metadata":{${members}}}` : `${opening || ','}${members}}}`;
    return Buffer.concat([ending.subarray(0, found.index), Buffer.from(rest)]);
}

/**
 * @param {Peer} target
 * @param {string} handle of the stream
 * @param {object} metadata to add
 */
async function* readTrace(target, handle, metadata) {
    let ending = Buffer.alloc(0);
    for (let isLast = false; !isLast;) {
        const { data, base64Encoded, eof } = await awaitAnswer(
            target,
            target.call('IO.read', { handle, size: READ_BYTES }),
        );
        const bytes = Buffer.concat([ending, Buffer.from(data, base64Encoded ? 'base64' : 'utf8')]);
        ending = bytes.subarray(-ENDING_BYTES);
        isLast = eof;
        yield bytes.subarray(0, bytes.length - ending.length);
    }
    yield withMetadata(ending, metadata);
    await awaitAnswer(target, target.call('IO.close', { handle }));
}

/** @param {Peer} target */
async function saveTrace(target) {
    const completed = target.next('Tracing.tracingComplete');
    const { stream, dataLossOccurred } = await awaitAnswer(
        target,
        target.call('Tracing.end').then(() => completed),
    );
    const maps = await findInlineMaps(target);
    // A loss is in the file, so that every later reading of it says so.
    const metadata = { sourceMaps: maps.length ? maps : undefined, bufferOverflowed: dataLossOccurred || undefined };
    await pipeline(readTrace(target, stream, metadata), createGzip(), createWriteStream(inFolder('.trace')));
    renameSync(inFolder('.trace'), inFolder('trace.json.gz'));
}

module.exports = { followFrames, saveTrace, startTracing };
