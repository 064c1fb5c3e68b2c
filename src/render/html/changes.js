// The table of a diff. A row picks its function out in the graph, and the search filters the rows.
import { byId } from './common.js';
import { make } from './dom.js';
import { searchForName } from './highlight.js';
import { report } from './report.js';
import { change, setting } from './settings.js';
import { allowSorting, sortTable } from './sorting.js';

export class Changes {
    constructor() {
        this.table = /** @type {HTMLTableElement} */ (byId('changes').querySelector('table'));
        const index = [...this.table.rows[0].cells].findIndex((title) => title.className === 'name');
        const inGraph = new Set(report.panels[0].tree.map(([, number]) => number));
        this.rows = [...this.table.tBodies[0].rows].map((row, i) => {
            const frame = report.frames[report.changes[i][0]];
            // A row that is no function, such as a file, can still be looked for by its name.
            const onclick = () => change(inGraph.has(frame.number) || frame.source
                ? { function: String(frame.number), search: this.matches?.(frame) ? setting('search') : '', zoom: '' }
                : { function: '', search: searchForName(frame.name), zoom: '' });
            row.cells[index]?.replaceChildren(make('button', { className: 'link', onclick }, row.cells[index].textContent ?? ''));
            return { row, frame };
        });
        /** @type {import('./highlight.js').Highlight['matches']} */
        this.matches = null;
        allowSorting(this.table, (column, reversed) => change({ sort: String(reversed ? -1 - column : column + 1) }, false));
    }

    /** @param {import('./highlight.js').Highlight} highlight */
    draw({ matches, matchesText, chosen }) {
        const { table } = this;
        const sort = Number(setting('sort'));
        if (sort && table.dataset.sort !== String(sort)) sortTable(table, Math.abs(sort) - 1, sort < 0);
        table.dataset.sort = String(sort);
        this.matches = matchesText && matches;
        for (const { row, frame } of this.rows) {
            row.hidden = this.matches !== null && !this.matches(frame);
            row.classList.toggle('chosen', frame === chosen);
        }
    }
}
