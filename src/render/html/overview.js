// The activity of the whole recording, with the stretch that is on view. A drag over it chooses a range.
import { barsOf } from './bars.js';
import { make } from './dom.js';
import { chartsOfEntry, entryOfTracks, hasOnlySpans, hasSteps, ofThread, report } from './report.js';
import { GUTTER, Scale } from './scale.js';
import { ACCENT, DIM_TEXT, Surface } from './surface.js';

/**
 * @typedef {import('./report.js').Bucket} Bucket
 * @typedef {import('./report.js').Stretch} Stretch
 */

const OVERVIEW_HEIGHT = 62;
const AXIS_HEIGHT = 15;
const COUNTED_BUCKETS = 400;

const ACTIVITIES = /** @type {const} */ ([
    ['scripting', '#f0c04f'], ['gc', '#e57f78'], ['rendering', '#9b86e6'], ['painting', '#62b77a'],
]);

/**
 * Several files, and spans, come without buckets.
 * @param {(Stretch & {busy?: number})[]} stretches
 * @returns {Bucket[]}
 */
function bucketsOf(stretches) {
    const { start, end } = report.whole;
    const dur = (end - start) / COUNTED_BUCKETS;
    const buckets = Array.from({ length: COUNTED_BUCKETS },
        (_, i) => ({ thread: 0, start: start + i * dur, dur, busy: 0, scripting: 0, gc: 0, rendering: 0, painting: 0 }));
    for (const bar of stretches) {
        for (let i = Math.max(0, Math.floor((bar.start - start) / dur)); buckets[i]?.start < bar.end; i++) {
            const inside = Math.min(bar.end, buckets[i].start + dur) - Math.max(bar.start, buckets[i].start);
            buckets[i].busy += bar.busy === undefined ? inside : (inside * bar.busy) / (bar.end - bar.start);
        }
    }
    return buckets;
}

export class Overview {
    constructor() {
        this.element = make('div', { id: 'overview', className: 'lanes', title: 'Drag to choose a stretch of time' });
        this.surface = new Surface(this.element);
        this.surface.setHeight(OVERVIEW_HEIGHT);
        /** @type {Bucket[]} */
        this.buckets = [];
        /** @type {{buckets: Bucket[], picture: HTMLCanvasElement} | undefined} The activity, which no zoom changes. */
        this.drawn = undefined;
    }

    /** @param {number} thread */
    setThread(thread) {
        const isOfTracks = !report.live && entryOfTracks > 0 && thread >= entryOfTracks;
        const counted = isOfTracks ? chartsOfEntry(thread) : report.charts.filter(({ steps }) => steps === hasSteps);
        if (report.files > 1 || isOfTracks) this.buckets = bucketsOf(counted.flatMap(barsOf).filter(({ depth }) => depth === 0));
        else if (hasOnlySpans()) this.buckets = bucketsOf(report.events.filter(({ kind }) => kind === 'span'));
        else this.buckets = ofThread(report.buckets, thread);
    }

    scale() {
        return new Scale(report.whole, this.element.clientWidth);
    }

    /**
     * Areas one over the other, the tallest first. With several threads the busiest bucket is full.
     * @param {Scale} scale
     */
    drawActivity(scale) {
        const { buckets, surface } = this;
        const full = Math.max(...buckets.map(({ busy, dur }) => Math.max(busy, dur)));
        const known = ACTIVITIES.filter(([name]) => buckets.some((bucket) => bucket[name] > 0));
        for (let count = known.length + 1; count > 0; count--) {
            const [name, color] = known[count - 1] ?? (known.length ? ['', '#88899666'] : [hasOnlySpans() ? 'open spans' : hasSteps ? 'running' : 'busy', '#8fbff0']);
            // Without a graphics card, one path of all of them is far slower than a rectangle for each.
            surface.context.fillStyle = color;
            for (const bucket of buckets) {
                const time = count > known.length ? bucket.busy : known.slice(0, count).reduce((sum, [own]) => sum + bucket[own], 0);
                const [left, right] = [bucket.start, bucket.start + bucket.dur].map((own) => Math.round(scale.x(own) * devicePixelRatio));
                surface.context.fillRect(left / devicePixelRatio, OVERVIEW_HEIGHT, Math.max(1, right - left) / devicePixelRatio,
                    ((AXIS_HEIGHT - OVERVIEW_HEIGHT) * time) / full);
            }
            if (!name || !buckets.some(({ busy }) => busy > 0)) continue;
            surface.fill(0, 4 + count * 12, 8, 8, color);
            surface.text(name === 'gc' ? 'GC' : name, 12, 8.5 + count * 12, GUTTER - 14, DIM_TEXT);
        }
    }

    /**
     * @param {Stretch} view
     * @param {Stretch[]} chosen
     */
    draw(view, chosen) {
        const { surface } = this;
        surface.begin();
        const scale = this.scale();
        const { canvas, canvas: { width, height } } = surface;
        if (this.drawn?.buckets === this.buckets && this.drawn.picture.width === width) {
            surface.context.drawImage(this.drawn.picture, 0, 0, width / devicePixelRatio, height / devicePixelRatio);
        } else if (width && height) {
            scale.drawTicks(surface, AXIS_HEIGHT / 2);
            this.drawActivity(scale);
            this.drawn = { buckets: this.buckets, picture: make('canvas', { width, height }) };
            this.drawn.picture.getContext('2d')?.drawImage(canvas, 0, 0);
        }
        for (const { start, end } of chosen) {
            surface.fill(scale.x(start), AXIS_HEIGHT, Math.max(1, scale.x(end) - scale.x(start)), OVERVIEW_HEIGHT, `${ACCENT}22`);
        }
        if (view.start <= scale.start && view.end >= scale.end) return;
        const [left, right] = [scale.x(view.start), scale.x(view.end)];
        surface.context.globalCompositeOperation = 'destination-out';
        surface.fill(GUTTER, AXIS_HEIGHT, left - GUTTER, OVERVIEW_HEIGHT, '#0007');
        surface.fill(right, AXIS_HEIGHT, scale.right - right, OVERVIEW_HEIGHT, '#0007');
        surface.context.globalCompositeOperation = 'source-over';
        surface.outline(left - 1, AXIS_HEIGHT - 1, Math.max(4, right - left + 3), OVERVIEW_HEIGHT - AXIS_HEIGHT + 2, ACCENT, 1.5);
    }
}
