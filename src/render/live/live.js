// Makes the server of `hotspan view` the page's source of data.
import { byId } from '../html/common.js';
import { dataSource } from '../html/data_source.js';
import { make } from '../html/dom.js';
import { report } from '../html/report.js';
import { changeQuietly, setting } from '../html/settings.js';
import { menus, searchField } from '../html/toolbar.js';
import { Details } from './details.js';
import { LiveTimeline } from './live_timeline.js';
import { addressOf, problemNote } from './requests.js';
import { areTotalsIn, longestRanges, resolveServedRange } from './served_ranges.js';

const liveTimeline = new LiveTimeline();
const details = new Details(liveTimeline);
const download = make('a', { id: 'download', className: 'control', download: '', title: 'Save this thread and range as a trace of its own' }, 'Download cut');

// Frames are numbered as they arrive, so the numbers in an address from before a reload mean nothing now.
if (setting('function') || setting('pick').startsWith('f')) changeQuietly({ function: '', pick: setting('pick').replace(/^f.*/, '') });

dataSource.makeTimeline = () => liveTimeline;
dataSource.resolveRange = resolveServedRange;
dataSource.rangesToOffer = longestRanges;
dataSource.drawMore = (choice, { chosen }) => {
    if (!download.isConnected) {
        menus.range.after(download);
        byId('notice').before(problemNote);
        document.body.append(details.element);
    }
    download.href = addressOf('cut', { thread: choice.thread, range: choice.flag });
    menus.loader.hidden = !report.frames.some(({ loader }) => loader);
    document.body.classList.toggle('adding-up', !areTotalsIn());
    details.draw(choice, chosen);
};

// This comes before the page's own listener, so Esc closes the drawer first.
addEventListener('keydown', (event) => {
    if (event.key !== 'Escape' || !setting('bar') || event.target === searchField) return;
    event.preventDefault();
    details.close();
});
