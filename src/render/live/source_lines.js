// The time beside each line of a function, as `annotate` gives it.
import { formatTime } from '../html/common.js';
import { make } from '../html/dom.js';
import { timeCell } from '../html/neighbours.js';
import { rowsOf } from '../html/report.js';
import { Channel } from './requests.js';
import { rangeOnThread } from './served_ranges.js';

/** @typedef {{line: number | null, self: number, text: string | null}} SourceLine */

/** A script's top level has all of its lines. Past this many, only those near some time are shown. */
const MOST_PLAIN_LINES = 400;
const LINES_AROUND_TIME = 2;

const STALE_FILE = 'This file may have been edited since it ran, so times may stand beside the wrong lines.';

/**
 * @param {SourceLine} row
 * @param {number} whole
 */
function lineRow({ line, self, text }, whole) {
    return make('tr', {}, self ? timeCell(self, whole, false) : make('td'), make('td', { className: 'line dim' }, String(line ?? '')),
        line === null ? make('td', { className: 'dim' }, 'On no known line') : make('td', { className: 'text' }, text ?? ''));
}

export class SourceLines {
    /** @param {() => void} onChange */
    constructor(onChange) {
        this.onChange = onChange;
        this.channel = new Channel('annotate');
        this.element = make('div', { id: 'source-lines', tabIndex: 0, hidden: true });
    }

    /**
     * @param {import('../html/report.js').Frame | undefined} frame
     * @param {number} thread
     * @param {import('../html/ranges.js').Choice} choice
     */
    follow(frame, thread, choice) {
        if (!frame || ['', '(browser)'].includes(frame.source)) {
            this.channel.drop();
            this.show([], '', '');
            return;
        }
        const range = rangeOnThread(choice, thread);
        this.channel.ask({ thread, range, function: frame.name, source: frame.source, key: frame.key },
            ({ rows, stale, note }) => this.show(rowsOf(rows), frame.name, range, [stale ? STALE_FILE : '', note ?? '']), () => this.show([], '', ''));
        this.element.classList.toggle('outdated', this.channel.isBusy());
    }

    /**
     * @param {SourceLine[]} all
     * @param {string} name
     * @param {string} range
     * @param {string[]} cautions
     */
    show(all, name, range, cautions = []) {
        const { element } = this;
        const whole = all.reduce((sum, { self }) => sum + self, 0);
        const shown = all.length <= MOST_PLAIN_LINES ? all
            : all.filter((_, i) => all.slice(Math.max(0, i - LINES_AROUND_TIME), i + LINES_AROUND_TIME + 1).some(({ self }) => self));
        const rows = shown.map((row) => lineRow(row, whole));
        const note = all.every(({ text }) => text === null) ? 'The trace has no text for these lines. Start with --maps DIR to see it.'
            : shown.length < all.length ? 'Lines that are far from any time are left out.' : '';
        element.replaceChildren(
            make('h2', {}, `Lines of ${name} `, make('span', { className: 'dim' }, `${formatTime(whole)} of self time in ${range || 'the whole recording'}`)),
            ...cautions.map((text) => make('p', { className: 'caution' }, text)), make('table', {}, ...rows), make('p', { className: 'dim' }, note));
        element.hidden = !all.length;
        element.classList.remove('outdated');
        this.onChange();
        const hottest = shown.reduce((best, row, i) => (row.line !== null && row.self > shown[best].self ? i : best), 0);
        if (all.length) element.scrollTop = rows[hottest].offsetTop - element.clientHeight / 2;
    }
}
