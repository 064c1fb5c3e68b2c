// The drawer at the foot of the window: the chosen bar's times, args and cause, and a function's lines.
import { formatTime } from '../html/common.js';
import { make } from '../html/dom.js';
import { focusWhatShows } from '../html/focus.js';
import { report } from '../html/report.js';
import { change, chooseRange, setting } from '../html/settings.js';
import { asTimes, formatMoment } from '../html/wording.js';
import { chosenBar, frameOfChosenBar } from './chosen_bar.js';
import { Channel } from './requests.js';
import { SourceLines } from './source_lines.js';

/**
 * @typedef {import('./chosen_bar.js').PlacedBar} PlacedBar
 * @typedef {{kind: string, start: number | null, chart: number | null, function: string | null, url: string | null, line: number | null,
 *     detail: string | null}} Scheduling
 * @typedef {{name: string, category: string | null, start: number, dur: number, self: number | null, args: string | null,
 *     scheduled: Scheduling | null}} BarFacts
 */

const MOST_ARGS = 1000;

/**
 * Each value with its path, as `arg:PATH` takes it.
 * @param {string} json
 * @returns {string[][]}
 */
function flattenArgs(json) {
    /** @type {[string, unknown][]} */
    const pending = [];
    try {
        // Ids have 64 bits, so numbers stay as they were written.
        pending.push(['', JSON.parse(json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g, (token) => (token[0] === '"' ? token : `"${token}"`)))]);
    } catch {
        return [['', json]];
    }
    const rows = [];
    for (let next; (next = pending.pop());) {
        const [path, value] = next;
        const entries = value && typeof value === 'object' ? Object.entries(value) : [];
        for (const [key, inner] of entries.reverse()) pending.push([path ? `${path}.${key}` : key, inner]);
        if (!entries.length && path) rows.push([path, typeof value === 'string' ? value : JSON.stringify(value)]);
    }
    return rows;
}

/**
 * @param {string} id
 * @param {(Node | string)[][]} rows Each has a name, and what follows it.
 */
function factTable(id, rows) {
    return make('table', { id, className: 'facts' },
        ...rows.map(([name, ...value]) => make('tr', {}, make('th', { scope: 'row' }, name), make('td', {}, ...value))));
}

/** @param {number} us */
function exactTime(us) {
    const inFull = `${us.toLocaleString('en', { maximumFractionDigits: 3 })} us`;
    const element = make('span', {}, formatTime(us), ' ', make('span', { className: 'dim' }, us && inFull !== formatTime(us) ? inFull : ''));
    element.dataset.value = String(us);
    return element;
}

export class Details {
    /** @param {import('./live_timeline.js').LiveTimeline} timeline */
    constructor(timeline) {
        this.timeline = timeline;
        this.channel = new Channel('bar', { isSlow: false });
        this.facts = make('div', { id: 'bar-facts', tabIndex: 0, hidden: true });
        this.args = make('div', { id: 'bar-args', tabIndex: 0, hidden: true });
        this.lines = new SourceLines(() => this.fit());
        const close = make('button', { id: 'close-details', className: 'control', title: 'Close (Esc)', ariaLabel: 'Close', onclick: () => this.close() }, '×');
        this.element = make('aside', { id: 'details', hidden: true, ariaLabel: 'Details' }, this.facts, this.args, this.lines.element, close);
    }

    close() {
        const hadFocus = this.element.contains(document.activeElement);
        change({ bar: '', function: '' }, false);
        if (hadFocus) focusWhatShows();
    }

    fit() {
        this.element.hidden = this.facts.hidden && this.lines.element.hidden;
    }

    /**
     * @param {Scheduling} scheduling
     * @param {PlacedBar} bar
     */
    describeScheduling({ kind, start, chart, function: name, url, line, detail }, bar) {
        const place = url && `${url.replace(/[?#].*/, '').split('/').at(-1)}${line ? `:${line}` : ''}`;
        /** @type {(Node | string)[]} */
        const parts = [[kind, name && `from ${name}`].filter(Boolean).join(' '), ' ', make('span', { className: 'dim', title: url ?? '' }, place ?? ''),
            make('div', { className: 'dim' }, detail ?? '')];
        if (start === null) return parts;
        // A message may be logged as sent only after its handler has begun.
        const wait = start < bar.start ? `${formatTime(bar.start - start)} before` : 'just before';
        const onclick = () => {
            if (chart !== null) this.timeline.reveal(chart);
            this.timeline.showAround({ start: Math.min(start, bar.start), end: bar.end });
        };
        const elsewhere = chart !== null && chart !== bar.chart ? `, on ${report.charts[chart].name}` : '';
        return [...parts, make('div', {}, make('button', { id: 'show-origin', className: 'link', onclick }, wait + elsewhere))];
    }

    /**
     * @param {PlacedBar} bar
     * @param {BarFacts} facts
     */
    showBar(bar, { name, category, start, dur, self, args, scheduled }) {
        const { thread, name: threadName } = report.charts[bar.chart];
        const frame = frameOfChosenBar();
        /** @type {(id: string, text: string, onclick: () => void) => HTMLElement} */
        const button = (id, text, onclick) => make('button', { id, className: 'control', onclick }, text);
        this.facts.replaceChildren(
            make('h2', {}, name, ' ', make('span', { className: 'dim' }, frame?.source ?? '')),
            factTable('bar-times', [
                ['Start', formatMoment(start, Number.isInteger(start) ? 1 : 0.001)],
                ['Duration', exactTime(dur)],
                ...(self === null ? [] : [['Self', exactTime(self)]]),
                ...(category ? [['Category', category]] : []),
                ...(threadName ? [['Thread', threadName]] : []),
                ...(scheduled ? [['Scheduled by', ...this.describeScheduling(scheduled, bar)]] : []),
            ]),
            make('div', { className: 'toolbar under' },
                button('zoom-to-bar', 'Zoom to it', () => this.timeline.showAround(bar)),
                button('add-up-bar', 'Add it up', () => chooseRange(asTimes(bar), thread ? String(thread) : ''))));
        const rows = args ? flattenArgs(args) : [];
        this.args.replaceChildren(make('h2', {}, 'args'), factTable('args', rows.slice(0, MOST_ARGS)),
            make('p', { className: 'dim' }, rows.length > MOST_ARGS ? `and ${(rows.length - MOST_ARGS).toLocaleString('en')} more` : ''));
        this.facts.hidden = false;
        this.args.hidden = !rows.length;
        this.element.classList.remove('outdated');
        this.timeline.origin = scheduled && scheduled.start !== null && scheduled.chart !== null ? { chart: scheduled.chart, start: Math.min(scheduled.start, bar.start) } : undefined;
        this.fit();
        this.timeline.redraw();
        if (frame) this.timeline.keepOnScreen(bar);
    }

    hideBar() {
        this.facts.hidden = this.args.hidden = true;
        this.element.classList.remove('outdated');
        this.fit();
    }

    /**
     * @param {import('../html/ranges.js').Choice} choice
     * @param {import('../html/report.js').Frame | undefined} chosen
     */
    draw(choice, chosen) {
        const bar = chosenBar();
        const before = this.channel.address;
        if (bar) {
            this.channel.ask({ chart: bar.chart, start: bar.start.toFixed(3), dur: (bar.end - bar.start).toFixed(3), depth: bar.depth },
                (facts) => this.showBar(bar, facts), () => this.hideBar());
        } else {
            this.channel.drop();
            this.hideBar();
        }
        if (this.channel.address !== before) {
            this.element.classList.toggle('outdated', bar !== undefined);
            this.timeline.origin = undefined;
            this.timeline.redraw();
        }
        const thread = setting('function') || !bar ? choice.thread : (report.charts[bar.chart].thread ?? 0);
        this.lines.follow(chosen ?? frameOfChosenBar(), thread, choice);
    }
}
