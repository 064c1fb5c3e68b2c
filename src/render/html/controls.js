// The controls of the HTML report. All that they choose is in the address, and all is drawn from there.
import { byId, formatShare, formatTime, matcherFor } from './common.js';
import { Graph, formatChange } from './graph.js';
import { boxAt, make, ofThread, outermost, pathTo, report, storedPanel, panelOf } from './model.js';
import { allowSorting, functionTable, neighbourTables, sortTable } from './tables.js';
import { TRACKS, Timeline, describeEvent, formatMoment, joined } from './timeline.js';

/**
 * @typedef {import('./model.js').Box} Box
 * @typedef {import('./model.js').Frame} Frame
 * @typedef {import('./model.js').Panel} Panel
 * @typedef {'thread' | 'range' | 'zoom' | 'search' | 'function' | 'sort' | 'order' | 'side' | 'theme'} Setting
 */

const MOST_PACKAGES_IN_KEY = 6;
let settings = new URLSearchParams(location.hash.slice(1));

/** @param {Setting} name */
function setting(name) {
    return settings.get(name) ?? '';
}

/**
 * @param {Partial<Record<Setting, string>>} changes
 * @param {boolean} remembered Whether Back should undo it.
 */
function change(changes, remembered = true) {
    for (const [name, value] of Object.entries(changes)) {
        if (value) settings.set(name, value);
        else settings.delete(name);
    }
    try {
        history[remembered ? 'pushState' : 'replaceState'](null, '', `#${settings}`);
    } catch {
        // A sandboxed frame has no history, and the report works without one.
    }
    draw();
}

/** @param {string} range */
function chooseRange(range) {
    change({ range: range === setting('range') ? '' : range, zoom: '', function: '' });
}

/** @param {Frame} frame */
function chooseFunction(frame) {
    change({ function: String(frame.number) }, false);
}

// What is chosen

/** @param {string} word */
function quoted(word) {
    return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** @param {{start: number, dur: number | null}} stretch */
function asTimes({ start, dur }) {
    return [start, start + (dur ?? 0)].map((us) => `${Number((us / 1000).toFixed(6))}ms`).join('..');
}

/**
 * The stored panels, where they lie, what to call them, and their -r.
 * @param {number} thread
 * @param {string} range
 */
function resolve(thread, range) {
    const events = ofThread(report.events, thread);
    const [, first, last] = /^parts (\d+)-(\d+)$/.exec(range) ?? [];
    const parts = events.filter((event) => event.kind === 'part').slice(Number(first) - 1, Number(last));
    if (parts.length) {
        const all = joined(parts);
        const label = `${formatMoment(all.start)} to ${formatMoment(all.start + all.dur)}`;
        return { panels: parts.flatMap(({ id }) => storedPanel(thread, id) ?? []), stretches: [all], label, flag: asTimes(all) };
    }
    const stretches = range ? events.filter(({ id }) => id === range || id.replace(/@\d+$/, '') === range) : [];
    const panel = storedPanel(thread, range);
    const single = stretches.length === 1 ? stretches[0] : undefined;
    // Inputs are numbered over all threads, and -t would renumber them.
    const flag = single?.kind === 'input' ? asTimes(single) : range || report.range;
    return { panels: panel ? [panel] : [], stretches, label: single ? describeEvent(single) : range, flag };
}

// Controls

/**
 * @param {Setting} name
 * @param {string} label
 * @param {string[][]} choices Values and their texts.
 * @param {Partial<Record<Setting, string>>} resets
 */
function menu(name, label, choices, resets = {}) {
    const element = make('select', { id: name, ariaLabel: label, title: label },
        ...choices.map(([value, text]) => new Option(text, value)));
    element.onchange = () => change({ ...resets, [name]: element.value });
    return element;
}

const threadMenu = menu('thread', 'Thread',
    report.threads.map(({ name, busy }, i) => [i ? String(i) : '', busy === null ? name : `${name} · ${formatTime(busy)}`]),
    { range: '', zoom: '', function: '' });
const rangeMenu = menu('range', 'Range ([ and ] step through them)', [], { zoom: '', function: '' });
const orders = [['weight', 'Heaviest first'], ['name', 'By name']];
const [[usualOrder, usualOrderText], otherOrder] = report.compares ? orders.reverse() : orders;
const orderMenu = menu('order', 'Order of siblings', [['', usualOrderText], otherOrder]);
const sideMenu = menu('side', 'Widths', [['', 'Widths: both sides'], ['base', 'Widths: base'], ['new', 'Widths: new']]);
const themeMenu = menu('theme', 'Theme', [['', 'System theme'], ['light', 'Light'], ['dark', 'Dark']]);
const searchField = make('input', { id: 'search', type: 'search', placeholder: 'Search (/)', ariaLabel: 'Search' });
const matchedTotal = make('output', { id: 'matched' });
const zoomOut = make('button', { id: 'unzoom', className: 'control', onclick: () => change({ zoom: '' }) }, 'Zoom out');
const cutCommand = make('code', { id: 'cut' });
const copyButton = make('button', { id: 'copy', className: 'control', onclick: copyCommand }, 'Copy');
const neighbours = make('div', { id: 'neighbours', className: 'scroll' });
const timeline = new Timeline(chooseRange);
const graph = new Graph(byId('graph'), (box) => change({ zoom: pathTo(box), function: box.parent ? String(box.frame.number) : '' }));

async function copyCommand() {
    getSelection()?.selectAllChildren(cutCommand);
    try {
        await navigator.clipboard.writeText(cutCommand.textContent ?? '');
        copyButton.textContent = 'Copied';
    } catch {
        copyButton.textContent = 'Press Ctrl+C';
    }
}

/**
 * @param {number} thread
 * @param {string} range
 * @param {string} label
 */
function fillRangeMenu(thread, range, label) {
    const events = ofThread(report.events, thread);
    const kept = report.panels.filter((panel) => panel.thread === thread && panel.id).map(({ id }) => {
        const [event, another] = events.filter((other) => other.id === id);
        const text = event && !another ? describeEvent(event) : `${id} · all of them`;
        return { id, kind: event?.kind ?? 'timing', start: event?.start ?? Number.MIN_SAFE_INTEGER, text };
    }).sort((a, b) => a.start - b.start);
    rangeMenu.replaceChildren(new Option(report.range ? `All of ${report.range}` : 'Whole recording', ''));
    for (const [kind, title] of Object.entries(TRACKS)) {
        const options = kept.filter((panel) => panel.kind === kind).map(({ id, text }) => new Option(text, id));
        if (options.length) rangeMenu.append(make('optgroup', { label: title }, ...options));
    }
    if (![...rangeMenu.options].some(({ value }) => value === range)) rangeMenu.append(new Option(label, range));
    rangeMenu.hidden = rangeMenu.options.length === 1;
}

// Drawing

/**
 * @param {Panel} panel
 * @param {number} thread
 */
function describeOmissions(panel, thread) {
    /** @type {Record<string, string>} */
    const nouns = { task: 'shorter tasks', input: 'shorter inputs', timing: 'shorter timings', mark: 'later marks',
        gc: 'shorter collections', pair: 'later pairs of marks', thread: 'less busy threads' };
    const pruned = [
        { count: panel.pruned, noun: 'narrow frames (their time stays in their parents)' },
        { count: panel.functionsPruned, noun: 'rows of the table' },
        ...ofThread(report.omitted, thread).map(({ kind, count }) => ({ count, noun: nouns[kind] })),
    ].filter(({ count }) => count).map(({ count, noun }) => `${count.toLocaleString('en')} ${noun}`);
    return [
        panel.root.width ? '' : 'There is no busy time to draw.',
        panel.idle && !report.compares ? `${formatTime(panel.idle)} of idle time is not drawn.` : '',
        pruned.length ? `Pruned: ${pruned.join(', ')}.` : '',
    ].join(' ');
}

/**
 * The packages with the most self time, in their colours.
 * @param {Panel} panel
 */
function packageKey(panel) {
    /** @type {Map<string, {color: string, self: number}>} */
    const groups = new Map();
    for (const { frame, self } of panel.functions) {
        const sum = groups.get(frame.group) ?? { color: frame.color, self: 0 };
        if (frame.group && self) groups.set(frame.group, { ...sum, self: sum.self + self });
    }
    return [...groups].sort((a, b) => b[1].self - a[1].self).slice(0, MOST_PACKAGES_IN_KEY).map(([name, { color }]) => {
        const entry = make('span', {}, name === 'file://' ? '(local)' : name);
        entry.style.setProperty('--color', color);
        return entry;
    });
}

/** @type {{key: string, panel: Panel} | undefined} */
let shown;
let revealed = '';

/**
 * Draws what changes only with the thread and the range.
 * @param {number} thread
 * @param {string} range
 */
function showSelection(thread, range) {
    const { panels, stretches, label, flag } = resolve(thread, range);
    timeline.draw(thread);
    timeline.highlight(stretches);
    const key = `${thread} ${range}`;
    if (shown?.key === key) return shown.panel;
    const panel = panelOf(panels.length ? panels : [{ ...report.panels[0], tree: [[0, 0, 0, 0]], functions: [] }]);
    const words = `${report.threads[thread]?.words ?? ' FILE'}${flag ? ` -r ${quoted(flag)}` : ''}`;
    shown = { key, panel };
    fillRangeMenu(thread, range, label);
    cutCommand.textContent = `hotspan cut${words} -o ${report.cutTo}`;
    copyButton.textContent = 'Copy';
    byId('graph-note').replaceChildren(...packageKey(panel), panels.length ? describeOmissions(panel, thread)
        : `Pruned: only the longest have a graph in this file. For this one, run: hotspan${words} -o part.html`);
    if (!report.compares) {
        const table = functionTable(panel, chooseFunction);
        allowSorting(table, changeSort);
        byId('table').replaceChildren(table);
    }
    return panel;
}

/**
 * @param {number} index
 * @param {boolean} reversed
 */
function changeSort(index, reversed) {
    change({ sort: String(reversed ? -1 - index : index + 1) }, false);
}

/**
 * @param {Panel} panel
 * @param {((frame: Frame) => boolean) | null} matches
 * @param {Frame | undefined} chosen
 */
function showTable(panel, matches, chosen) {
    const table = /** @type {HTMLTableElement} */ (byId(report.compares ? 'changes' : 'table').querySelector('table'));
    const sort = Number(setting('sort')) || (report.compares ? 0 : 1);
    if (sort && table.dataset.sort !== String(sort)) sortTable(table, Math.abs(sort) - 1, sort < 0);
    table.dataset.sort = String(sort);
    if (report.compares) return;
    const rows = [...table.tBodies[0].rows].map((row) => ({ row, frame: report.frames[Number(row.dataset.frame)] }));
    for (const { row, frame } of rows) row.hidden = matches !== null && !matches(frame);
    const explained = chosen ?? rows.find(({ row, frame }) => !row.hidden && (frame.source || panel.slices))?.frame;
    for (const { row, frame } of rows) row.classList.toggle('chosen', frame === explained);
    neighbours.replaceChildren(...(explained ? neighbourTables(panel, explained, chooseFunction) : []));
}

/**
 * @param {Panel} panel
 * @param {(box: Box) => boolean} matches
 */
function describeMatches(panel, matches) {
    const found = outermost(panel.root, matches);
    const now = found.reduce((sum, box) => sum + box.total, 0);
    const base = found.reduce((sum, box) => sum + box.baseTotal, 0);
    return report.compares ? `Matched ${formatTime(base)} → ${formatTime(now)} (${formatChange(now - base)})`
        : `Matched ${panel.pruned ? 'at least ' : ''}${formatTime(now)}, ${formatShare(now, panel.root.total)}`;
}

function draw() {
    const thread = report.threads[Number(setting('thread'))] ? Number(setting('thread')) : 0;
    const panel = showSelection(thread, setting('range'));
    const zoomed = boxAt(panel.root, setting('zoom'));
    const chosen = setting('function') ? report.frames[Number(setting('function'))] : undefined;
    const search = setting('search');
    const matchesText = matcherFor(search);
    /** @param {Frame} frame */
    const matchesFrame = (frame) => matchesText(frame.name) || (frame.source !== '' && matchesText(frame.source));
    /** @param {Box} box */
    const matches = (box) => matchesFrame(box.frame);
    const side = setting('side');
    for (const element of [threadMenu, rangeMenu, orderMenu, sideMenu, themeMenu]) {
        element.value = settings.get(element.id) ?? '';
    }
    document.documentElement.dataset.theme = setting('theme');
    if (searchField.value !== search) searchField.value = search;
    matchedTotal.value = search ? describeMatches(panel, matches) : '';
    zoomOut.hidden = zoomed === panel.root;
    graph.draw({
        root: panel.root, zoomed, chosen, matches: search ? matches : null,
        byName: (setting('order') || usualOrder) === 'name',
        widthOf: (box) => (side === 'base' ? box.baseTotal : side === 'new' ? box.total : box.width),
    });
    if (search !== revealed) graph.revealMatch();
    revealed = search;
    showTable(panel, search ? matchesFrame : null, chosen);
}

// Start

/** Makes "task@3" and its like, in the findings and the lists, choose that range. */
function linkRanges() {
    for (const holder of document.querySelectorAll('#findings div:not(.command) dd, .lists td')) {
        const pieces = (holder.textContent ?? '').split(/\b((?:task|input)@\d+)/);
        holder.replaceChildren(...pieces.map((id, i) => {
            const onclick = () => {
                change({ thread: '', range: id, zoom: '', function: '' });
                byId('explorer').scrollIntoView({ block: 'nearest' });
            };
            return i % 2 && storedPanel(0, id) ? make('button', { className: 'link', onclick }, id) : id;
        }));
    }
}

/** A row of a diff searches the graph for its name. */
function linkChanges() {
    const table = /** @type {HTMLTableElement} */ (byId('changes').querySelector('table'));
    const index = [...table.rows[0].cells].findIndex((title) => title.className === 'name');
    for (const row of index < 0 ? [] : table.tBodies[0].rows) {
        const name = row.cells[index].textContent ?? '';
        const onclick = () => change({ search: `^${name.replace(/[\\^$.|?*+()[\]{}]/g, '\\$&')}$` });
        row.cells[index].replaceChildren(make('button', { className: 'link', onclick }, name));
    }
    allowSorting(table, changeSort);
}

/** @param {KeyboardEvent} event */
function handleKey(event) {
    if (event.ctrlKey || event.metaKey) return;
    if (event.key === 'Escape') {
        const innermost = ['search', 'zoom', 'range'].find((name) => settings.has(name));
        if (innermost) change({ [innermost]: '', function: '' });
        if (event.target === searchField) byId('graph').focus();
    } else if (event.target === searchField) {
        return;
    } else if (event.key === '/') {
        searchField.focus();
    } else if (event.key === '[' || event.key === ']') {
        const option = rangeMenu.options[rangeMenu.selectedIndex + (event.key === '[' ? -1 : 1)];
        if (option) chooseRange(option.value);
    } else {
        return;
    }
    event.preventDefault();
}

threadMenu.hidden = report.threads.length < 2;
sideMenu.hidden = !report.compares;
searchField.oninput = () => change({ search: searchField.value }, false);
byId('header').append(themeMenu);
byId('graph-note').classList.add('legend');
byId('explorer').prepend(
    make('div', { className: 'toolbar' }, threadMenu, rangeMenu, sideMenu, orderMenu, zoomOut, matchedTotal, searchField),
    timeline.element,
);
if (report.threads.length) {
    byId('explorer').append(make('div', { className: 'toolbar cut' },
        make('span', { className: 'dim' }, 'Cut this out for another viewer'), cutCommand, copyButton));
}
if (report.compares) {
    linkChanges();
} else {
    byId('ranking').append(neighbours);
    linkRanges();
}
for (const table of /** @type {NodeListOf<HTMLTableElement>} */ (document.querySelectorAll('.lists table'))) {
    allowSorting(table, (index, reversed) => sortTable(table, index, reversed));
}
document.body.append(make('footer', { className: 'dim' },
    'Keys: / searches · Esc goes back · [ and ] step through ranges · in the graph, arrows move and Enter zooms'));
addEventListener('keydown', handleKey);
addEventListener('resize', draw);
addEventListener('hashchange', () => {
    settings = new URLSearchParams(location.hash.slice(1));
    draw();
});
draw();
