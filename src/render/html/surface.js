// A canvas that scrolls, and draws boxes with labels. It is only as tall as what is on view.
import { make } from './dom.js';

export const ROW_HEIGHT = 18;
export const ACCENT = '#3478e5';
// These greys suit both themes.
export const FAINT_LINE = '#8889963a';
export const DIM_TEXT = '#80858f';

const ON_COLOR = '#1b1b1f';
const FONT = '11.5px -apple-system, "Segoe UI", Roboto, Helvetica, Arial, sans-serif';
const NARROWEST_LABEL = 24;
const FADED = 0.25;

/** @type {Map<string, number>} */
const letterWidths = new Map();

export class Surface {
    /** @param {HTMLElement} holder It must scroll, or be tall enough. */
    constructor(holder) {
        this.holder = holder;
        this.canvas = make('canvas');
        this.sheet = make('div', { className: 'sheet' }, this.canvas);
        this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext('2d'));
        this.width = this.height = this.top = 0;
        this.textColor = '';
        /** @type {Map<string, number[]>[]} The boxes of each colour, plain and faded. One colour at a time is far quicker. */
        this.batches = [new Map(), new Map()];
        /** @type {{text: string, notes: string[], x: number, y: number, width: number, faded: boolean}[]} */
        this.labels = [];
        holder.replaceChildren(this.sheet);
    }

    /** @param {number} height Of all that it holds. */
    setHeight(height) {
        this.sheet.style.height = `${height}px`;
    }

    /** Clears it. From here on, y counts from the top of all that it holds. */
    begin() {
        const { holder, canvas, context } = this;
        this.width = holder.clientWidth;
        this.height = Math.min(holder.clientHeight, this.sheet.clientHeight);
        this.top = holder.scrollTop;
        this.textColor = getComputedStyle(holder).color;
        const [width, height] = [this.width, this.height].map((size) => Math.round(size * devicePixelRatio));
        if (canvas.width !== width || canvas.height !== height) {
            Object.assign(canvas, { width, height });
            Object.assign(canvas.style, { width: `${this.width}px`, height: `${this.height}px` });
        }
        context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, -this.top * devicePixelRatio);
        context.clearRect(0, this.top, this.width + 1, this.height + 1);
        context.font = FONT;
        context.textBaseline = 'middle';
    }

    /**
     * @param {number} y
     * @param {number} height
     */
    shows(y, height) {
        return y + height > this.top && y < this.top + this.height;
    }

    /**
     * Where a pointer is.
     * @param {MouseEvent} event
     */
    placeOf(event) {
        const { left, top } = this.canvas.getBoundingClientRect();
        return { x: event.clientX - left, y: event.clientY - top + this.holder.scrollTop };
    }

    /**
     * A box with a gap to its neighbours. It appears with the next flush().
     * @param {number} x
     * @param {number} y
     * @param {number} width
     * @param {number} height
     * @param {string} color
     * @param {string[]} notes They follow the text, as far as they fit whole.
     */
    box(x, y, width, height, color, faded = false, text = '', notes = []) {
        const batch = this.batches[Number(faded)];
        const places = batch.get(color) ?? [];
        if (!places.length) batch.set(color, places);
        const last = places.length - 4;
        // Thin boxes have no gap, so those that touch are filled as one.
        if (width <= 3 && places[last + 1] === y && places[last] + places[last + 2] === x) places[last + 2] += width;
        else places.push(x, y, width > 3 ? width - 0.7 : width, height - 1);
        if (text && width >= NARROWEST_LABEL) this.labels.push({ text, notes, x, y: y + height / 2, width, faded });
    }

    flush() {
        const { context } = this;
        this.batches.forEach((batch, faded) => {
            context.globalAlpha = faded ? FADED : 1;
            for (const [color, places] of batch) {
                context.fillStyle = color;
                for (let i = 0; i < places.length; i += 4) context.fillRect(places[i], places[i + 1], places[i + 2], places[i + 3]);
            }
            batch.clear();
        });
        for (const { text, notes, x, y, width, faded } of this.labels.splice(0)) {
            context.globalAlpha = faded ? 0.5 : 1;
            let taken = this.text(text, x + 4, y, width - 7, faded ? this.textColor : ON_COLOR);
            context.globalAlpha *= 0.65;
            for (const note of notes.filter(Boolean)) {
                if (taken + this.widthOf(note) + 16 >= width) break;
                context.fillText(note, x + taken + 11, y);
                taken += this.widthOf(note) + 7;
            }
        }
        context.globalAlpha = 1;
    }

    /** @param {string} text */
    widthOf(text) {
        let sum = 0;
        for (const letter of text) {
            const width = letterWidths.get(letter) ?? this.context.measureText(letter).width;
            letterWidths.set(letter, width);
            sum += width;
        }
        return sum;
    }

    /**
     * Cut to fit. Returns the width that it took.
     * @param {string} text
     * @param {number} x
     * @param {number} y Of its middle.
     * @param {number} room
     */
    text(text, x, y, room, color = this.textColor) {
        const ellipsis = this.widthOf('…');
        let taken = 0;
        let fitting = '';
        for (const letter of text) {
            taken += this.widthOf(letter);
            if (taken + ellipsis <= room) fitting += letter;
            else if (taken > room) break;
        }
        this.context.fillStyle = color;
        if (taken <= room || fitting.length > 1) this.context.fillText(taken <= room ? text : `${fitting}…`, x, y);
        return Math.min(taken, room);
    }

    /**
     * At once, unlike box().
     * @param {number} x
     * @param {number} y
     * @param {number} width
     * @param {number} height
     * @param {string | CanvasPattern} style
     */
    fill(x, y, width, height, style) {
        this.context.fillStyle = style;
        this.context.fillRect(x, y, width, height);
    }

    /**
     * @param {number} x
     * @param {number} y
     * @param {number} width
     * @param {number} height
     */
    outline(x, y, width, height, color = ON_COLOR, thickness = 1) {
        Object.assign(this.context, { strokeStyle: color, lineWidth: thickness });
        this.context.strokeRect(x + thickness / 2, y + thickness / 2, Math.max(0, width - thickness - 0.7), height - thickness - 1);
    }

    /**
     * Slanting stripes.
     * @param {string} color
     */
    hatching(color) {
        const tile = make('canvas', { width: 6, height: 6 });
        const pen = /** @type {CanvasRenderingContext2D} */ (tile.getContext('2d'));
        Object.assign(pen, { strokeStyle: color, lineWidth: 1.5 });
        pen.stroke(new Path2D('M-1 7L7-1M-1 1L1-1M5 7L7 5'));
        return /** @type {CanvasPattern} */ (this.context.createPattern(tile, 'repeat'));
    }
}
