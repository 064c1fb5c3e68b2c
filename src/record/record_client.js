// `hotspan record` has the user's own Node run this, to record what is not a program of its own:
//     record_client.js attach HOST:PORT
//     record_client.js load URL [TEMP_FOLDER]
'use strict';

const interrupted = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
});

const { rmSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { FOLDER, leaveMessage, settings } = require('./record_folder.js');
const { recordPage } = require('./record_page.js');
const { askPort, connect, delay } = require('./record_protocol.js');
const { profileRemoteNode } = require('./record_remote_node.js');
const { followFrames, saveTrace, startTracing } = require('./record_tracing.js');

const ATTACH_DURATION_MS = settings.durationMs ?? 10000;
const PARENT_POLL_MS = 200;

/** @param {string} doing */
function untilStop(doing) {
    if (!settings.quiet) console.error(`hotspan: ${doing} for ${ATTACH_DURATION_MS / 1000} s; Ctrl-C stops sooner`);
    return Promise.race([delay(ATTACH_DURATION_MS), interrupted]);
}

/**
 * A trace through a page's target says which page it is of. One through the browser's has them all.
 * @param {string} address
 * @param {string} browserSocket
 * @param {any[]} targets
 */
async function traceBrowser(address, browserSocket, targets) {
    if (settings.heap) throw new Error(`--heap is for Node, and ${address} is a browser`);
    if (settings.intervalUs) leaveMessage('warning', '--interval has no effect on a browser');
    const pages = targets.filter(({ type, url }) => type === 'page' && !url?.startsWith('devtools:'));
    const pageSocket = pages.length === 1 && pages[0].webSocketDebuggerUrl;
    const name = `the ${pageSocket ? 'page' : 'browser'} at ${address}`;
    const target = await connect(address, pageSocket || browserSocket, name);
    if (pageSocket) await followFrames(target);
    await startTracing(target);
    await Promise.race([untilStop(`tracing ${name}`), target.lost]);
    await saveTrace(target);
}

/** @param {string} address */
async function attach(address) {
    const version = await askPort(address, 'version');
    const list = version && (await askPort(address, 'list'));
    const targets = Array.isArray(list) ? list : [];
    // Node and its likes name themselves there too, but have no target for the whole.
    if (version?.Browser && !/^node/i.test(version.Browser) && version.webSocketDebuggerUrl)
        return traceBrowser(address, version.webSocketDebuggerUrl, targets);
    if (!targets[0]?.webSocketDebuggerUrl)
        throw new Error(
            `${address} is not Node's inspector, nor a browser's; give the port that --inspect printed ` +
                '(9229 by default), or that of --remote-debugging-port',
        );
    if (settings.categories) throw new Error(`--categories is for a browser, and ${address} is Node`);
    const main = await connect(address, targets[0].webSocketDebuggerUrl, `the process at ${address}`);
    return profileRemoteNode(main, () => untilStop(`profiling ${address}`));
}

/** If hotspan is killed, nobody waits for the recording. */
function endWithParent() {
    const parent = process.ppid;
    setInterval(() => {
        if (process.ppid === parent) return;
        rmSync(FOLDER, { recursive: true, force: true });
        process.exit(1);
    }, PARENT_POLL_MS);
}

const [task, target, tempFolder] = process.argv.slice(2);
endWithParent();
(task === 'attach' ? attach(target) : recordPage(target, tempFolder || tmpdir(), interrupted)).then(
    () => process.exit(0),
    (error) => {
        leaveMessage('error', error.message);
        process.exit(1);
    },
);
