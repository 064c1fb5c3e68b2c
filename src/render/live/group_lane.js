// A heading over lanes, such as a process over its threads. A click folds them away.
import { report } from '../html/report.js';
import { DIM_TEXT, FAINT_LINE } from '../html/surface.js';

const GROUP_HEIGHT = 21;

export class GroupLane {
    /**
     * @param {string} name
     * @param {string} note
     * @param {import('../html/scale.js').Lane[]} members
     * @param {() => void} onFold
     */
    constructor(name, note, members, onFold) {
        this.name = name;
        this.note = note;
        this.members = members;
        this.onFold = onFold;
        this.title = '';
        this.isFolded = false;
        this.hasHeading = true;
        /** What stands for it in the keyboard's rows. */
        this.heading = { ...report.whole };
    }

    /** @returns {import('../html/scale.js').Lane[]} Itself and those that show under it. */
    lanes() {
        return this.hasHeading ? [this, ...(this.isFolded ? [] : this.members)] : this.members;
    }

    height() {
        return GROUP_HEIGHT;
    }

    /**
     * @param {import('../html/surface.js').Surface} surface
     * @param {import('../html/scale.js').Scale} scale
     * @param {number} top
     */
    draw(surface, scale, top) {
        const y = top + GROUP_HEIGHT / 2 + 1;
        surface.fill(0, top, scale.right, GROUP_HEIGHT, '#88899620');
        surface.fill(0, top, scale.right, 1, FAINT_LINE);
        surface.text(this.isFolded ? '▸' : '▾', 3, y, Infinity, DIM_TEXT);
        const left = 25 + surface.text(this.name, 15, y, scale.right - 20);
        surface.text(this.note, left, y, scale.right - left, DIM_TEXT);
    }

    hit() {
        const onClick = () => {
            this.isFolded = !this.isFolded;
            this.onFold();
        };
        return { tip: { title: this.name, lines: [`Click to ${this.isFolded ? 'unfold' : 'fold'}`] }, onClick };
    }

    rows() {
        return [{ items: [this.heading], y: 0, height: GROUP_HEIGHT, hitOf: () => this.hit() }];
    }
}
