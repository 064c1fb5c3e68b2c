// The table of functions, and beside it the callers and callees of one of them.
import { byId, formatShare, formatTime } from './common.js';
import { make } from './dom.js';
import { neighboursOf, outermost } from './panels.js';
import { change, chooseFunction, setting } from './settings.js';

/**
 * @typedef {import('./report.js').Frame} Frame
 * @typedef {import('./panels.js').Panel} Panel
 * @typedef {import('./panels.js').Ranked} Ranked
 */

const ROWS_AT_ONCE = 40;
const MOST_NEIGHBOURS = 12;

const { compare: compareNames } = new Intl.Collator('en', { numeric: true });

/** @type {((a: Ranked, b: Ranked) => number)[]} By column. */
const ORDERS = [
    (a, b) => b.self - a.self,
    (a, b) => b.total - a.total,
    (a, b) => compareNames(a.frame.name, b.frame.name),
    (a, b) => compareNames(a.frame.source, b.frame.source),
];

/**
 * @param {number} time
 * @param {number} whole
 * @param {boolean} isLow
 */
function timeCell(time, whole, isLow) {
    const share = Number.isNaN(whole) ? '' : formatShare(time, whole);
    const cell = make('td', { className: 'time', title: isLow ? 'at least' : '' },
        `${isLow ? '≥ ' : ''}${formatTime(time)}`, make('small', {}, share));
    cell.dataset.value = String(time);
    cell.style.setProperty('--share', share || '0%');
    return cell;
}

/**
 * @param {Frame} frame
 * @param {HTMLElement[]} times
 */
function functionRow(frame, ...times) {
    const name = make('button', { className: 'function', title: frame.name }, frame.label);
    name.style.setProperty('--color', frame.color);
    const folder = frame.name.slice(0, -frame.label.length);
    const row = make('tr', { onclick: () => chooseFunction(frame) }, ...times, make('td', {}, name),
        make('td', { className: 'dim', title: frame.source }, folder ? `${frame.source}, in ${folder}` : frame.source));
    row.dataset.frame = String(frame.number);
    return row;
}

/**
 * @param {Panel} panel
 * @param {Frame} frame
 */
function neighbourTables(panel, frame) {
    const { callers, callees } = neighboursOf(panel, frame);
    const known = panel.functions.find((ranked) => ranked.frame === frame)?.total;
    const drawn = outermost(panel, (other) => other === frame).reduce((sum, box) => sum + box.total, 0);
    const isLow = panel.isTreeLow || panel.isPruned;
    /** @type {(id: string, title: string, found: [Frame, number][]) => HTMLElement} */
    const list = (id, title, found) => {
        const rows = found.slice(0, MOST_NEIGHBOURS).map(([other, time]) => functionRow(other, timeCell(time, panel.whole, isLow)));
        const rest = found.length - rows.length;
        const note = rest ? `and ${rest} more` : found.length ? '' : isLow ? 'None in the graph' : 'None';
        return make('div', { id }, make('h3', {}, title), make('table', { className: 'functions' }, ...rows),
            make('p', { className: 'dim' }, note));
    };
    const caveat = `These cover ${formatTime(drawn)} of its ${panel.isTableLow ? 'at least ' : ''}${formatTime(known ?? 0)}; the rest is in pruned frames.`;
    return [
        make('h2', {}, frame.name, ' ', make('span', { className: 'dim' }, frame.source)),
        make('p', { className: 'dim' }, isLow && known && drawn < 0.995 * known ? caveat : ''),
        list('callers', panel.slices ? 'Inside' : 'Callers', callers),
        list('callees', panel.slices ? 'Contains' : 'Callees', callees),
    ];
}

export class Ranking {
    constructor() {
        this.titles = ORDERS.map((_, index) => make('th', { className: index < 2 ? 'time' : '' }, make('button', {
            onclick: () => change({ sort: String(this.sort() === index + 1 ? -1 - index : index + 1) }, false),
        })));
        this.body = make('tbody');
        this.more = make('button', { className: 'link', onclick: () => this.addRows() });
        this.note = make('p', { id: 'table-note', className: 'dim' });
        this.neighbours = make('div', { id: 'neighbours', className: 'scroll', tabIndex: -1 });
        /** @type {{panel: Panel, sort: number, all: Ranked[], found: Ranked[], search: string} | undefined} */
        this.shown = undefined;
        const holder = byId('table');
        holder.replaceChildren(make('table', { className: 'functions' }, make('thead', {}, make('tr', {}, ...this.titles)), this.body), this.more);
        holder.onscroll = () => holder.scrollTop + 2 * holder.clientHeight > holder.scrollHeight && this.addRows();
        byId('ranking').append(this.neighbours, this.note);
    }

    /** The column from 1, or its negative for the reverse order. */
    sort() {
        return ORDERS[Math.abs(Number(setting('sort'))) - 1] ? Number(setting('sort')) : 1;
    }

    addRows() {
        if (!this.shown) return;
        const { found, panel: { whole, isTableLow } } = this.shown;
        const first = this.body.rows.length;
        this.body.append(...found.slice(first, first + ROWS_AT_ONCE).map(({ frame, self, total }) =>
            functionRow(frame, timeCell(self, whole, isTableLow), timeCell(total, whole, isTableLow))));
        const left = found.length - this.body.rows.length;
        if (!left && this.more === document.activeElement) this.body.rows[first]?.querySelector('button')?.focus();
        this.more.hidden = !left;
        this.more.textContent = `${left.toLocaleString('en')} more`;
    }

    /**
     * @param {Panel} panel
     * @param {import('./highlight.js').Highlight} highlight
     */
    draw(panel, { matches, chosen }) {
        const [sort, search, last] = [this.sort(), setting('search'), this.shown];
        const column = Math.abs(sort) - 1;
        const isSorted = last?.panel === panel && last.sort === sort;
        const all = isSorted ? last.all : [...panel.functions].sort((a, b) => ORDERS[column](a, b) * Math.sign(sort));
        const found = matches ? all.filter(({ frame }) => matches(frame)) : all;
        this.shown = { panel, sort, all, found, search };
        // Rows that stay keep the focus and the place that was scrolled to.
        if (!isSorted || last.search !== search) {
            ['self', 'total', ...(panel.slices ? ['name', ''] : ['function', 'source'])].forEach((text, index) => {
                this.titles[index].children[0].textContent = text;
                this.titles[index].ariaSort = index !== column ? null : (index < 2) === (sort > 0) ? 'descending' : 'ascending';
            });
            byId('table').scrollTop = 0;
            this.body.replaceChildren();
            this.addRows();
        }
        const explained = chosen ?? (found.find(({ frame }) => panel.slices || !['', '(browser)'].includes(frame.source)) ?? found[0])?.frame ??
            (matches ? outermost(panel, matches)[0]?.frame : undefined);
        for (const row of this.body.rows) row.classList.toggle('chosen', Number(row.dataset.frame) === explained?.number);
        const hadFocus = this.neighbours.contains(document.activeElement);
        this.neighbours.replaceChildren(...(explained ? neighbourTables(panel, explained) : []));
        if (hadFocus) (this.neighbours.querySelector('button') ?? this.neighbours).focus();
    }
}
