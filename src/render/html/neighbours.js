// The callers and callees of one function, and the rows that they share with the table of functions.
import { byId, formatShare } from './common.js';
import { make } from './dom.js';
import { keepOneStop, moveByArrows } from './focus.js';
import { neighboursOf, outermost } from './panels.js';
import { change, chooseFunction, setting } from './settings.js';
import { formatWeight } from './wording.js';

/**
 * @typedef {import('./report.js').Frame} Frame
 * @typedef {import('./panels.js').Panel} Panel
 */

const MOST_NEIGHBOURS = 12;
const LETTERS_OF_AN_END = 14;

/** With less of the table in the window, the callers float over the page. */
const ENOUGH_IN_VIEW = 220;

/**
 * A text that loses its middle where there is too little room.
 * @param {string} text
 */
function keepingItsEnd(text) {
    const letters = [...text];
    const cut = letters.length - LETTERS_OF_AN_END;
    if (cut < LETTERS_OF_AN_END / 2) return make('span', { className: 'ends' }, make('span', {}, text));
    return make('span', { className: 'ends' }, make('span', {}, letters.slice(0, cut).join('')), make('span', {}, letters.slice(cut).join('')));
}

/**
 * @param {number} time
 * @param {number} whole
 * @param {boolean} isLow
 */
export function timeCell(time, whole, isLow) {
    const share = Number.isNaN(whole) ? '' : formatShare(time, whole);
    const cell = make('td', { className: 'time', title: isLow ? 'at least' : '' },
        `${isLow ? '≥ ' : ''}${formatWeight(time)}`, make('small', {}, share));
    cell.dataset.value = String(time);
    cell.style.setProperty('--share', share || '0%');
    return cell;
}

/**
 * @param {Frame} frame
 * @param {HTMLElement[]} times
 */
export function functionRow(frame, ...times) {
    const name = make('button', { className: 'function', title: frame.name }, keepingItsEnd(frame.label));
    name.style.setProperty('--color', frame.color);
    const source = [frame.source, frame.folder && `in ${frame.folder}`].filter(Boolean).join(', ');
    const row = make('tr', { onclick: () => chooseFunction(frame) }, ...times, make('td', {}, name),
        make('td', { className: 'dim', title: source }, source && keepingItsEnd(source)));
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
    const caveat = `These cover ${formatWeight(drawn)} of its ${panel.isTableLow ? 'at least ' : ''}${formatWeight(known ?? 0)}; the rest is in pruned frames.`;
    return [
        make('h2', {}, frame.name, ' ', make('span', { className: 'dim' }, frame.source)),
        make('p', { className: 'dim' }, isLow && known && drawn < 0.995 * known ? caveat : ''),
        list('callers', panel.slices ? 'Inside' : 'Callers', callers),
        list('callees', panel.slices ? 'Contains' : 'Callees', callees),
    ];
}

export class Neighbours {
    constructor() {
        this.element = make('div', { id: 'neighbours', className: 'scroll', tabIndex: -1 });
        this.close = make('button', { id: 'undock', className: 'control', title: 'Close (Esc)', ariaLabel: 'Close' }, '×');
        this.close.onclick = () => change({ function: '' }, false);
        moveByArrows(this.element);
        addEventListener('scroll', () => this.place());
        // It floats on the side where it does not cover what was clicked.
        byId('explorer').addEventListener('pointerdown', ({ clientX }) => this.element.classList.toggle('left', clientX > innerWidth / 2));
    }

    place() {
        const liesBelow = byId('ranking').getBoundingClientRect().top > innerHeight - ENOUGH_IN_VIEW;
        const picturesShow = byId('explorer').getBoundingClientRect().top < innerHeight - ENOUGH_IN_VIEW;
        this.element.classList.toggle('floating', setting('function') !== '' && this.element.querySelector('td') !== null && liesBelow && picturesShow);
    }

    /**
     * @param {Panel} panel
     * @param {Frame | undefined} frame
     */
    draw(panel, frame) {
        const { element } = this;
        const hadFocus = element.contains(document.activeElement);
        element.replaceChildren(...(frame ? [this.close, ...neighbourTables(panel, frame)] : []));
        this.place();
        if (hadFocus) (/** @type {HTMLElement | null} */ (element.querySelector('td button')) ?? element).focus({ preventScroll: true });
        keepOneStop(element);
    }
}
