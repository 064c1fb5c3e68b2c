// Sorting for the tables that hotspan wrote into the document.
import { make } from './dom.js';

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
