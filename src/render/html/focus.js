// Keeps the keyboard's place on screen, and makes a table one stop of the Tab key.

/** The toolbar stays over this much of the window's top. */
const UNDER_TOOLBAR = 48;
const ROWS_OF_A_PAGE = 15;

/**
 * Scrolls a canvas and the window until those rows of it show. Says where their lower left corner then is.
 * @param {HTMLElement} holder
 * @param {number} top
 * @param {number} bottom
 */
export function bringOnScreen(holder, top, bottom) {
    holder.scrollTop = Math.max(bottom - holder.clientHeight, Math.min(top, holder.scrollTop));
    const offset = () => holder.getBoundingClientRect().top - holder.scrollTop;
    const covered = parseFloat(getComputedStyle(document.documentElement).scrollPaddingBottom) || 0;
    scrollBy(0, Math.max(0, offset() + bottom + 8 + covered - innerHeight) + Math.min(0, offset() + top - UNDER_TOOLBAR));
    return { x: holder.getBoundingClientRect().left, y: offset() + bottom };
}

/** @param {Element} element */
function isOnScreen(element) {
    const { top, bottom, height } = element.getBoundingClientRect();
    return height > 0 && bottom > UNDER_TOOLBAR && top < innerHeight - 20;
}

/** Gives the focus to the first picture or table that is on screen, without moving the page. */
export function focusWhatShows() {
    const all = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll('#lanes, #graph, td button[tabindex="0"]'));
    [...all].find(isOnScreen)?.focus({ preventScroll: true });
}

/** For after a key that may have removed or moved what had the focus. */
export function keepFocusOnScreen() {
    const { activeElement } = document;
    if (activeElement && activeElement !== document.body && !isOnScreen(activeElement)) focusWhatShows();
}

/**
 * @param {HTMLElement} holder
 * @returns {HTMLElement[]}
 */
const buttonsOfRows = (holder) => [.../** @type {NodeListOf<HTMLElement>} */ (holder.querySelectorAll('tr:not([hidden]) td button'))];

/**
 * Call it whenever the rows have changed.
 * @param {HTMLElement} holder
 */
export function keepOneStop(holder) {
    const all = buttonsOfRows(holder);
    const stop = all.find((button) => button === document.activeElement) ?? all.find((button) => button.closest('.chosen')) ?? all[0];
    for (const button of all) button.tabIndex = button === stop ? 0 : -1;
}

/**
 * The arrows then move among the buttons in its rows.
 * @param {HTMLElement} holder
 */
export function moveByArrows(holder) {
    keepOneStop(holder);
    holder.addEventListener('focusin', () => keepOneStop(holder));
    holder.addEventListener('keydown', (event) => {
        const all = buttonsOfRows(holder);
        const from = all.indexOf(/** @type {HTMLElement} */ (event.target));
        const rows = [...new Set(all.map((button) => button.closest('tr')))];
        const row = rows.indexOf(all[from]?.closest('tr'));
        /** @type {(index: number) => HTMLElement | null | undefined} */
        const inRow = (index) => rows[Math.max(0, Math.min(rows.length - 1, index))]?.querySelector('button');
        const to = {
            ArrowLeft: all[from - 1], ArrowRight: all[from + 1], ArrowUp: inRow(row - 1), ArrowDown: inRow(row + 1),
            PageUp: inRow(row - ROWS_OF_A_PAGE), PageDown: inRow(row + ROWS_OF_A_PAGE), Home: inRow(0), End: inRow(Infinity),
        }[event.key];
        if (from < 0 || !to || event.altKey) return;
        event.preventDefault();
        to.focus();
    });
}
