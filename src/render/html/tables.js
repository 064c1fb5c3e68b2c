// The table of functions, the callers and callees of one of them, and sorting for every table.
import { formatShare, formatTime } from './common.js';
import { make, neighboursOf, outermost } from './model.js';

/**
 * @typedef {import('./model.js').Frame} Frame
 * @typedef {import('./model.js').Panel} Panel
 */

const MOST_NEIGHBOURS = 12;

/**
 * Amounts go downward and text upward, unless `reversed`.
 * @param {HTMLTableElement} table
 * @param {number} index
 * @param {boolean} reversed
 */
export function sortTable(table, index, reversed) {
    const titles = [...table.rows[0].cells];
    if (!titles[index]) return;
    const keyed = [...table.tBodies[0].rows].map((row) => {
        const cell = row.cells[index];
        return { row, value: Number(cell.dataset.value ?? -Number.MAX_VALUE), text: cell.textContent ?? '' };
    });
    const amounts = table.querySelector(`td:nth-child(${index + 1})[data-value]`) !== null;
    const { compare } = new Intl.Collator('en', { numeric: true });
    keyed.sort((a, b) => (amounts ? b.value - a.value : compare(a.text, b.text)) * (reversed ? -1 : 1));
    table.tBodies[0].append(...keyed.map(({ row }) => row));
    for (const title of titles) title.ariaSort = null;
    titles[index].ariaSort = amounts === reversed ? 'ascending' : 'descending';
}

/**
 * Turns the titles into buttons. A second press asks for the reverse order.
 * @param {HTMLTableElement} table
 * @param {(index: number, reversed: boolean) => void} onSort
 */
export function allowSorting(table, onSort) {
    for (const title of table.rows[0].cells) {
        const natural = () => (table.querySelector(`td:nth-child(${title.cellIndex + 1})[data-value]`) ? 'descending' : 'ascending');
        const onclick = () => onSort(title.cellIndex, title.ariaSort === natural());
        title.replaceChildren(make('button', { onclick }, ...title.childNodes));
    }
}

/**
 * @param {number} time
 * @param {number} whole
 */
function timeCell(time, whole) {
    const cell = make('td', { className: 'time' }, formatTime(time), make('small', {}, formatShare(time, whole)));
    cell.dataset.value = String(time);
    cell.style.setProperty('--share', formatShare(time, whole));
    return cell;
}

/**
 * @param {Frame} frame
 * @param {(frame: Frame) => void} onChoose
 * @param {HTMLElement[]} times
 */
function functionRow(frame, onChoose, ...times) {
    const name = make('button', { className: 'function', title: frame.name }, frame.name);
    name.style.setProperty('--color', frame.color);
    const row = make('tr', { onclick: () => onChoose(frame) }, ...times, make('td', {}, name),
        make('td', { className: 'dim', title: frame.source }, frame.source));
    row.dataset.frame = String(frame.number);
    return row;
}

/**
 * @param {Panel} panel
 * @param {(frame: Frame) => void} onChoose
 */
export function functionTable(panel, onChoose) {
    const whole = panel.root.total;
    const titles = ['self', 'total', panel.slices ? 'event' : 'function', panel.slices ? '' : 'source'];
    const rows = panel.functions.map(({ frame, self, total }) =>
        functionRow(frame, onChoose, timeCell(self, whole), timeCell(total, whole)));
    return make('table', { className: 'functions' },
        make('thead', {}, make('tr', {}, ...titles.map((title, i) => make('th', { className: i < 2 ? 'time' : '' }, title)))),
        make('tbody', {}, ...rows));
}

/**
 * @param {Panel} panel
 * @param {Frame} frame
 * @param {(frame: Frame) => void} onChoose
 */
export function neighbourTables(panel, frame, onChoose) {
    const { callers, callees } = neighboursOf(panel, frame);
    /** @type {(id: string, title: string, found: [Frame, number][]) => HTMLElement} */
    const list = (id, title, found) => {
        const rows = found.slice(0, MOST_NEIGHBOURS).map(([other, time]) =>
            functionRow(other, onChoose, timeCell(time, panel.root.total)));
        const rest = found.length - rows.length;
        const note = rest ? `and ${rest} more` : found.length ? '' : 'None';
        return make('div', { id }, make('h3', {}, title), make('table', { className: 'functions' }, ...rows),
            make('p', { className: 'dim' }, note));
    };
    const known = panel.functions.find((ranked) => ranked.frame === frame)?.total ?? 0;
    const drawn = outermost(panel.root, (box) => box.frame === frame).reduce((sum, box) => sum + box.total, 0);
    const caveat = `These cover ${formatTime(drawn)} of its ${formatTime(known)}; the rest is in pruned frames.`;
    return [
        make('h2', {}, frame.name, ' ', make('span', { className: 'dim' }, frame.source)),
        make('p', { className: 'dim' }, panel.pruned && drawn < 0.995 * known ? caveat : ''),
        list('callers', panel.slices ? 'Inside' : 'Callers', callers),
        list('callees', panel.slices ? 'Contains' : 'Callees', callees),
    ];
}
