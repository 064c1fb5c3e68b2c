// The tables that hotspan wrote into the document: they sort, open, and take the arrow keys.
import { make } from './dom.js';
import { moveByArrows } from './focus.js';
import { allowSorting, sortTable } from './sorting.js';

const ROWS_OF_CLOSED_SECTION = 5;

/**
 * @param {HTMLElement} section
 * @param {number} rows
 */
function addOpener(section, rows) {
    const button = make('button', { className: 'link opener' });
    const setOpen = (/** @type {boolean} */ isOpen) => {
        section.classList.toggle('closed', !isOpen);
        button.ariaExpanded = String(isOpen);
        button.textContent = isOpen ? '▴ Show fewer' : `▾ Show ${rows - ROWS_OF_CLOSED_SECTION} more`;
    };
    button.onclick = () => {
        setOpen(section.classList.contains('closed'));
        button.scrollIntoView({ block: 'nearest' });
    };
    setOpen(false);
    section.append(button);
}

/** Call it once their links are made. */
export function enlivenLists() {
    for (const section of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll('.lists > section:has(table)'))) {
        const table = /** @type {HTMLTableElement} */ (section.querySelector('table'));
        const rows = table.tBodies[0].rows.length;
        allowSorting(table, (index, reversed) => sortTable(table, index, reversed));
        moveByArrows(table);
        section.classList.add('whole-rows');
        if (section.closest('.sections') && rows > ROWS_OF_CLOSED_SECTION) addOpener(section, rows);
    }
}
