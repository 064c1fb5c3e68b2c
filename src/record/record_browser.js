// Starts a headless browser with a new profile, and sees to it that both are removed.
'use strict';

const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { settings } = require('./record_folder.js');
const { Peer, delay } = require('./record_protocol.js');

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome'];
const FLAGS = [
    '--headless',
    '--remote-debugging-pipe',
    '--window-size=1280,800',
    '--mute-audio',
    // A new profile would else set itself up, and call home, while the page is measured.
    '--no-first-run',
    '--no-default-browser-check',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-component-extensions-with-background-pages',
    '--disable-default-apps',
    '--disable-extensions',
    '--disable-sync',
    // Nor may it ask for the user's keyring.
    '--password-store=basic',
    '--use-mock-keychain',
];
const LAST_WORDS_LENGTH = 400;
const EXIT_PATIENCE_MS = 2000;
const QUIET_MS = 200;
const QUIET_SHARE = 0.15;
const QUIET_PATIENCE_MS = 3000;

// This shell reads the browser's process group, and then waits for its input to end. That happens
// however this process ends, by SIGKILL too. A process that is dying may write one more file.
const SWEEPER = 'read group && { read _; kill -s KILL -- "-$group"; }; rm -rf -- "$0" || { sleep 1; rm -rf -- "$0"; }';

/** @param {string} file */
function isProgram(file) {
    try {
        fs.accessSync(file, fs.constants.X_OK);
        return fs.statSync(file).isFile();
    } catch {
        return false;
    }
}

function findBrowser() {
    const { CHROME_PATH: chosen, PATH = '' } = process.env;
    const places = (/** @type {string} */ name) =>
        name.includes('/') ? [path.resolve(name)] : PATH.split(':').map((folder) => path.resolve(folder, name));
    const found = (chosen ? [chosen] : NAMES).flatMap(places).find(isProgram);
    if (found) return found;
    throw new Error(
        chosen
            ? `CHROME_PATH is ${chosen}, which is no program; it must name Chromium or Chrome`
            : 'there is no Chromium or Chrome on the PATH to load the page in; set CHROME_PATH to one',
    );
}

/** @param {string} tempFolder */
function makeProfile(tempFolder) {
    try {
        return fs.mkdtempSync(path.resolve(tempFolder, 'hotspan-browser-'));
    } catch (/** @type {any} */ error) {
        throw new Error(`cannot make the browser's profile (--temp-dir chooses another folder): ${error.message}`);
    }
}

/**
 * Calls `receive` with each message. A NUL ends one.
 * @param {import('node:stream').Readable} pipe
 * @param {(message: any) => void} receive
 */
function readMessages(pipe, receive) {
    let unfinished = '';
    pipe.setEncoding('utf8').on('data', (/** @type {string} */ text) => {
        const parts = text.split('\0');
        parts[0] = unfinished + parts[0];
        unfinished = parts.pop() ?? '';
        for (const part of parts) receive(JSON.parse(part));
    });
}

class Browser {
    /** @type {InstanceType<typeof Peer> | undefined} It gets the messages of its frames too. */
    onlyPage;

    /** @param {string} tempFolder */
    constructor(tempFolder) {
        const program = findBrowser();
        const isRoot = process.geteuid?.() === 0;
        if (isRoot && settings.run === 1)
            console.error('hotspan: warning: as root, the browser runs with --no-sandbox; load only trusted pages');
        const profile = makeProfile(tempFolder);
        // Each has a process group of its own, so that Ctrl-C leaves time to save the trace.
        this.sweeper = spawn('/bin/sh', ['-c', SWEEPER, profile], {
            detached: true,
            stdio: ['pipe', 'ignore', 'ignore'],
            env: { PATH: `${process.env.PATH}:/usr/bin:/bin` },
        });
        const flags = [...FLAGS, ...(isRoot ? ['--no-sandbox'] : []), `--user-data-dir=${profile}`];
        const child = spawn(program, [...flags, 'about:blank'], {
            detached: true,
            stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
            // Its temporary files and crash reports go into the profile too, and the desktop's settings
            // nowhere. TMPDIR is relative, since the path of a socket in it must be short.
            cwd: profile,
            env: { ...process.env, TMPDIR: '.', BREAKPAD_DUMP_LOCATION: profile, GSETTINGS_BACKEND: 'memory' },
        });
        if (child.pid) this.sweeper.stdin.write(`${child.pid}\n`);
        this.swept = once(this.sweeper, 'exit');

        const [, , errors, commands, answers] = /** @type {any[]} */ (child.stdio);
        let lastWords = '';
        errors.on('data', (/** @type {Buffer} */ text) => (lastWords = (lastWords + text).slice(-LAST_WORDS_LENGTH)));
        for (const pipe of [commands, answers]) pipe.on('error', () => {});
        this.commands = commands;
        this.root = this.makePeer();
        readMessages(answers, (message) => (message.sessionId ? this.onlyPage : this.root)?.receive(message));
        // Its output closes when the last of its processes has ended.
        this.closed = new Promise((resolve) => child.on('close', resolve));
        child.on('error', (error) => this.closePeers(`cannot run ${program}: ${error.message}`));
        child.on('exit', async (status, signal) => {
            await Promise.race([this.closed, delay(EXIT_PATIENCE_MS)]);
            const how = signal ? `died of ${signal}` : `exited with status ${status}`;
            const said = lastWords && `; it said: ${lastWords.trim()}`;
            this.closePeers(`${program} ${how} before it gave its trace${said}`);
        });
    }

    /** @param {string} [sessionId] */
    makePeer(sessionId) {
        return new Peer('the browser', (message) => this.commands.write(`${JSON.stringify(message)}\0`), sessionId);
    }

    /** @param {string} cause */
    closePeers(cause) {
        for (const peer of [this.root, this.onlyPage]) peer?.close(new Error(cause));
    }

    /** The blank page that it starts with. */
    async page() {
        const found = new Promise((resolve) => {
            this.root.listeners['Target.targetCreated'] = ({ targetInfo }) =>
                targetInfo.type === 'page' && resolve(targetInfo);
        });
        await this.root.call('Target.setDiscoverTargets', { discover: true });
        const { targetId } = await Promise.race([found, this.root.lost]);
        const { sessionId } = await this.root.call('Target.attachToTarget', { targetId, flatten: true });
        const page = (this.onlyPage = this.makePeer(sessionId));
        page.listeners['Inspector.targetCrashed'] = () => page.close(new Error('the page crashed'));
        page.listeners['Inspector.detached'] = () => page.close(new Error('the page was closed'));
        return page;
    }

    /** A new browser stays busy for a while, and would take processors from the page. */
    async settle() {
        let before = -Infinity;
        for (let waited = 0; waited < QUIET_PATIENCE_MS; waited += QUIET_MS) {
            /** @type {{processInfo?: {cpuTime: number}[]}} */
            const { processInfo = [] } = await this.root.call('SystemInfo.getProcessInfo').catch(() => ({}));
            const usedMs = processInfo.reduce((sum, { cpuTime }) => sum + 1000 * cpuTime, 0);
            if (usedMs - before < QUIET_SHARE * QUIET_MS) return;
            before = usedMs;
            await delay(QUIET_MS);
        }
    }

    async remove() {
        this.sweeper.stdin.end();
        await Promise.all([this.swept, Promise.race([this.closed, delay(EXIT_PATIENCE_MS)])]);
    }
}

module.exports = { Browser };
