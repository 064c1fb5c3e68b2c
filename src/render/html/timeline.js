// The timeline: the overview, the tracks and the flame charts, and the stretch that is on view in them.
import { ChartLane } from './chart_lane.js';
import { formatTime } from './common.js';
import { counterLanes } from './counter_lanes.js';
import { commandLine, make, showTip } from './dom.js';
import { eventLanes } from './event_lanes.js';
import { listenOnLanes, listenOnOverview } from './gestures.js';
import { highlightOf } from './highlight.js';
import { LaneCursor } from './lane_cursor.js';
import { LaneStack } from './lane_stack.js';
import { Overview } from './overview.js';
import { clippedToReport } from './ranges.js';
import { chartsOfEntry, hasSteps, report } from './report.js';
import { Scale } from './scale.js';
import { changeQuietly, chooseRange, setting } from './settings.js';
import { Surface } from './surface.js';
import { asTimes, formatStretch, parseTimes, rangeFlag, rounded } from './wording.js';

/** @typedef {import('./report.js').Stretch} Stretch */

const SHORTEST_VIEW = 1;
const MARGIN_AROUND_CHOICE = 0.04;
const HINT = 'The wheel zooms and a drag pans. Click an event, or drag over the overview, to choose that stretch.';

/**
 * A browser's trace shows the chosen threads, under the page's own tracks. Any other has the busiest side by side.
 * @param {number} thread
 */
function chartsOfThread(thread) {
    const own = thread ? chartsOfEntry(thread) : report.charts.filter((chart) => chart.chosen || chart.track || !report.browser);
    return own.filter(({ numbers }) => numbers.length).sort((a, b) => (report.browser ? Number(b.track) - Number(a.track) : 0));
}

export class Timeline {
    constructor() {
        this.overview = new Overview();
        this.axis = new Surface(make('div', { id: 'axis', className: 'lanes' }));
        this.tracks = new LaneStack('tracks');
        this.charts = new LaneStack('chart');
        /** @type {ChartLane[]} */
        this.chartLanes = [];
        this.status = make('span', { id: 'detail-note' });
        this.command = commandLine('detail');
        this.onView = make('output', { id: 'on-view' });
        /** @type {(id: string, text: string, title: string, onclick: () => void) => HTMLElement} */
        const button = (id, text, title, onclick) => make('button', { id, className: 'control', title, onclick }, text);
        this.addUp = button('add-up', 'Add up', 'Choose the stretch that is on view', () => chooseRange(asTimes(rounded(this.view))));
        this.addUp.hidden = !this.canChoose();
        this.element = make('div', { id: 'timeline', hidden: !(report.whole.end > report.whole.start && (report.charts.length || report.events.length || report.counters.length)) },
            make('div', { id: 'lanes', tabIndex: 0, role: 'group', ariaLabel: 'Timeline. W and S zoom, and the arrow keys pan.' },
                this.overview.element, this.axis.holder, this.tracks.element, this.charts.element),
            make('div', { className: 'toolbar under' }, this.status, this.command.element, this.onView, this.addUp,
                button('zoom-in', '+', 'Zoom in (W)', () => this.zoom(1 / 2)), button('zoom-out', '−', 'Zoom out (S)', () => this.zoom(2)),
                button('zoom-all', 'All', 'Show all (0)', () => this.showAll())));
        this.axis.setHeight(17);
        this.view = report.whole;
        /** @type {import('./ranges.js').Choice | undefined} */
        this.choice = undefined;
        /** @type {Stretch | undefined} */
        this.dragged = undefined;
        this.highlight = highlightOf({ search: '', wantsFolding: true });
        this.cursors = [new LaneCursor(this, this.tracks, 'Tracks'), new LaneCursor(this, this.charts, 'Flame chart')];
        listenOnOverview(this);
        for (const stack of [this.tracks, this.charts]) listenOnLanes(this, stack);
    }

    /** Several files have no common clock to choose a range on. */
    canChoose() {
        return report.threads.length > 0;
    }

    /** @param {import('./scale.js').Hit} hit What was clicked, or entered. */
    activate({ range, onClick }) {
        if (range) chooseRange(range);
        onClick?.();
    }

    scale() {
        return new Scale(this.view, this.overview.element.clientWidth);
    }

    showsAll() {
        return this.view.end - this.view.start >= report.whole.end - report.whole.start;
    }

    /**
     * The nearest stretch that can be on view.
     * @param {Stretch} stretch
     */
    fitted({ start, end }, margin = 0) {
        const { whole } = report;
        const length = Math.max(SHORTEST_VIEW, (end - start) * (1 + 2 * margin));
        if (length >= whole.end - whole.start) return whole;
        const from = Math.max(whole.start, Math.min(whole.end - length, (start + end - length) / 2));
        return { start: from, end: from + length };
    }

    /** @param {Stretch} stretch */
    show(stretch) {
        this.view = this.fitted(stretch);
        changeQuietly({ view: this.showsAll() && !setting('range') ? '' : asTimes(this.view) });
        showTip();
        this.redraw();
    }

    /** @param {Stretch} stretch */
    showAround(stretch) {
        this.show(this.fitted(stretch, MARGIN_AROUND_CHOICE));
    }

    showAll() {
        this.show(report.whole);
    }

    /** @param {number} factor */
    zoom(factor, around = (this.view.start + this.view.end) / 2) {
        const { start, end } = this.view;
        const fixed = Math.max(start, Math.min(end, around));
        const allowed = Math.max(factor, SHORTEST_VIEW / (end - start));
        this.show({ start: fixed + (start - fixed) * allowed, end: fixed + (end - fixed) * allowed });
    }

    /** @param {number} share Of what is on view. */
    pan(share) {
        const { start, end } = this.view;
        this.show({ start: start + (end - start) * share, end: end + (end - start) * share });
    }

    /** @param {Stretch | undefined} stretch What a drag has covered so far. */
    preview(stretch) {
        this.dragged = stretch;
        this.redraw();
    }

    /** @param {import('./ranges.js').Choice} choice It is about to replace this.choice. */
    arrangeFor({ thread }) {
        if (thread !== this.choice?.thread) {
            const charts = chartsOfThread(thread);
            this.overview.setThread(thread);
            this.tracks.lanes = [...counterLanes(thread), ...eventLanes(thread, () => this.choice?.event)];
            this.charts.lanes = this.chartLanes = charts.map((chart) => new ChartLane(chart,
                charts.length === 1 || (report.browser && !chart.track && charts.filter(({ track }) => !track).length === 1), () => this.redraw()));
        }
        this.charts.element.scrollTop = 0;
    }

    /**
     * @param {import('./ranges.js').Choice} choice
     * @param {import('./highlight.js').Highlight} highlight
     */
    draw(choice, highlight) {
        if (this.element.hidden) return;
        const { stretches } = choice;
        if (choice !== this.choice) this.arrangeFor(choice);
        this.choice = choice;
        this.highlight = highlight;
        const all = { start: Math.min(...stretches.map(({ start }) => start)), end: Math.max(...stretches.map(({ end }) => end)) };
        const asked = parseTimes(setting('view'));
        this.view = asked ? this.fitted(asked) : stretches.length ? this.fitted(all, MARGIN_AROUND_CHOICE) : report.whole;
        this.redraw();
    }

    redraw() {
        if (!this.choice) return;
        const chosen = this.dragged ? [this.dragged] : this.choice.stretches;
        for (const stack of [this.tracks, this.charts]) stack.measure(this.highlight);
        const scale = this.scale();
        this.overview.draw(this.view, chosen);
        this.axis.begin();
        scale.drawTicks(this.axis, 10);
        for (const stack of [this.tracks, this.charts]) stack.draw(scale, chosen, this.highlight);
        for (const cursor of this.cursors) cursor.draw(scale);
        this.onView.value = `${formatStretch(this.view)} · ${formatTime(this.view.end - this.view.start)}`;
        this.describeDetail(scale);
    }

    /**
     * Where the charts have less than the screen could show, says so, and how to get the rest.
     * @param {Scale} scale
     */
    describeDetail(scale) {
        const [worst] = this.chartLanes.map((lane) => ({ lane, width: lane.hiddenWidth(scale) })).sort((a, b) => b.width - a.width);
        const runsOut = worst?.width > 0;
        this.command.element.hidden = !runsOut;
        this.status.className = runsOut ? 'caution' : 'dim';
        this.status.textContent = runsOut ? 'The detail runs out where it is hatched. For more, run'
            : report.files < 2 ? HINT
                : hasSteps ? `The build's steps, and under them its longest traces. The totals below are of all ${report.files - 1} traces.`
                    : `The longest files, each from its own start. The totals below are of all ${report.files}.`;
        if (!runsOut) return;
        const { words, shift } = worst.lane.chart;
        const onItsClock = rounded({ start: shift ? Math.max(0, this.view.start - shift) : this.view.start, end: this.view.end - shift });
        this.command.set(`hotspan${words}${rangeFlag(asTimes(clippedToReport(onItsClock)))} -o detail.html`);
    }
}
