// The timeline with every thread and track, in one stack that scrolls under the critical path.
import { counterLanes } from '../html/counter_lanes.js';
import { showTip } from '../html/dom.js';
import { eventLanes } from '../html/event_lanes.js';
import { bringOnScreen } from '../html/focus.js';
import { nameOmissions } from '../html/notes.js';
import { report } from '../html/report.js';
import { GUTTER } from '../html/scale.js';
import { change, changeQuietly, setting } from '../html/settings.js';
import { ROW_HEIGHT } from '../html/surface.js';
import { Timeline } from '../html/timeline.js';
import { chosenBar, namedById } from './chosen_bar.js';
import { GroupLane } from './group_lane.js';
import { PathLane } from './path_lane.js';
import { ServedBars } from './served_bars.js';
import { ServedEvents } from './served_events.js';
import { refreshChoice } from './served_ranges.js';
import { ThreadLane } from './thread_lane.js';

/** @typedef {import('../html/scale.js').Lane} Lane */

const MOST_OPEN_AT_FIRST = 8;

/** A few tracks come before their process's threads, where a deep chart cannot push them out of sight. */
const MOST_TRACKS_ON_TOP = 8;

/** A pointer that has been over the lanes for so long is about to click. */
const AIMING_MS = 200;

/** Lanes this near to the screen get their bars too. */
const SPARE_HEIGHT = 100;

/** A closed lane makes do with a coarser chart, since a screen holds many. */
const PIXELS_OF_A_MINIATURE_GRAIN = 2;

const LIVE_HINT = 'The wheel zooms, or scrolls over the names. A drag pans, and with Shift chooses a range. Click a name to open its thread.';

export class LiveTimeline extends Timeline {
    constructor() {
        super();
        this.element.hidden = !(report.whole.end > report.whole.start);
        this.command.element.hidden = true;
        this.status.className = 'dim';
        this.path = new PathLane(this);
        this.events = new ServedEvents((isOfWhole) => (isOfWhole ? this.takeEvents() : this.rearrange()));
        /** When the pointer came over the lanes, or NaN. */
        this.hoveredSince = NaN;
        this.openBars = new ServedBars(1, () => this.redraw());
        this.closedBars = new ServedBars(PIXELS_OF_A_MINIATURE_GRAIN, () => this.redraw());
        this.threadLanes = report.charts.map((_, index) => new ThreadLane(index, this));
        this.eventGroup = new GroupLane('Events', '', [], () => this.rearrange());
        this.groups = [this.eventGroup, ...this.groupByProcess()];
        /** @type {Map<string, number>} The most that each track has needed. It keeps that, or a zoom would shake all below it. */
        this.trackHeights = new Map();
        /** @type {Lane | undefined} */
        this.hovered = undefined;
        /** @type {Set<Lane>} */
        this.held = new Set();
        /** @type {{chart: number, start: number} | undefined} Where the chosen bar was scheduled. */
        this.origin = undefined;
        this.listenOnStack();
    }

    /** The chosen threads come first, and those without bars last. Otherwise they keep the server's order, the busiest first. */
    groupByProcess() {
        /** @type {Map<string, ThreadLane[]>} */
        const members = new Map();
        for (const lane of this.threadLanes.toSorted((a, b) => Number(a.busy === 0) - Number(b.busy === 0) || Number(b.chart.chosen) - Number(a.chart.chosen))) {
            const pid = String(report.lanes[lane.index].pid);
            if (!members.has(pid)) members.set(pid, []);
            members.get(pid)?.push(lane);
        }
        return [...members].map(([pid, lanes]) => {
            const isTrack = (/** @type {ThreadLane} */ { index }) => report.lanes[index].track;
            const tracks = lanes.filter(isTrack).length;
            if (tracks <= MOST_TRACKS_ON_TOP) lanes.sort((a, b) => Number(isTrack(b) && b.busy !== 0) - Number(isTrack(a) && a.busy !== 0));
            const counts = /** @type {const} */ ([[lanes.length - tracks, 'thread'], [tracks, 'track']])
                .filter(([count]) => count).map(([count, noun]) => `${count} ${noun}${count > 1 ? 's' : ''}`);
            const { process } = report.lanes[lanes[0].index];
            const group = new GroupLane(process || namedById('Process', pid), [process && pid, ...counts].filter(Boolean).join(' · '), lanes, () => this.rearrange());
            group.hasHeading = Boolean(process) || members.size > 1;
            return group;
        });
    }

    listenOnStack() {
        const { element, surface } = this.charts;
        element.addEventListener('wheel', (event) => surface.placeOf(event).x < GUTTER && event.stopPropagation(), { capture: true, passive: true });
        element.addEventListener('pointermove', (event) => {
            const { y } = surface.placeOf(event);
            if (Number.isNaN(this.hoveredSince)) this.hoveredSince = performance.now();
            if (!event.buttons) this.hovered = this.charts.lanes[this.charts.tops.findLastIndex((top) => top <= y)];
        });
        element.addEventListener('scroll', () => this.cursors.some(({ item }) => item) || showTip());
        element.addEventListener('pointerleave', () => Object.assign(this, { hovered: undefined, hoveredSince: NaN }));
    }

    /** Events that come late stay folded, rather than push away what the pointer is aiming at. */
    takeEvents() {
        if (!this.eventGroup.members.length && performance.now() - this.hoveredSince > AIMING_MS) this.eventGroup.isFolded = true;
        refreshChoice();
    }

    /**
     * Whether the graph and the table have its time.
     * @param {import('../html/report.js').Chart} chart
     */
    addsUp(chart) {
        return this.choice?.thread ? chart.thread === this.choice.thread : chart.chosen;
    }

    /** @param {import('../html/scale.js').Hit} hit */
    activate(hit) {
        showTip();
        // It may be a click that closes a track.
        if (!hit.range && !hit.stretch) this.trackHeights.clear();
        super.activate(hit);
    }

    /**
     * The drawer may have opened over it.
     * @param {import('./chosen_bar.js').PlacedBar} bar
     */
    keepOnScreen({ chart, depth, start }) {
        const lane = this.threadLanes[chart];
        const middle = this.charts.tops[this.charts.lanes.indexOf(lane)] + lane.heightAt(depth, start);
        if (!Number.isNaN(middle)) bringOnScreen(this.charts.element, middle - ROW_HEIGHT / 2, middle + ROW_HEIGHT / 2);
    }

    /** @param {Lane} lane */
    holdsHeightOf(lane) {
        return this.held.has(lane);
    }

    /**
     * @param {ThreadLane[]} lanes
     * @param {boolean} isOpen
     */
    setOpen(lanes, isOpen) {
        for (const lane of lanes) lane.isOpen = isOpen;
        changeQuietly({ open: this.threadLanes.filter((lane) => lane.isOpen).map(({ index }) => index).join('_') || 'none' });
        // A search takes in the open threads.
        if (setting('search')) queueMicrotask(() => change({}, false));
        this.rearrange();
    }

    /**
     * Opens a thread, and scrolls to it.
     * @param {number} chart
     */
    reveal(chart) {
        const lane = this.threadLanes[chart];
        const { element } = this.charts;
        for (const group of this.groups) group.isFolded &&= !group.members.includes(lane);
        this.setOpen([lane], true);
        const top = this.charts.tops[this.charts.lanes.indexOf(lane)];
        if (top < element.scrollTop || top > element.scrollTop + 0.75 * element.clientHeight) element.scrollTop = top;
    }

    /**
     * @param {import('../html/ranges.js').Choice} choice
     * @param {import('../html/highlight.js').Highlight} highlight
     */
    draw(choice, highlight) {
        const before = this.choice?.thread;
        const own = this.threadLanes.filter(({ chart }) => (choice.thread ? chart.thread === choice.thread : chart.chosen));
        const atFirst = this.threadLanes.filter(({ chart, busy }) => chart.chosen && busy !== 0).filter(({ chart }, i) => chart.steps || i < MOST_OPEN_AT_FIRST);
        const open = new Set(setting('open') ? setting('open').split('_').map(Number) : atFirst.map(({ index }) => index));
        for (const lane of this.threadLanes) lane.isOpen = open.has(lane.index);
        super.draw(choice, highlight);
        const isFromLink = before === undefined && (!choice.thread || setting('open'));
        if (choice.thread !== before && !isFromLink && own.length && !this.element.hidden) this.reveal(own[0].index);
    }

    /** @param {import('../html/ranges.js').Choice} choice */
    arrangeFor(choice) {
        this.events.setThread(choice.thread);
        this.overview.setThread(choice.thread);
        this.path.follow(choice);
        this.arrangeLanes();
        if (choice.thread !== this.choice?.thread) this.trackHeights.clear();
    }

    arrangeLanes() {
        const { thread } = this.events;
        const { eventGroup, trackHeights } = this;
        const tracks = eventLanes(thread, () => this.choice?.event).map((lane) => ({
            ...lane,
            height: () => {
                const height = Math.max(lane.height(this.highlight), trackHeights.get(lane.title) ?? 0);
                trackHeights.set(lane.title, height);
                return height;
            },
        }));
        // The room of the last thread's events is kept for the next one's.
        const room = eventGroup.members.reduce((sum, lane) => sum + lane.height(this.highlight), 0);
        eventGroup.members = this.events.whole ? [...counterLanes(thread), ...tracks]
            : room ? [{ title: '', height: () => room, draw() {}, hit: () => undefined }] : [];
        this.tracks.lanes = this.path.rowCount ? [this.path] : [];
    }

    rearrange() {
        this.arrangeLanes();
        this.redraw();
    }

    /** Lanes grow and shrink with the depth of what is on view. The one under the pointer, or else the first on screen, stays where it is. */
    measureInPlace() {
        const { charts } = this;
        const { element, lanes, tops } = charts;
        const first = Math.max(0, tops.findLastIndex((top) => top <= element.scrollTop));
        const index = this.hovered && lanes.includes(this.hovered) ? lanes.indexOf(this.hovered) : first;
        const { scrollTop } = element;
        this.held = new Set(lanes.slice(first, index));
        charts.lanes = this.groups.flatMap((group) => group.lanes());
        charts.measure(this.highlight);
        const now = charts.lanes.indexOf(lanes[index]);
        if (now < 0) return;
        const inside = Math.min(scrollTop - tops[index], Math.max(0, charts.tops[now + 1] - charts.tops[now] - element.clientHeight / 2));
        const wasInside = scrollTop - tops[index] > inside && charts.tops[now + 1] - charts.tops[now] < tops[index + 1] - tops[index];
        const wanted = charts.tops[now] + (wasInside ? inside : scrollTop - tops[index]);
        if (wanted !== scrollTop && (scrollTop || index)) element.scrollTop = wanted;
    }

    /** @param {number} thread */
    describeEvents(thread) {
        const { whole, omitted, channels } = this.events;
        const state = !whole ? (channels.whole.hasProblem() ? 'Not loaded' : 'Loading…') : !this.eventGroup.members.length ? 'None'
            : this.eventGroup.isFolded ? 'Click to show them' : omitted.length ? `Zoom in for ${nameOmissions(omitted).join(', ')}` : '';
        return [report.threads[thread].name, state].filter(Boolean).join(' · ');
    }

    redraw() {
        if (!this.choice) return;
        this.measureInPlace();
        // The server works while the page draws what it has.
        const hasBars = this.askForBars();
        this.charts.element.ariaBusy = String(!hasBars);
        this.events.follow(this.view, hasBars);
        this.eventGroup.note = this.describeEvents(this.choice.thread);
        super.redraw();
        this.drawOrigin();
    }

    /** Says whether the lanes on screen have all their bars already. */
    askForBars() {
        const { lanes, tops, element } = this.charts;
        const [top, bottom] = [element.scrollTop - SPARE_HEIGHT, element.scrollTop + element.clientHeight + SPARE_HEIGHT];
        // The stack may yet grow to the window's height, once it is known how deep its lanes are.
        const lowest = Math.max(bottom, element.clientHeight < tops[lanes.length] ? 0 : innerHeight);
        const shown = lanes.flatMap((lane, i) =>
            (lane instanceof ThreadLane && tops[i] < bottom && tops[i + 1] > top ? [{ lane, depths: lane.depthsAbove(lowest - tops[i]) }] : []));
        const scale = this.scale();
        const [open, closed] = [true, false].map((isOpen) => shown.filter(({ lane }) => lane.isOpen === isOpen));
        const hasOpen = this.openBars.follow(open, scale);
        // Until the open lanes have a height, it is not known which others are on screen.
        return open.every(({ lane }) => lane.coverage) && this.closedBars.follow(closed, scale) && hasOpen;
    }

    /** A curve from where the chosen bar was scheduled to its start. */
    drawOrigin() {
        const { origin, charts: { lanes, tops, surface: { context, textColor } } } = this;
        const bar = chosenBar();
        if (!origin || !bar || origin.start > this.view.end || bar.start < this.view.start) return;
        const scale = this.scale();
        const [from, to] = [{ ...origin, depth: 0 }, bar].map(({ chart, depth, start }) => {
            const lane = this.threadLanes[chart];
            return { x: scale.x(start), y: tops[lanes.indexOf(lane)] + lane.heightAt(depth, start) };
        });
        if (Number.isNaN(from.y + to.y)) return;
        const bend = Math.max(16, (to.x - from.x) / 3);
        Object.assign(context, { strokeStyle: textColor, fillStyle: textColor, lineWidth: 1.25 });
        context.stroke(new Path2D(`M${from.x} ${from.y}C${from.x + bend} ${from.y - 8} ${to.x - bend} ${to.y} ${to.x} ${to.y}`));
        if (bar.start <= scale.end) context.fill(new Path2D(`M${to.x} ${to.y}l-7 -4v8z`));
        if (origin.start >= scale.start) context.fill(new Path2D(`M${from.x - 3} ${from.y}a3 3 0 1 0 6 0a3 3 0 1 0 -6 0`));
    }

    /** No detail ever runs out. */
    describeDetail() {
        if (!this.status.textContent) this.status.textContent = LIVE_HINT;
    }
}
