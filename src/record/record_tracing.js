// Has a browser record a trace, and saves that as trace.json.gz.
'use strict';

const { createWriteStream, renameSync } = require('node:fs');
const { pipeline } = require('node:stream/promises');
const { createGzip } = require('node:zlib');
const { inFolder } = require('./record_folder.js');
const { within } = require('./record_protocol.js');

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
    'disabled-by-default-devtools.v8-source-rundown-sources',
];

const BUFFER_KIB = 512 << 10;
const READ_BYTES = 1 << 20;
const ENDING_BYTES = 64;
const ANSWER_PATIENCE_MS = 120000;

/**
 * @param {Peer} target
 * @param {Promise<any>} answer
 */
function awaitAnswer(target, answer) {
    return within(ANSWER_PATIENCE_MS, `${target.name} did not answer`, Promise.race([answer, target.lost]));
}

/** @param {Peer} target a page, or the whole browser */
function startTracing(target) {
    const traceConfig = {
        recordMode: 'recordUntilFull',
        traceBufferSizeInKb: BUFFER_KIB,
        includedCategories: CATEGORIES,
        excludedCategories: ['*'],
    };
    return awaitAnswer(target, target.call('Tracing.start', { transferMode: 'ReturnAsStream', traceConfig }));
}

/**
 * Puts the loss in the trace's metadata, so that every later reading of the file reports it.
 * @param {Buffer} ending of a trace. Chrome writes its metadata last, if it has any.
 */
function noteOverflow(ending) {
    const note = '"bufferOverflowed":true';
    const text = ending.toString('latin1').replace(/(\{?)\s*([\]}])\s*\}\s*$/, (_, opening, closing) =>
        closing === ']' ? `],"metadata":{${note}}}` : `${opening || ','}${note}}}`,
    );
    return Buffer.from(text, 'latin1');
}

/**
 * @param {Peer} target
 * @param {{stream: string, dataLossOccurred: boolean}} completion
 */
async function* readTrace(target, { stream: handle, dataLossOccurred }) {
    let ending = Buffer.alloc(0);
    for (let isLast = false; !isLast; ) {
        const { data, base64Encoded, eof } = await awaitAnswer(target, target.call('IO.read', { handle, size: READ_BYTES }));
        const bytes = Buffer.concat([ending, Buffer.from(data, base64Encoded ? 'base64' : 'utf8')]);
        ending = bytes.subarray(-ENDING_BYTES);
        isLast = eof;
        yield bytes.subarray(0, bytes.length - ending.length);
    }
    yield dataLossOccurred ? noteOverflow(ending) : ending;
    await awaitAnswer(target, target.call('IO.close', { handle }));
}

/** @param {Peer} target */
async function saveTrace(target) {
    const completed = target.next('Tracing.tracingComplete');
    const completion = await awaitAnswer(target, target.call('Tracing.end').then(() => completed));
    await pipeline(readTrace(target, completion), createGzip(), createWriteStream(inFolder('.trace')));
    renameSync(inFolder('.trace'), inFolder('trace.json.gz'));
}

module.exports = { saveTrace, startTracing };
