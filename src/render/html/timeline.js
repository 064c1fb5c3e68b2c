// The timeline: activity, and under it a track for each kind of event.
import { formatTime } from './common.js';
import { make, ofThread, report, storedPanel } from './model.js';

/**
 * @typedef {import('./model.js').Bucket} Bucket
 * @typedef {import('./model.js').Happening} Happening
 */

export const TRACKS = { task: 'Long tasks', input: 'Inputs', timing: 'Timings', mark: 'Marks', gc: 'GC' };
const ACTIVITIES = /** @type {const} */ (['scripting', 'gc', 'rendering', 'painting']);
const TRACK_ROW_HEIGHT = 16;
const MOST_ROWS_IN_LANE = 3;

/** @param {number} us */
export function formatMoment(us) {
    return `${(us / 1e6).toFixed(3)} s`;
}

/** @param {Happening} event */
export function describeEvent(event) {
    const what = [...new Set([event.id.replace(/@\d+$/, '') === event.name ? '' : event.name, event.function])];
    const when = `${event.dur === null ? '' : `${formatTime(event.dur)} `}at ${formatMoment(event.start)}`;
    return [event.id, when, ...what].filter(Boolean).join(' · ');
}

/**
 * How far along a time is, from 0 to 1. The gaps in a range of several stretches take no room.
 * @param {Bucket[]} buckets
 * @param {number} time
 */
function placeOf(buckets, time) {
    const index = buckets.findLastIndex((bucket) => bucket.start <= time);
    if (index < 0) return 0;
    return (index + Math.min(1, (time - buckets[index].start) / (buckets[index].dur || 1))) / buckets.length;
}

/**
 * @param {HTMLElement} element
 * @param {Bucket[]} buckets
 * @param {{start: number, dur: number | null}} stretch
 */
function placed(element, buckets, { start, dur }) {
    const from = placeOf(buckets, start);
    element.style.left = `${100 * from}%`;
    element.style.width = `${100 * (placeOf(buckets, start + (dur ?? 0)) - from)}%`;
    return element;
}

/** @param {Bucket[]} buckets */
function drawAxis(buckets) {
    const [first, last] = [buckets[0], buckets[buckets.length - 1]];
    const length = last.start + last.dur - first.start;
    const power = 10 ** Math.floor(Math.log10(length / 10));
    const step = power * ([1, 2, 5].find((times) => length / (times * power) <= 12) ?? 10);
    const [scale, unit] = step >= 1e5 ? [1e6, 's'] : [1e3, 'ms'];
    const axis = make('div', { className: 'track axis' });
    let taken = -1;
    for (let i = 0; i <= 12; i++) {
        const start = (Math.ceil(first.start / step) + i) * step;
        const place = placeOf(buckets, start);
        if (place - taken < 0.06 || !(place < 0.97)) continue;
        taken = place;
        axis.append(placed(make('span', {}, `${Number((start / scale).toFixed(6))} ${unit}`), buckets, { start, dur: 0 }));
    }
    return axis;
}

/**
 * Areas one over the other, the tallest first. With several threads the busiest bucket is full.
 * @param {Bucket[]} buckets
 */
function drawActivity(buckets) {
    const namespace = 'http://www.w3.org/2000/svg';
    const full = Math.max(...buckets.map((bucket) => Math.max(bucket.busy, bucket.dur)));
    const chart = document.createElementNS(namespace, 'svg');
    chart.setAttribute('viewBox', `0 0 ${buckets.length} 100`);
    chart.setAttribute('preserveAspectRatio', 'none');
    const key = make('span', { className: 'legend' });
    const known = ACTIVITIES.filter((name) => buckets.some((bucket) => bucket[name] > 0));
    for (let count = known.length + 1; count > 0; count--) {
        const name = known[count - 1] ?? (known.length ? 'other' : 'busy');
        const steps = buckets.map((bucket, i) => {
            const time = count > known.length ? bucket.busy
                : known.slice(0, count).reduce((sum, activity) => sum + bucket[activity], 0);
            return `V${(100 - (100 * time) / full).toFixed(1)}H${i + 1}`;
        });
        const area = chart.appendChild(document.createElementNS(namespace, 'path'));
        area.setAttribute('d', `M0 100${steps.join('')}V100Z`);
        area.classList.add(name);
        key.prepend(make('span', { className: name }, name === 'gc' ? 'GC' : name));
    }
    return { track: make('div', { className: 'track activity' }, chart), key };
}

/**
 * @param {Happening[]} events Of one kind.
 * @param {Bucket[]} buckets
 * @param {number} thread
 * @param {(id: string) => void} onChoose
 */
function drawTrack(events, buckets, thread, onChoose) {
    const track = make('div', { className: `track events ${events[0].kind}` });
    /** @type {number[]} */
    const rowEnds = [];
    for (const event of events.sort((a, b) => a.start - b.start || (b.dur ?? 0) - (a.dur ?? 0))) {
        const free = event.kind === 'timing' ? rowEnds.findIndex((end) => end <= event.start) : 0;
        const row = free >= 0 ? free : Math.min(rowEnds.length, MOST_ROWS_IN_LANE - 1);
        rowEnds[row] = Math.max(rowEnds[row] ?? -Infinity, event.start + (event.dur ?? 0));
        // The keyboard reaches these through the list of ranges.
        const element = make(event.id ? 'button' : 'span', { title: describeEvent(event), tabIndex: -1 });
        placed(element, buckets, event).style.top = `${row * TRACK_ROW_HEIGHT}px`;
        if (parseFloat(element.style.width) > 2.5) element.append(event.function || event.name);
        if (event.id) {
            element.dataset.id = event.id;
            element.classList.toggle('faded', !storedPanel(thread, event.id));
            element.onclick = () => onChoose(event.id);
        }
        track.append(element);
    }
    track.style.height = `${rowEnds.length * TRACK_ROW_HEIGHT}px`;
    return track;
}

const NO_WORK_OF_ITS_OWN = ['(garbage collector)', 'RunTask'];

/**
 * For a trace with no tasks to go by: what had the most self time in each part.
 * @param {Happening[]} parts
 * @param {Bucket[]} buckets
 * @param {(id: string) => void} onChoose
 */
function drawHottest(parts, buckets, onChoose) {
    const hottest = parts.map(({ id }) => storedPanel(0, id)?.functions
        .map(([number]) => report.frames[number]).find(({ name }) => !NO_WORK_OF_ITS_OWN.includes(name)));
    const track = make('div', { className: 'track events' });
    track.style.height = `${TRACK_ROW_HEIGHT}px`;
    hottest.forEach((frame, first) => {
        if (!frame || frame === hottest[first - 1]) return;
        let end = first + 1;
        while (hottest[end] === frame) end++;
        const onclick = () => onChoose(`parts ${first + 1}-${end}`);
        const element = make('button', { title: frame.name, onclick }, frame.name);
        element.style.setProperty('--color', frame.color);
        track.append(placed(element, buckets, joined(parts.slice(first, end))));
    });
    return track;
}

export class Timeline {
    /** @param {(range: string) => void} onChoose */
    constructor(onChoose) {
        this.onChoose = onChoose;
        this.element = make('div', { id: 'timeline' });
        this.overlay = make('div', { className: 'overlay' });
        /** @type {Bucket[]} */
        this.buckets = [];
        this.thread = -1;
    }

    /** @param {number} thread */
    draw(thread) {
        if (thread === this.thread) return;
        this.thread = thread;
        const buckets = (this.buckets = ofThread(report.buckets, thread));
        this.element.hidden = !buckets.some((bucket) => bucket.dur > 0);
        if (this.element.hidden) return;
        const events = ofThread(report.events, thread);
        const { track, key } = drawActivity(buckets);
        const parts = events.filter((event) => event.kind === 'part');
        if (parts.length) this.allowDragging(track, parts);
        this.element.replaceChildren(make('span'), drawAxis(buckets), key, track);
        if (parts.length && !events.some((event) => event.kind === 'task')) {
            this.element.append(make('span', {}, 'Hottest'), drawHottest(parts, buckets, this.onChoose));
        }
        for (const [kind, label] of Object.entries(TRACKS)) {
            const own = events.filter((event) => event.kind === kind);
            if (own.length) this.element.append(make('span', {}, label), drawTrack(own, buckets, thread, this.onChoose));
        }
        this.element.append(this.overlay);
    }

    /**
     * @param {HTMLElement} track
     * @param {Happening[]} parts
     */
    allowDragging(track, parts) {
        /** @param {PointerEvent} event */
        const partAt = (event) => {
            const { left, width } = track.getBoundingClientRect();
            return Math.max(0, Math.min(parts.length - 1, Math.floor(((event.clientX - left) / width) * parts.length)));
        };
        track.title = 'Drag to choose a stretch of time';
        track.classList.add('draggable');
        track.onpointerdown = (down) => {
            /** @param {PointerEvent} event */
            const ends = (event) => [partAt(down), partAt(event)].sort((a, b) => a - b);
            track.setPointerCapture(down.pointerId);
            track.onpointermove = (event) => this.highlight([joined(parts.slice(ends(event)[0], ends(event)[1] + 1))]);
            track.onpointerup = (event) => {
                track.onpointermove = track.onpointerup = null;
                this.onChoose(`parts ${ends(event).map((index) => index + 1).join('-')}`);
            };
        };
    }

    /** @param {{start: number, dur: number | null}[]} stretches */
    highlight(stretches) {
        this.overlay.replaceChildren(...stretches.map((stretch) => placed(make('div'), this.buckets, stretch)));
    }
}

/**
 * From the start of the first to the end of the last.
 * @param {Happening[]} events
 */
export function joined(events) {
    const last = events[events.length - 1];
    return { start: events[0].start, dur: last.start + (last.dur ?? 0) - events[0].start };
}
