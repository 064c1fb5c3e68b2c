// Makes the ids and names in the findings and the lists lead to what they name.
import { byId } from './common.js';
import { make } from './dom.js';
import { searchForName } from './highlight.js';
import { rangeOfEvent } from './ranges.js';
import { ofThread, report, storedPanel } from './report.js';
import { change, chooseRange } from './settings.js';

// An id, a thread's flag, or a name that the findings do not set apart.
const LINKED_WORDS = /(\b(?:task|input|wait)@\d+|-t \S+:[^\s)]+|(?<=\bfrom )\S+)/;

const LONGEST_PATH = 40;

// The first frame is the root of the graph.
const searchableNames = new Set([...report.frames.slice(1), ...report.events.filter(({ kind }) => kind === 'span')].map(({ name }) => name));

/**
 * What a click on that text does, if anything.
 * @param {string} text
 * @param {number} thread
 * @param {string} range What the text is said of, if that is not everything.
 * @param {string} after The text that follows, which may start with a source.
 * @returns {(() => void) | undefined}
 */
function actionFor(text, thread, range, after) {
    const entry = thread ? String(thread) : '';
    const events = ofThread(report.events, thread).filter(({ id }) => id && (id === text || id.replace(/@\d+$/, '') === text));
    if (events.length === 1 || (text && storedPanel(thread, text))) return () => chooseRange(events.length === 1 ? events[0].id : text, entry);
    const phase = report.events.find(({ kind, name }) => kind === 'phase' && name === text);
    if (phase) return () => chooseRange(rangeOfEvent(phase), '');
    const other = text.startsWith('-t ') ? report.threads.findIndex(({ name }) => name.split(/,? /).includes(text.slice(3))) : -1;
    if (other > 0) return () => chooseRange('', String(other));
    const everywhere = { thread: entry, range, view: '', zoom: '' };
    const place = report.frames.find(({ name, source }) => name === text && source && `${after.trim()} `.startsWith(`${source} `));
    if (place) return () => change({ ...everywhere, function: String(place.number), search: text === '(anonymous)' ? place.source : searchForName(text) });
    if (searchableNames.has(text) || events.length) return () => change({ ...everywhere, function: '', search: searchForName(text) });
    // A set of templates has a $ for any arguments, and a place in a file has more after its name.
    const pattern = text.includes('<$>') ? searchForName(text).replaceAll('<\\$>', '<.*>') : '';
    const file = text.replace(/( \(offsets .*|:\d+:\d+.*)$/, '');
    if (pattern || searchableNames.has(file)) return () => change({ ...everywhere, function: '', search: pattern || searchForName(file) });
    const isFile = /\.\w+$/.test(text) && report.frames.some(({ source }) => source.startsWith(`${text}:`));
    return isFile ? () => change({ ...everywhere, function: '', search: text }) : undefined;
}

/**
 * A long path keeps its end, which says the most.
 * @param {string} text
 */
function shortened(text) {
    return text.startsWith('/') && text.length > LONGEST_PATH ? `…${text.slice(-LONGEST_PATH).replace(/^[^/]*(?=\/)/, '')}` : text;
}

/**
 * @param {string} text
 * @param {number} thread
 */
function linked(text, thread, range = '', after = '') {
    const action = actionFor(text, thread, range, after);
    const onclick = () => {
        action?.();
        byId('explorer').scrollIntoView({ block: 'start' });
    };
    return action ? make('button', { className: 'link', title: text, onclick }, shortened(text)) : text;
}

/** @param {Element} holder */
function taskOf(holder) {
    const [id] = /^task@\d+/.exec(holder.textContent ?? '') ?? [''];
    return report.events.some((event) => event.id === id) ? id : '';
}

export function linkNames() {
    for (const finding of document.querySelectorAll('#findings dd:not(.command)')) {
        const task = taskOf(finding);
        for (const node of [...finding.childNodes]) {
            const text = node.textContent ?? '';
            const pieces = text.split(node instanceof Element ? /( > )/ : LINKED_WORDS);
            node.replaceWith(...pieces.map((piece, i) => (node instanceof Element === Boolean(i % 2) ? piece
                : linked(piece, 0, task, pieces[i + 1] ?? node.nextSibling?.textContent ?? ''))));
        }
    }
    for (const list of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll('.lists > section'))) {
        const thread = Number(list.dataset.thread ?? 0);
        for (const cell of list.querySelectorAll('td:not([align])')) {
            const id = cell.parentElement?.firstElementChild?.textContent ?? '';
            cell.setAttribute('title', cell.textContent ?? '');
            cell.replaceChildren(linked(cell.textContent ?? '', thread, /^(task|input)@\d+$/.test(id) ? id : ''));
        }
    }
}
