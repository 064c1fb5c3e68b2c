// The table of a diff. The search filters its rows, and the one whose link was followed stands out.
import { byId, matcherFor } from './common.js';
import { keepOneStop, moveByArrows } from './focus.js';
import { change, setting } from './settings.js';
import { allowSorting, sortTable } from './sorting.js';

export class Changes {
    /** @param {HTMLTableElement} table */
    constructor(table) {
        this.table = table;
        this.rows = [...table.tBodies[0].rows].map((row) => ({
            row,
            link: /** @type {HTMLElement | null} */ (row.querySelector('[data-link]'))?.dataset.link,
            texts: [.../** @type {NodeListOf<HTMLElement>} */ (row.querySelectorAll('td:not([align], .verdict)'))]
                .map((cell) => cell.title || cell.textContent || '').filter(Boolean),
        }));
        allowSorting(table, (column, reversed) => change({ sort: String(reversed ? -1 - column : column + 1) }, false));
        moveByArrows(table);
    }

    /** A diff that found no rows has none. */
    static ofPage() {
        const table = byId('changes')?.querySelector('table');
        return table ? new Changes(table) : undefined;
    }

    draw() {
        const { table } = this;
        const sort = Number(setting('sort'));
        if (sort && table.dataset.sort !== String(sort)) sortTable(table, Math.abs(sort) - 1, sort < 0);
        table.dataset.sort = String(sort);
        const matches = matcherFor(setting('search'));
        for (const { row, link, texts } of this.rows) {
            row.hidden = setting('search') !== '' && !texts.some(matches);
            row.classList.toggle('chosen', link === setting('pick'));
        }
        keepOneStop(table);
    }
}
