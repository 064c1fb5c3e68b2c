// Makes the ids and names in the findings and the tables lead to exactly what they name.
// What the page cannot single out stays plain text.
import { byId } from './common.js';
import { make } from './dom.js';
import { focusWhatShows } from './focus.js';
import { matcherOfLink } from './highlight.js';
import { matchedTotal, panelOf } from './panels.js';
import { rangeOfEvent } from './ranges.js';
import { entryOfTracks, hasSteps, ofThread, report, storedPanel } from './report.js';
import { change, chooseRange, setting } from './settings.js';
import { asTimes } from './wording.js';

/**
 * @typedef {(() => void) | undefined} Action
 * @typedef {{thread: number, range: string, count?: number, namesRange?: boolean, isOfSlices?: boolean}} Context
 *     What a text is said of, and how often it occurred.
 */

// An id, or a thread's flag.
const LINKED_WORDS = /(\b(?:task|input|wait)@\d+|-t \S+:[^\s)]+)/;

/** The findings whose names are those of tracks, or of what lies on them. */
const LABELS_OF_TRACKS = ['React', 'Tracks'];

/** The findings whose names are ranges. */
const LABELS_OF_RANGES = ['Timings', 'Routes'];

/** Sums of microseconds differ by less. */
const ROUNDING = 0.01;

/** The timeline zooms to a single slice that has less of it. */
const SHARE_TO_BE_SEEN = 0.01;

/** A server takes any range, so its page has none stored. These are the ones that the lists name. */
const listedRanges = new Set();

const wholePanel = panelOf([report.panels[0]]);

/**
 * @param {string} pick
 * @param {number[]} frames
 * @param {Context} context
 * @returns {Action}
 */
function picking(pick, frames, { thread, range }, view = '') {
    // In a diff, the search is what found the row.
    if (report.compares) return () => change({ pick: setting('pick') === pick ? '' : pick, zoom: '' });
    return () => change({ thread: thread ? String(thread) : '', range, view, zoom: '', search: '', pick,
        function: frames.length === 1 ? String(frames[0]) : '' });
}

/**
 * Frames may hold more than a row does, as when two overloads have one name.
 * @param {string} number
 * @param {Context} context
 * @returns {Action}
 */
function actionOfLink(number, context) {
    const link = report.links[Number(number)];
    const { frames, total = Infinity, start, dur } = link;
    if (link.span || (frames.length && matchedTotal(wholePanel, matcherOfLink(link)) <= total + ROUNDING)) {
        const isLost = start !== undefined && dur && dur < SHARE_TO_BE_SEEN * (report.whole.end - report.whole.start);
        return picking(number, frames, context, isLost ? asTimes({ start: start - 4 * dur, end: start + 5 * dur }) : '');
    }
    if (start === undefined || !dur) return undefined;
    const times = asTimes({ start, end: start + dur });
    const phase = report.events.find((event) => event.kind === 'phase' && asTimes(event) === times);
    if (!report.threads.length) return hasSteps ? () => change({ view: times }) : undefined;
    return () => chooseRange(phase ? rangeOfEvent(phase) : times, '');
}

/**
 * For a text that came without a link: a range, a thread, or the only function or span of that name.
 * @param {string} text
 * @param {Context} context
 * @returns {Action}
 */
function actionOfText(text, context) {
    const { thread, range, count = 1 } = context;
    const entry = thread ? String(thread) : '';
    if (!text) return undefined;
    const isServed = report.live && (context.namesRange || listedRanges.has(text) || /^(task|input|wait)@\d+$/.test(text));
    if (isServed || storedPanel(thread, text)) return () => chooseRange(text, entry);
    const events = ofThread(report.events, thread).filter(({ id }) => id === text || id.replace(/@\d+$/, '') === text);
    if (events.length === 1 && count === 1) return () => chooseRange(events[0].id, entry);
    const other = text.startsWith('-t ') ? report.threads.findIndex(({ name }) => name.split(/,? /).includes(text.slice(3))) : -1;
    if (other > 0) return () => chooseRange('', String(other));
    const tracks = thread === entryOfTracks ? report.threads.filter(({ name, file }) => file && `/${name}`.endsWith(`/${text}`)) : [];
    if (tracks.length && !context.isOfSlices) {
        return tracks.length === 1 ? () => chooseRange('', String(report.threads.indexOf(tracks[0]))) : undefined;
    }
    const span = thread ? -1 : report.links.findIndex((link) => link.span === text);
    if (span >= 0) return picking(String(span), [], context);
    // A server's page does not know yet which functions a range has.
    if (report.live) return undefined;
    const { tree, functions } = storedPanel(thread, range) ?? storedPanel(thread, '') ?? report.panels[0];
    const named = [...new Set([...tree.slice(1).map(([, number]) => number), ...functions.map(([number]) => number)])]
        .filter((number) => report.frames[number].name === text);
    return named.length === 1 && !events.length ? picking(`f${named[0]}`, named, context) : undefined;
}

/**
 * The focus goes with the reader, except in a diff, whose table is stepped through.
 * @param {string} text
 * @param {Action} action
 */
function linked(text, action) {
    const onclick = () => {
        action?.();
        if (report.compares) return;
        byId('explorer').scrollIntoView({ block: 'start' });
        focusWhatShows();
    };
    return action ? make('button', { className: 'link', onclick }, text) : text;
}

/** @param {string} text */
function rangeAtStartOf(text) {
    const [id] = /^(task|input)@\d+/.exec(text) ?? [''];
    return report.live || report.events.some((event) => event.id === id) ? id : '';
}

/** @param {HTMLElement} finding */
function linkFinding(finding) {
    const label = finding.parentElement?.firstChild?.textContent ?? '';
    const isOfTracks = entryOfTracks > 0 && LABELS_OF_TRACKS.includes(label);
    const context = { thread: isOfTracks ? entryOfTracks : 0, range: rangeAtStartOf(finding.textContent ?? ''),
        isOfSlices: finding.textContent?.startsWith('most self time') };
    for (const node of [...finding.childNodes]) {
        const text = node.textContent ?? '';
        const isName = node instanceof HTMLElement;
        if (isName && node.dataset.link) {
            node.replaceChildren(linked(text, actionOfLink(node.dataset.link, context) ?? actionOfText(text, context)));
            continue;
        }
        // A name may be a chain of them. In other text, only the words that split it are links.
        node.replaceWith(...text.split(isName ? /( > )/ : LINKED_WORDS).map((piece, i) =>
            (isName === Boolean(i % 2) ? piece : linked(piece, actionOfText(piece, { ...context, namesRange: isName && LABELS_OF_RANGES.includes(label) })))));
    }
}

/** @param {HTMLTableElement} table */
function linkRows(table) {
    const thread = Number(table.closest('section')?.dataset.thread ?? NaN);
    const titles = [...table.rows[0].cells].map((title) => title.textContent);
    for (const { cells } of table.tBodies[0].rows) {
        const context = { thread: thread || 0, range: rangeAtStartOf(cells[0].textContent ?? ''),
            count: Number(cells[titles.indexOf('count')]?.dataset.value ?? 1) };
        for (const cell of cells) {
            // The lists of a thread name its ranges.
            const namesRange = !Number.isNaN(thread) && ['id', 'name'].includes(titles[cell.cellIndex] ?? '');
            const text = cell.textContent ?? '';
            if (namesRange && !thread) listedRanges.add(cell.title || text);
            const action = cell.dataset.link ? actionOfLink(cell.dataset.link, context)
                : namesRange ? actionOfText(cell.title || text, { ...context, namesRange }) : undefined;
            if (action) cell.replaceChildren(linked(text, action));
        }
    }
}

export function linkNames() {
    for (const table of /** @type {NodeListOf<HTMLTableElement>} */ (document.querySelectorAll('.list table'))) linkRows(table);
    for (const finding of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll('#findings dd:not(.command)'))) linkFinding(finding);
}

/**
 * What the reader clicked to make that pick.
 * @param {string} pick
 */
export function nameOfPick(pick) {
    if (pick.startsWith('f')) return report.frames[Number(pick.slice(1))]?.label ?? '';
    return document.querySelector(`[data-link="${Number(pick)}"]`)?.textContent ?? '';
}
