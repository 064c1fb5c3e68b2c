// Where else a search matches. The graph and the table have only the chosen threads.
import { formatTime } from '../html/common.js';
import { make } from '../html/dom.js';
import { matchedTotal } from '../html/panels.js';
import { change, setting } from '../html/settings.js';
import { nameOfChart } from './chosen_bar.js';
import { Channel } from './requests.js';
import { panelOfAnswer, rangeOnThread } from './served_ranges.js';

/** Each costs its totals. The open ones come first, and then those that ran scripts. */
const MOST_THREADS_SEARCHED = 12;
const MOST_THREADS_NAMED = 3;

export class OtherMatches {
    /** @param {import('./live_timeline.js').LiveTimeline} timeline */
    constructor(timeline) {
        this.timeline = timeline;
        this.channel = new Channel('panel', { isOptional: true });
        this.element = make('span', { id: 'other-matches' });
        /** @type {Map<string, import('../html/panels.js').Panel | undefined>} By thread and range. Undefined if there is none to be had. */
        this.panels = new Map();
    }

    /**
     * @param {import('../html/ranges.js').Choice} choice
     * @param {import('../html/highlight.js').Highlight} highlight
     */
    draw(choice, highlight) {
        const { timeline } = this;
        const { matches, link } = highlight;
        const searched = (matches && !link ? timeline.threadLanes : [])
            .filter(({ chart, isOpen, busy }) => !timeline.addsUp(chart) && busy !== 0 && (isOpen || !chart.slices))
            .sort((a, b) => Number(b.isOpen) - Number(a.isOpen)).slice(0, MOST_THREADS_SEARCHED)
            .map(({ index, chart }) => ({ index, thread: chart.thread ?? 0, range: rangeOnThread(choice, chart.thread ?? 0) }))
            .map((own) => ({ ...own, key: `${own.thread} ${own.range}` }));
        this.panels = new Map([...this.panels].filter(([key]) => searched.some((own) => own.key === key)));
        const next = searched.find(({ key }) => !this.panels.has(key));
        if (next) {
            const take = (/** @type {import('../html/panels.js').Panel | undefined} */ panel) => {
                this.panels.set(next.key, panel);
                change({}, false);
            };
            this.channel.ask({ thread: next.thread, range: next.range }, (answer) => take(panelOfAnswer(answer)), () => take(undefined));
        } else {
            this.channel.drop();
        }
        const found = searched.map((own) => {
            const panel = this.panels.get(own.key);
            return { ...own, time: panel && matches ? matchedTotal(panel, matches) : 0 };
        }).filter(({ time }) => time).sort((a, b) => b.time - a.time);
        const rest = found.length - MOST_THREADS_NAMED;
        this.element.replaceChildren(...found.slice(0, MOST_THREADS_NAMED).map(({ index, thread, range, time }) => make('button', {
            className: 'link', title: 'Add up this thread',
            onclick: () => change({ thread: thread ? String(thread) : '', range, view: setting('view'), zoom: '', function: '' }),
        }, `${formatTime(time)} in ${nameOfChart(index)}`)), rest > 0 ? `and ${rest} more` : '');
    }
}
