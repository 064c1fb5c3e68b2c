// Traces the load of one page, in a browser of its own.
'use strict';

const { Browser } = require('./record_browser.js');
const { leaveMessage, settings } = require('./record_folder.js');
const { delay, within } = require('./record_protocol.js');
const { followFrames, saveTrace, startTracing } = require('./record_tracing.js');

/** @typedef {InstanceType<typeof import('./record_protocol.js').Peer>} Peer */

const DURATION_MS = settings.durationMs ?? 30000;
const AFTER_LOAD_MS = 2000;
const START_PATIENCE_MS = 60000;
const FIRST_ERROR_STATUS = 400;

/** Follows the main frame through its navigation, and through any that the page itself then makes. */
class Load {
    /** @type {'waiting' | 'loading' | 'loaded'} */
    state = 'waiting';

    /**
     * @param {Peer} page
     * @param {string} url
     */
    constructor(page, url) {
        this.page = page;
        this.url = url;
    }

    /** @param {string} cause */
    failure(cause) {
        return new Error(`cannot load ${this.url}: ${cause}`);
    }

    /**
     * Resolves a while after the load event. An error page would pass any budget, so it is a failure.
     * @param {string} frameId
     */
    run(frameId) {
        const { listeners } = this.page;
        /** @type {NodeJS.Timeout | undefined} */
        let afterLoad;
        return new Promise((resolve, reject) => {
            listeners['Network.responseReceived'] = ({ type, frameId: own, response }) => {
                if (type !== 'Document' || own !== frameId) return;
                if (response.status >= FIRST_ERROR_STATUS)
                    reject(this.failure(`the server answered ${response.status}`));
                // Telling of every other request would slow the page.
                this.page.call('Network.disable').catch(reject);
            };
            listeners['Page.frameNavigated'] = ({ frame }) => {
                if (frame.id !== frameId || (this.state === 'waiting' && frame.url === 'about:blank')) return;
                if (frame.unreachableUrl && this.state !== 'waiting')
                    reject(this.failure(`it went on to ${frame.unreachableUrl}, which failed`));
                if (!frame.unreachableUrl) this.state = 'loading';
                clearTimeout(afterLoad);
            };
            listeners['Page.loadEventFired'] = () => {
                if (this.state !== 'loading') return;
                this.state = 'loaded';
                afterLoad = setTimeout(resolve, AFTER_LOAD_MS);
            };
            // Nobody is there to close an alert, which would hold up the page.
            listeners['Page.javascriptDialogOpening'] = () => {
                this.page.call('Page.handleJavaScriptDialog', { accept: true }).catch(() => {});
            };
            this.page.call('Page.navigate', { url: this.url }).then(
                ({ errorText }) => errorText && reject(this.failure(errorText)),
                (error) => reject(this.failure(error.message)),
            );
        });
    }
}

/** @param {InstanceType<typeof Browser>} browser */
async function preparePage(browser) {
    const page = await browser.page();
    const [{ frameTree }] = await Promise.all(
        ['Page.getFrameTree', 'Page.enable', 'Network.enable'].map((method) => page.call(method)),
    );
    await followFrames(page);
    await browser.settle();
    await startTracing(page);
    return { page, frameId: frameTree.frame.id };
}

/**
 * @param {string} url
 * @param {string} tempFolder
 * @param {Promise<unknown>} interrupted
 */
async function recordPage(url, tempFolder, interrupted) {
    const browser = new Browser(tempFolder);
    try {
        const { page, frameId } = await Promise.race([
            within(START_PATIENCE_MS, 'the browser did not start', preparePage(browser)),
            interrupted.then(() => Promise.reject(new Error('interrupted before the browser had started'))),
        ]);
        const load = new Load(page, url);
        const timeLimit = delay(DURATION_MS).then(() => `within ${DURATION_MS / 1000} s`);
        const limit = await Promise.race([
            load.run(frameId),
            timeLimit,
            interrupted.then(() => 'before the interrupt'),
            page.lost,
        ]);
        if (load.state === 'waiting') throw load.failure(`no answer came ${limit}`);
        if (load.state === 'loading')
            leaveMessage('warning', `the page's load event did not come ${limit}; the trace ends there`);
        await saveTrace(page);
    } finally {
        await browser.remove();
    }
}

module.exports = { recordPage };
