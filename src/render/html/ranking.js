// The table of functions, and beside it the callers and callees of one of them.
import { byId } from './common.js';
import { make } from './dom.js';
import { keepOneStop, moveByArrows } from './focus.js';
import { Neighbours, functionRow, timeCell } from './neighbours.js';
import { outermost } from './panels.js';
import { change, setting } from './settings.js';

/**
 * @typedef {import('./panels.js').Panel} Panel
 * @typedef {import('./panels.js').Ranked} Ranked
 */

const ROWS_AT_ONCE = 40;

/** @type {Intl.Collator | undefined} Made at its first use, since that takes milliseconds. */
let nameCollator;

/** @type {(a: string, b: string) => number} */
const compareNames = (a, b) => (nameCollator ??= new Intl.Collator('en', { numeric: true })).compare(a, b);

/** @type {((a: Ranked, b: Ranked) => number)[]} By column. */
const ORDERS = [
    (a, b) => b.self - a.self,
    (a, b) => b.total - a.total,
    (a, b) => compareNames(a.frame.name, b.frame.name),
    (a, b) => compareNames(a.frame.source, b.frame.source),
];

export class Ranking {
    constructor() {
        this.titles = ORDERS.map((_, index) => make('th', { className: index < 2 ? 'time' : '' }, make('button', {
            onclick: () => change({ sort: String(this.sort() === index + 1 ? -1 - index : index + 1) }, false),
        })));
        this.body = make('tbody');
        this.more = make('button', { className: 'link', onclick: () => this.addRows() });
        this.note = make('p', { id: 'table-note', className: 'dim' });
        this.neighbours = new Neighbours();
        this.nothing = make('p', { className: 'dim' });
        /** @type {{panel: Panel, sort: number, all: Ranked[], found: Ranked[], sought: string} | undefined} */
        this.shown = undefined;
        const holder = Object.assign(/** @type {HTMLElement} */ (byId('ranking').firstElementChild), { id: 'table' });
        holder.replaceChildren(make('table', { className: 'functions' }, make('thead', {}, make('tr', {}, ...this.titles)), this.body),
            this.more, this.nothing);
        moveByArrows(this.body);
        holder.onscroll = () => holder.scrollTop + 2 * holder.clientHeight > holder.scrollHeight && this.addRows();
        byId('ranking').append(this.neighbours.element, this.note);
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
        this.more.textContent = left ? `${left.toLocaleString('en')} more` : '';
        keepOneStop(this.body);
    }

    /**
     * @param {Panel} panel
     * @param {import('./highlight.js').Highlight} highlight
     * @param {Panel} panelOfChosen Where its callers are.
     */
    draw(panel, { key: sought, matches, chosen }, panelOfChosen) {
        const [sort, last] = [this.sort(), this.shown];
        const column = Math.abs(sort) - 1;
        const isSorted = last?.panel === panel && last.sort === sort;
        const all = isSorted ? last.all : [...panel.functions].sort((a, b) => ORDERS[column](a, b) * Math.sign(sort));
        const found = matches ? all.filter(({ frame }) => matches(frame)) : all;
        this.shown = { panel, sort, all, found, sought };
        // Rows that stay keep the focus and the place that was scrolled to.
        if (!isSorted || last.sought !== sought) {
            ['self', 'total', ...(panel.slices ? ['name', ''] : ['function', 'source'])].forEach((text, index) => {
                this.titles[index].children[0].textContent = text;
                this.titles[index].ariaSort = index !== column ? null : (index < 2) === (sort > 0) ? 'descending' : 'ascending';
            });
            byId('table').scrollTop = 0;
            const hadFocus = this.body.contains(document.activeElement);
            this.body.replaceChildren();
            this.addRows();
            if (hadFocus) (this.body.querySelector('button') ?? this.titles[0].querySelector('button'))?.focus();
            this.nothing.textContent = matches && !found.length ? 'No row matches here. Esc shows all.' : '';
        }
        const explained = chosen ?? (found.find(({ frame }) => panel.slices || !['', '(browser)'].includes(frame.source)) ?? found[0])?.frame ??
            (matches ? outermost(panel, matches)[0]?.frame : undefined);
        for (const row of this.body.rows) row.classList.toggle('chosen', Number(row.dataset.frame) === explained?.number);
        keepOneStop(this.body);
        this.neighbours.draw(panelOfChosen, explained);
    }
}
