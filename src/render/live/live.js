// Makes the server of `hotspan view` the page's source of data.
import { byId } from '../html/common.js';
import { dataSource } from '../html/data_source.js';
import { make } from '../html/dom.js';
import { report } from '../html/report.js';
import { changeQuietly, setting } from '../html/settings.js';
import { menus, searchField } from '../html/toolbar.js';
import { chosenBar } from './chosen_bar.js';
import { Details } from './details.js';
import { LiveTimeline } from './live_timeline.js';
import { OtherMatches } from './other_matches.js';
import { addressOf, problemNote } from './requests.js';
import { areTotalsIn, longestRanges, resolveServedRange } from './served_ranges.js';

const liveTimeline = new LiveTimeline();
const details = new Details(liveTimeline);
const otherMatches = new OtherMatches(liveTimeline);
const download = make('a', { id: 'download', className: 'control', download: '', title: 'Save this thread and range as a trace of its own' }, 'Download cut');

// Frames are numbered as they arrive, so the numbers in an address from before a reload mean nothing now.
if (setting('function') || setting('pick').startsWith('f')) changeQuietly({ function: '', pick: setting('pick').replace(/^f.*/, '') });

/**
 * Beside one bar, the callers could be taken for that bar's own.
 * @param {import('../html/ranges.js').Choice} choice
 */
function labelNeighbours({ stretches, range, label }) {
    const bar = chosenBar();
    if (!bar || !setting('function')) return;
    const isOutside = range && !stretches.some(({ start, end }) => start < bar.end && end > bar.start);
    document.querySelector('#neighbours h2')?.after(make('p', { id: 'neighbours-range', className: isOutside ? 'caution' : 'dim' },
        `All of its calls in ${range ? label : 'the whole recording'}${isOutside ? '. The chosen bar is not among them.' : ''}`));
}

dataSource.makeTimeline = () => liveTimeline;
dataSource.resolveRange = resolveServedRange;
dataSource.rangesToOffer = longestRanges;
dataSource.drawMore = (choice, highlight) => {
    const matched = /** @type {HTMLOutputElement} */ (byId('matched'));
    if (!download.isConnected) {
        menus.range.after(download);
        matched.after(otherMatches.element);
        matched.parentElement?.append(problemNote);
        document.body.append(details.element);
    }
    download.href = addressOf('cut', { thread: choice.thread, range: choice.flag });
    menus.loader.hidden = !report.frames.some(({ loader }) => loader);
    document.body.classList.toggle('adding-up', !areTotalsIn());
    if (setting('search') && report.threads.length > 1) matched.value += choice.thread || report.charts.filter(({ chosen }) => chosen).length === 1 ? ' in this thread' : ' in these threads';
    otherMatches.draw(choice, highlight);
    labelNeighbours(choice);
    details.draw(choice, highlight.chosen);
};

// This comes before the page's own listener, so Esc closes the drawer first.
addEventListener('keydown', (event) => {
    if (event.key !== 'Escape' || !setting('bar') || event.target === searchField) return;
    event.preventDefault();
    details.close();
});
