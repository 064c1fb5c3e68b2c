// Under --permission, Node dies of a preloaded script that it may not read, and has no profiler
// anyway. So a child whose command has that flag is started without the script of `hotspan record`.
'use strict';

const childProcess = require('node:child_process');
const { writeFileSync } = require('node:fs');
const { inFolder } = require('./record_folder.js');
const { wrap } = require('./record_hooks.js');

const PERMISSION_FLAG = /(^|[\s"'=])--(experimental-)?permission($|[\s"'])/;
const PRELOAD_OPTION = /--require "([^"\\]|\\.)*\/record_preload\.js" ?/g;

/** @param {unknown[]} words of a command, and its NODE_OPTIONS */
function isRestricted(words) {
    return words.some((word) => typeof word === 'string' && PERMISSION_FLAG.test(word));
}

/**
 * Also leaves the file by which hotspan knows to say that a profile is missing.
 * @param {string} options
 */
function withoutPreload(options) {
    try {
        writeFileSync(inFolder('.restricted'), '');
    } catch {
        // The child must run all the same.
    }
    return options.replace(PRELOAD_OPTION, '');
}

function spareRestrictedChildren() {
    wrap(childProcess.ChildProcess.prototype, 'spawn', (spawn, args) => {
        const { args: words, envPairs } = args[0] ?? {};
        const at = envPairs?.findIndex((/** @type {string} */ pair) => pair.startsWith('NODE_OPTIONS='));
        if (at >= 0 && isRestricted([words, envPairs[at]].flat())) envPairs[at] = withoutPreload(envPairs[at]);
        return spawn(args);
    });
    for (const name of ['spawnSync', 'execSync', 'execFileSync'])
        wrap(childProcess, name, (run, args) => {
            const [command, words] = args;
            const options = args.find((arg) => arg && typeof arg === 'object' && !Array.isArray(arg));
            const env = options?.env ?? process.env;
            if (!env.NODE_OPTIONS || !isRestricted([command, words, env.NODE_OPTIONS].flat())) return run(args);
            const spared = { ...options, env: { ...env, NODE_OPTIONS: withoutPreload(env.NODE_OPTIONS) } };
            return run(Array.isArray(words) ? [command, words, spared] : [command, spared]);
        });
}

module.exports = { spareRestrictedChildren };
