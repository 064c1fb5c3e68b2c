// Puts the page together, and draws it from the settings.
import { Changes } from './changes.js';
import { byId } from './common.js';
import { dataSource } from './data_source.js';
import { commandLine, make } from './dom.js';
import { focusWhatShows, keepFocusOnScreen } from './focus.js';
import { handleTimelineKey } from './gestures.js';
import { Graph } from './graph.js';
import { highlightOf } from './highlight.js';
import { linkNames } from './links.js';
import { enlivenLists } from './lists.js';
import { describeGraph, describeMatches, describeTable, describeTimelineOmissions } from './notes.js';
import { Ranking } from './ranking.js';
import { entryOfTracks, hasOnlySpans, ofThread, report } from './report.js';
import { change, chooseRange, followSettings, setting } from './settings.js';
import { fillRangeMenu, menus, pickButton, searchField, showSettings, usualOrder } from './toolbar.js';
import { asTimes, rangeFlag } from './wording.js';

linkNames();
enlivenLists();
const timeline = dataSource.makeTimeline();
const graph = new Graph(byId('graph'), (box) =>
    change({ zoom: box.parent ? String(box.index) : '', function: box.parent && !report.compares ? String(box.frame.number) : '' }));
const ranking = report.compares ? undefined : new Ranking();
const changes = Changes.ofPage();
const matchedNote = make('output', { id: 'matched' });
const notice = make('p', { id: 'notice', className: 'caution', role: 'status' });
const leftOut = make('p', { id: 'timeline-note', className: 'dim' });
const graphTitle = make('h2', { id: 'graph-title' });
const exactCommand = commandLine('exact');
const lowLabel = make('span', { className: 'caution' });
const lowNote = make('div', { id: 'low-note', className: 'toolbar under' }, lowLabel, exactCommand.element);
const cutCommand = commandLine('cut');
const cutLabel = make('span', { className: 'dim' });
const unzoom = make('button', { id: 'unzoom', className: 'control' }, 'Zoom out');
unzoom.onclick = () => {
    byId('graph').focus();
    change({ zoom: '' });
};

// The view and the range stay. Each thread numbers its own tasks, so a single stretch goes by its times.
menus.thread.onchange = () => change({ thread: menus.thread.value,
    range: shownChoice?.stretches.length === 1 ? asTimes(shownChoice.stretches[0]) : setting('range'),
    view: timeline.showsAll() && !setting('range') ? '' : asTimes(timeline.view), zoom: '', function: '', pick: '' });

/** @type {import('./ranges.js').Choice | undefined} */
let shownChoice;
let revealed = '';

/** Draws what changes only with the thread and the range. */
function showChoice() {
    const thread = report.threads[Number(setting('thread'))] ? Number(setting('thread')) : 0;
    if (shownChoice?.thread === thread && shownChoice.asked === setting('range') && !shownChoice.isOutdated) return shownChoice;
    const choice = (shownChoice = dataSource.resolveRange(thread, setting('range')));
    const { panel, unknown } = choice;
    const file = report.threads[thread]?.file;
    const words = `${report.threads[thread]?.words ?? ' FILE'}${rangeFlag(choice.flag)}`;
    for (const element of [graphBar, byId('graph'), byId('graph-note'), matchedNote, ...(ranking ? [byId('ranking')] : [])]) {
        element.hidden = hasOnlySpans() && !thread;
    }
    fillRangeMenu(choice, dataSource.rangesToOffer(thread));
    notice.textContent = [unknown ? `This page has no range “${unknown}”, so it shows everything.` : '',
        ofThread(report.events, thread).some(({ kind, id }) => kind === 'route' && id === choice.range)
            ? 'This is all that ran while these requests were open, which may be the work of others.' : '',
        thread ? `All below is about ${report.threads[thread].name}. The findings above are not.` : ''].join(' ').trim();
    leftOut.textContent = describeTimelineOmissions(thread);
    graphTitle.replaceChildren(report.compares ? 'Change by call path' : 'Added up',
        make('span', { className: 'dim' }, report.threads.length ? ` ${choice.label}` : ''));
    lowNote.hidden = !(panel.isTableLow || (panel.isTreeLow && !panel.stored));
    lowLabel.textContent = `Each ≥ means at least, since this file has only part of the range.${choice.isFlagWider ? '' : ' For exact times, run'}`;
    exactCommand.element.hidden = choice.isFlagWider;
    exactCommand.set(`hotspan${words} -o detail.html`);
    cutLabel.textContent = choice.isFlagWider ? `No one -r names this. Cut out all of ${report.range}` : 'Cut this out for another viewer';
    cutCommand.set(`hotspan cut${file ? `${file}${rangeFlag(choice.flag)}` : words} -o ${report.cutTo}`);
    byId('graph-note').replaceChildren(...describeGraph(panel));
    if (ranking) ranking.note.textContent = describeTable(choice);
    for (const list of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll('[data-thread]'))) {
        list.hidden = Number(list.dataset.thread) !== thread;
    }
    return choice;
}

/**
 * A named track is drawn beside the threads, but only the tracks' own totals have its frames.
 * @param {import('./report.js').Frame | undefined} frame
 * @param {import('./ranges.js').Choice} choice
 */
function panelWith(frame, { thread, panel, stretches }) {
    if (!frame || thread || report.live || entryOfTracks < 0 || stretches.length > 1 || panel.boxes.some((box) => box.frame === frame)) return panel;
    return dataSource.resolveRange(entryOfTracks, stretches.length ? asTimes(stretches[0]) : '').panel;
}

function drawPage() {
    const choice = showChoice();
    const { panel } = choice;
    const zoomed = panel.boxes[Number(setting('zoom'))] ?? panel.boxes[0];
    const chosen = setting('function') ? report.frames[Number(setting('function'))] : undefined;
    const highlight = highlightOf({ search: setting('search'), pick: setting('pick'), chosen, wantsFolding: setting('loader') !== 'shown' });
    showSettings();
    timeline.draw(choice, highlight);
    graph.draw({ ...highlight, panel, zoomed, byName: (setting('order') || usualOrder) === 'name', side: report.compares ? setting('side') : '' },
        highlight.key !== revealed);
    revealed = highlight.key;
    matchedNote.value = describeMatches(panel, highlight);
    unzoom.hidden = !zoomed.parent;
    ranking?.draw(panel, highlight, panelWith(chosen, choice));
    changes?.draw();
    dataSource.drawMore(choice, highlight);
}

/** @param {KeyboardEvent} event */
function handleKey(event) {
    if (event.ctrlKey || event.metaKey || event.defaultPrevented) return;
    if (event.key === 'Escape') {
        const innermost = /** @type {const} */ (['pick', 'search', 'zoom', 'function', 'range', 'view']).find(setting);
        if (innermost === 'range') chooseRange('');
        else if (innermost) change({ [innermost]: '', function: '' });
        if (event.target === searchField) focusWhatShows();
        keepFocusOnScreen();
        if (document.activeElement === byId('graph')) graph.showCursor();
    } else if (event.target === searchField) {
        return;
    } else if (event.key === '/') {
        searchField.focus();
    } else if (event.key === '[' || event.key === ']') {
        const option = menus.range.options[menus.range.selectedIndex + (event.key === '[' ? -1 : 1)];
        if (option) chooseRange(option.value);
    } else if (event.altKey || event.target instanceof HTMLSelectElement || !handleTimelineKey(timeline, event)) {
        return;
    }
    event.preventDefault();
}

byId('header').append(menus.theme);
byId('graph-note').classList.add('legend');
const graphBar = make('div', { className: 'toolbar' }, graphTitle, unzoom, menus.loader, menus.side, menus.order);
const mainBar = make('div', { className: 'toolbar main' }, menus.thread, menus.range, matchedNote, pickButton, searchField);
byId('explorer').prepend(mainBar, notice, timeline.element, leftOut, graphBar, lowNote);
if (timeline.element.hidden) mainBar.prepend(...graphBar.children);
// A diff without a graph still has a table to search.
if (byId('explorer').hidden) byId('changes').prepend(searchField);
if (report.threads.length) {
    byId('explorer').append(make('div', { className: 'toolbar under' }, cutLabel, cutCommand.element));
}
document.body.append(make('footer', { className: 'dim' },
    `Keys: / searches · Esc goes back · ${timeline.element.hidden ? '' : 'W S A D zoom and pan · [ and ] step through ranges · '}in a picture or a table, arrows move and Enter chooses`));
addEventListener('keydown', handleKey);
followSettings(drawPage);
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', drawPage);
const resizes = new ResizeObserver(() => requestAnimationFrame(drawPage));
for (const element of [byId('graph'), timeline.charts.element]) resizes.observe(element);
