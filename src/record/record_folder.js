// The folder of one run, as the scripts of `hotspan record` see it. folder.c reads the hidden files.
'use strict';

// Taken now, since a program's tests may put fakes in their place.
const { appendFileSync, renameSync, writeFileSync } = require('node:fs');
const path = require('node:path');

const FOLDER = path.join(__dirname, '..', '..');
const COMMAND_MAX_LENGTH = 500;

/**
 * @typedef {object} Settings the flags of `record`. A time that was not given is null.
 * @property {number | null} intervalUs
 * @property {number | null} durationMs
 * @property {string} categories
 * @property {boolean} heap
 * @property {boolean} quiet
 * @property {number} run from 1
 * @property {string} runId by which hotspan knows the files of one run
 * @property {string} workingFolder
 */

/** @type {Settings} */
const settings = require(path.join(__dirname, 'settings.json'));

/** The parameters of Profiler.setSamplingInterval. */
const CPU_SAMPLING = { interval: settings.intervalUs ?? 1000 };

/** @param {string} name */
function inFolder(name) {
    return path.join(FOLDER, name);
}

/** @param {string[]} words of which the first is the program */
function commandOf([program, ...words]) {
    return [path.basename(program), ...words].join(' ').replace(/\s+/g, ' ').slice(0, COMMAND_MAX_LENGTH);
}

/**
 * What hotspan is to say once the script has ended. It shows the text safely, whatever is in it.
 * @param {'error' | 'warning'} level
 * @param {string} text
 */
function leaveMessage(level, text) {
    appendFileSync(inFolder(`.${level}`), `${text.replace(/\s+/g, ' ')}\n`);
}

/**
 * The profiles of one thread. Until they are whole, a hidden file stands for them: first
 * .PID-THREAD.running, then .PID-THREAD.saving.
 */
class ThreadFiles {
    /**
     * @param {number} pid
     * @param {number} threadId
     * @param {string} command
     */
    constructor(pid, threadId, command) {
        const local = new Date(Date.now() - new Date().getTimezoneOffset() * 60000);
        const time = local.toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '.');
        // These are the names that --cpu-prof and --heap-prof give, by which hotspan knows the threads of one run.
        this.name = `CPU.${time}.${pid}.${threadId}.001.cpuprofile`;
        this.heapName = `Heap.${time}.${pid}.${threadId}.001.heapprofile`;
        this.marker = inFolder(`.${pid}-${threadId}`);
        this.identity = { command, pid: `${pid}`, threadId: `${threadId}`, runId: settings.runId };
    }

    markRunning() {
        appendFileSync(inFolder('.started'), `${this.name} ${this.identity.command}\n`);
        writeFileSync(`${this.marker}.running`, '');
    }

    markSaving() {
        renameSync(`${this.marker}.running`, `${this.marker}.saving`);
    }

    /**
     * The CPU profile comes last, since it takes the hidden file's place.
     * @param {object} cpu
     * @param {object} [heap]
     */
    write(cpu, heap) {
        if (heap) this.publish(heap, inFolder(`.${this.heapName}`), this.heapName);
        this.publish(cpu, `${this.marker}.saving`, this.name);
    }

    /**
     * @param {{metadata?: object}} contents
     * @param {string} draft
     * @param {string} name
     */
    publish({ metadata, ...profile }, draft, name) {
        // The metadata goes last, since older DevTools know a profile by its first key.
        writeFileSync(draft, JSON.stringify({ ...profile, metadata: { ...this.identity, ...metadata } }));
        renameSync(draft, inFolder(name));
    }
}

module.exports = { CPU_SAMPLING, FOLDER, ThreadFiles, commandOf, inFolder, leaveMessage, settings };
