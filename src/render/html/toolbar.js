// The menus and the search field.
import { formatTime } from './common.js';
import { make } from './dom.js';
import { TRACKS } from './event_lanes.js';
import { focusWhatShows } from './focus.js';
import { linkOfPick } from './highlight.js';
import { nameOfPick } from './links.js';
import { ofThread, report } from './report.js';
import { change, chooseRange, setting } from './settings.js';
import { describeEvent } from './wording.js';

/** @typedef {import('./settings.js').Setting} Setting */

/**
 * @param {Setting} name
 * @param {string} label
 * @param {string[][]} choices Values and their texts.
 * @param {(value: string) => void} onChoose
 */
function menu(name, label, choices, onChoose = (value) => change({ [name]: value }, false)) {
    const element = make('select', { id: name, ariaLabel: label, title: label }, ...choices.map(([value, text]) => new Option(text, value)));
    element.onchange = () => onChoose(element.value);
    return element;
}

const orders = [['weight', 'Heaviest first'], ['name', 'By name']];
const [[firstOrder, firstOrderText], otherOrder] = report.compares ? orders.reverse() : orders;
export const usualOrder = firstOrder;

export const menus = {
    thread: menu('thread', 'Thread or track',
        report.threads.map(({ name, busy }, i) => [i ? String(i) : '', busy === null ? name : `${name} · ${formatTime(busy)}`])),
    range: menu('range', 'Range ([ and ] step through them)', [], (range) => chooseRange(range)),
    order: menu('order', 'Order of siblings', [['', firstOrderText], otherOrder]),
    side: menu('side', 'Widths', [['', 'Widths: both sides'], ['base', 'Widths: base'], ['new', 'Widths: new']]),
    loader: menu('loader', "Node's module loader", [['', 'Module loader: folded'], ['shown', 'Module loader: shown']]),
    theme: menu('theme', 'Theme', [['', 'System theme'], ['light', 'Light'], ['dark', 'Dark']]),
};
menus.thread.hidden = report.threads.length < 2;
menus.side.hidden = !report.compares;
menus.loader.hidden = !report.frames.some(({ loader }) => loader);

export const searchField = make('input', { id: 'search', type: 'search', placeholder: 'Search (/)', ariaLabel: 'Search' });
searchField.oninput = () => change({ search: searchField.value, function: '', pick: '' }, false);

export const pickButton = make('button', { id: 'picked', className: 'control', title: 'Show all again (Esc)' });
pickButton.onclick = () => {
    change({ pick: '', function: '' });
    focusWhatShows();
};

/**
 * @param {import('./ranges.js').Choice} choice
 * @param {string[]} ids Of the ranges to offer. They come in time order.
 */
export function fillRangeMenu({ thread, range, label }, ids) {
    const events = ofThread(report.events, thread);
    const kept = ids.map((id) => {
        const [event, another] = events.filter((other) => other.id === id);
        const text = event && !another ? describeEvent(event) : `${id} · all of them`;
        return { id, kind: event?.kind ?? 'timing', start: event?.start ?? Number.MIN_SAFE_INTEGER, text };
    }).sort((a, b) => a.start - b.start);
    menus.range.replaceChildren(new Option(report.range ? `All of ${report.range}` : 'Whole recording', ''));
    for (const kind of ['task', 'input', 'timing', 'route']) {
        const options = kept.filter((panel) => panel.kind === kind).map(({ id, text }) => new Option(text, id));
        if (options.length) menus.range.append(make('optgroup', { label: TRACKS[kind].title }, ...options));
    }
    if (![...menus.range.options].some(({ value }) => value === range)) menus.range.append(new Option(label, range));
    menus.range.hidden = menus.range.options.length === 1;
}

export function showSettings() {
    for (const element of Object.values(menus)) {
        element.value = setting(/** @type {Setting} */ (element.id));
        if (element.selectedIndex < 0) element.selectedIndex = 0;
    }
    pickButton.hidden = !linkOfPick(setting('pick'));
    pickButton.textContent = `× ${nameOfPick(setting('pick'))}`;
    document.documentElement.dataset.theme = setting('theme');
    if (searchField.value !== setting('search')) searchField.value = setting('search');
}
