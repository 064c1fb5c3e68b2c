// Decides which of the processes and workers that a program starts get the script of `hotspan record`.
// Most inherit it through NODE_OPTIONS. A Node that is given an environment of its own gets it from
// here. One under --permission must not get it: it would die of a script that it may not read, and
// has no profiler anyway.
'use strict';

const childProcess = require('node:child_process');
const { writeFileSync } = require('node:fs');
const path = require('node:path');
const workerThreads = require('node:worker_threads');
const { inFolder } = require('./record_folder.js');
const { wrap } = require('./record_hooks.js');

const PERMISSION_FLAG = /(^|[\s"'=])--(experimental-)?permission($|[\s"'])/;
const PRELOAD_OPTION = /--require "([^"\\]|\\.)*\/record_preload\.js" ?/g;
const OWN_OPTION = `--require "${path.join(__dirname, 'record_preload.js').replace(/["\\]/g, '\\$&')}"`;
/** A program, or a line for a shell, that runs Node itself. Another might run it where the script is out of reach. */
const RUNS_NODE = /(^|[;&|(])\s*(\w+=\S*\s+)*["']?(\S*\/)?(node|nodejs|npm|npx|pnpm|yarn|tsx|\S+\.[cm]?js)($|["'\s])/;

/** Leaves the file by which hotspan knows to say that a profile is missing. */
function noteRestricted() {
    try {
        writeFileSync(inFolder('.restricted'), '');
    } catch {
        // The child must run all the same.
    }
}

/**
 * The NODE_OPTIONS for a child.
 * @param {unknown[]} words of its command
 * @param {string} given what the program gave it
 * @param {unknown} uid of another user, who may be unable to read the script
 */
function optionsFor(words, given = '', uid = undefined) {
    const texts = words.filter((word) => typeof word === 'string');
    if ([...texts, given].some((text) => PERMISSION_FLAG.test(text))) {
        noteRestricted();
        return given.replace(PRELOAD_OPTION, '');
    }
    const [program, flag, line] = texts;
    const runsNode = program === process.execPath || RUNS_NODE.test(flag === '-c' ? line : program);
    const lacksScript = !given.includes('record_preload.js');
    return runsNode && lacksScript && (uid ?? null) === null ? `${OWN_OPTION} ${given}` : given;
}

/**
 * The options of a spawn or of a worker, or a copy with the right NODE_OPTIONS.
 * @param {unknown[]} words
 * @param {any} options
 */
function withNodeOptions(words, options) {
    const env = options?.env ?? process.env;
    const given = `${env.NODE_OPTIONS ?? ''}`;
    const wanted = optionsFor(words, given, options?.uid);
    if (wanted === given) return options;
    /** @type {Record<string, unknown>} */
    const copy = {};
    // A spawn takes inherited members too.
    for (const name in env) copy[name] = env[name];
    return { ...options, env: { ...copy, NODE_OPTIONS: wanted } };
}

function watchChildProcesses() {
    wrap(childProcess.ChildProcess.prototype, 'spawn', (spawn, args) => {
        const { file, args: words, envPairs, uid } = args[0] ?? {};
        if (!Array.isArray(envPairs) || !Array.isArray(words)) return spawn(args);
        const at = envPairs.findIndex((pair) => pair.startsWith('NODE_OPTIONS='));
        const given = envPairs[at]?.slice('NODE_OPTIONS='.length) ?? '';
        const wanted = optionsFor([file, ...words.slice(1)], given, uid);
        if (wanted !== given) envPairs[at < 0 ? envPairs.length : at] = `NODE_OPTIONS=${wanted}`;
        return spawn(args);
    });
    for (const name of ['spawnSync', 'execSync', 'execFileSync'])
        wrap(childProcess, name, (run, args) => {
            const [command, words] = args;
            const options = args.find((arg) => arg && typeof arg === 'object' && !Array.isArray(arg));
            const wanted = withNodeOptions([command, words].flat(), options);
            if (wanted === options) return run(args);
            return run(Array.isArray(words) ? [command, words, wanted] : [command, wanted]);
        });
}

function watchWorkers() {
    const Worker = new Proxy(workerThreads.Worker, {
        construct(original, [script, options, ...rest], asked) {
            const hasOwnEnvironment = options?.env && typeof options.env === 'object';
            const wanted = hasOwnEnvironment ? withNodeOptions([process.execPath], options) : options;
            return Reflect.construct(original, [script, wanted, ...rest], asked);
        },
    });
    Reflect.set(workerThreads, 'Worker', Worker);
}

module.exports = { watchChildProcesses, watchWorkers };
