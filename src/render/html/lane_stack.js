// Lanes one under the other, on a canvas that scrolls.
import { make } from './dom.js';
import { GUTTER } from './scale.js';
import { ACCENT, DIM_TEXT, Surface } from './surface.js';

/**
 * @typedef {import('./scale.js').Scale} Scale
 * @typedef {import('./scale.js').Lane} Lane
 */

export class LaneStack {
    /** @param {string} id */
    constructor(id) {
        this.element = make('div', { id, className: 'lanes' });
        this.surface = new Surface(this.element);
        /** @type {Lane[]} */
        this.lanes = [];
        /** @type {number[]} Where each lane starts, and the last ends. */
        this.tops = [0];
    }

    /** @param {import('./highlight.js').Highlight} highlight */
    measure(highlight) {
        this.tops = [0];
        for (const lane of this.lanes) this.tops.push(this.tops[this.tops.length - 1] + lane.height(highlight));
        this.element.hidden = this.lanes.length === 0;
        this.surface.setHeight(this.tops[this.lanes.length]);
    }

    /**
     * @param {Scale} scale
     * @param {import('./report.js').Stretch[]} chosen
     * @param {import('./highlight.js').Highlight} highlight
     */
    draw(scale, chosen, highlight) {
        const { surface, tops } = this;
        surface.begin();
        scale.drawTicks(surface);
        const edges = chosen.filter(({ start, end }) => end > scale.start && start < scale.end);
        for (const { start, end } of edges) {
            surface.fill(scale.x(start), surface.top, scale.x(end) - scale.x(start), surface.height, `${ACCENT}14`);
        }
        this.lanes.forEach((lane, i) => {
            if (!surface.shows(tops[i], tops[i + 1] - tops[i])) return;
            surface.text(lane.title, 0, tops[i] + Math.min(10, (tops[i + 1] - tops[i]) / 2), GUTTER - 4, DIM_TEXT);
            lane.draw(surface, scale, tops[i], highlight);
        });
        for (const time of edges.length === 1 ? [edges[0].start, edges[0].end] : []) {
            if (time > scale.start && time < scale.end) surface.fill(Math.round(scale.x(time)), surface.top, 1, surface.height, ACCENT);
        }
    }

    /**
     * @param {Scale} scale
     * @param {MouseEvent} event
     */
    hit(scale, event) {
        const { x, y } = this.surface.placeOf(event);
        const index = this.tops.findLastIndex((top) => top <= y);
        const lane = this.lanes[index];
        return lane && (x >= GUTTER || !lane.title) ? lane.hit(scale, x, y - this.tops[index]) : undefined;
    }
}
