// The flame graph, in which all calls along one path are added up.
import { showTip } from './dom.js';
import { bringOnScreen } from './focus.js';
import { layOutGraph } from './graph_layout.js';
import { LOADER_NAME, placeOfFrame } from './highlight.js';
import { report } from './report.js';
import { ACCENT, ROW_HEIGHT, Surface } from './surface.js';
import { verdictInAWord, verdictInWords } from './verdicts.js';
import { formatAmount, formatChange, formatWeight } from './wording.js';

/**
 * @typedef {import('./panels.js').Box} Box
 * @typedef {import('./graph_layout.js').Placed} Placed
 * @typedef {import('./graph_layout.js').Arrangement & import('./highlight.js').Highlight &
 *     {panel: import('./panels.js').Panel}} Drawing
 */

const WIDE_ENOUGH_FOR_TIME = 90;

/**
 * @param {Box} box
 * @param {Drawing} drawing
 */
function tipOfBox(box, { panel, foldsLoader }) {
    const { frame } = box;
    const title = foldsLoader && frame.loader ? `${LOADER_NAME} ${frame.name}` : frame.name;
    if (!report.compares) {
        return { title, source: frame.source, lines: [`total ${formatAmount(box.total, panel.whole, panel.isTreeLow)}`,
            box.parent ? `self ${formatAmount(box.self, NaN, panel.isTreeLow)}` : ''] };
    }
    if (box.change === 'pruned') {
        return { title, source: frame.source, lines: [`total ${formatWeight(box.total || box.baseTotal)} in the ${box.total ? 'new' : 'base'} side`,
            `The other side may have pruned it. Over all its calls, the change is ${verdictInWords(box, 'total')}.`] };
    }
    /** @type {(amount: 'self' | 'total', base: number, now: number) => string} */
    const line = (amount, base, now) =>
        `${amount} ${formatWeight(base)} → ${formatWeight(now)} (${formatChange(now - base)}): ${now === base ? 'same' : verdictInWords(box, amount)}`;
    const lines = [line('total', box.baseTotal, box.total)];
    if (box.parent) lines.push(line('self', box.baseSelf, box.self), box.change);
    return { title, source: frame.source, lines };
}

/**
 * @param {Box} box
 * @param {Drawing} drawing
 */
function noteOfBox(box, { panel }) {
    if (!report.compares) return `${panel.isTreeLow ? '≥ ' : ''}${formatWeight(box.total)}`;
    return box.change === 'pruned' ? '' : [formatChange(box.total - box.baseTotal), box.change, verdictInAWord(box)].join(' ');
}

export class Graph {
    /**
     * @param {HTMLElement} holder
     * @param {(box: Box) => void} onZoom
     */
    constructor(holder, onZoom) {
        this.surface = new Surface(holder);
        this.hatching = this.surface.hatching('#ffffffaa');
        /** @type {Drawing | undefined} */
        this.drawing = undefined;
        /** @type {ReturnType<typeof layOutGraph> | undefined} */
        this.layout = undefined;
        this.layoutKey = '';
        /** @type {Placed | undefined} Where the arrow keys are. */
        this.cursor = undefined;

        const { canvas } = this.surface;
        Object.assign(holder, { tabIndex: 0, role: 'group', ariaLabel: 'Flame graph. The arrow keys move, and Enter zooms.' });
        canvas.addEventListener('click', (event) => {
            // The first click of two has moved the boxes already.
            const placed = event.detail > 1 ? undefined : this.placedAt(event);
            if (placed) onZoom(placed.box);
        });
        canvas.addEventListener('mousemove', (event) => {
            const placed = this.placedAt(event);
            canvas.style.cursor = placed ? 'pointer' : '';
            showTip(placed && this.drawing && tipOfBox(placed.box, this.drawing), event.clientX, event.clientY);
        });
        for (const leaving of ['mouseleave', 'blur']) holder.addEventListener(leaving, () => showTip());
        for (const cause of ['scroll', 'focus', 'blur']) holder.addEventListener(cause, () => this.paint());
        holder.addEventListener('keydown', (event) => {
            if (event.key === 'Enter' && this.cursor) {
                onZoom(this.cursor.box);
                this.showCursor();
            }
            if (!event.key.startsWith('Arrow') || event.altKey) return;
            event.preventDefault();
            this.moveCursor(event.key);
        });
    }

    /** @param {MouseEvent} event */
    placedAt(event) {
        const { x, y } = this.surface.placeOf(event);
        const { layout } = this;
        return layout?.rows.find((_, row) => y < layout.topOf(row + 1))
            ?.find((placed) => x >= placed.x && x < placed.x + Math.max(1, placed.width));
    }

    /**
     * @param {Drawing} drawing
     * @param {boolean} revealsMatch Whether to scroll to the widest match.
     */
    draw(drawing, revealsMatch) {
        const { holder } = this.surface;
        const moved = this.drawing?.zoomed !== drawing.zoomed;
        const key = [drawing.byName, drawing.foldsLoader, drawing.side, holder.clientWidth].join();
        // A search leaves the boxes where they are.
        if (moved || key !== this.layoutKey || !this.layout) this.layout = layOutGraph(drawing, holder.clientWidth);
        this.layoutKey = key;
        this.drawing = drawing;
        const { rows, all, anchor, topOf } = this.layout;
        this.surface.setHeight(topOf(rows.length));
        this.cursor = (!moved && all.find(({ box }) => box === this.cursor?.box)) || anchor;
        if (moved) holder.scrollTop = topOf(anchor.row) - 6 * ROW_HEIGHT;
        const found = revealsMatch ? all.filter(({ box }) => box.parent && drawing.matches?.(box.frame)) : [];
        if (found.length) holder.scrollTop = topOf(found.reduce((a, b) => (b.width > a.width ? b : a)).row) - holder.clientHeight / 2;
        showTip();
        this.paint();
    }

    paint() {
        const { surface, drawing, layout, cursor } = this;
        if (!drawing || !layout) return;
        const { matches, chosen, foldsLoader } = drawing;
        const heightOf = (/** @type {number} */ row) => layout.topOf(row + 1) - layout.topOf(row);
        surface.begin();
        const shown = layout.rows.filter((_, row) => surface.shows(layout.topOf(row), ROW_HEIGHT)).flat();
        for (const { box, x, width, row } of shown) {
            const label = heightOf(row) < ROW_HEIGHT ? '' : foldsLoader && box.frame.loader ? LOADER_NAME : box.frame.label;
            surface.box(x, layout.topOf(row), width, heightOf(row), box.color,
                matches ? !(box.parent && matches(box.frame)) : row < layout.anchor.row,
                label, width >= WIDE_ENOUGH_FOR_TIME ? [noteOfBox(box, drawing), placeOfFrame(box.frame)] : []);
        }
        surface.flush();
        for (const { box, x, width, row } of shown) {
            if (box.change === 'gone') surface.fill(x, layout.topOf(row) + heightOf(row) - 5, width, 4, this.hatching);
            if (box.frame === chosen) surface.outline(x, layout.topOf(row), width, heightOf(row));
        }
        if (cursor && surface.holder.matches(':focus-visible')) {
            surface.outline(cursor.x, layout.topOf(cursor.row), cursor.width, heightOf(cursor.row), ACCENT, 2);
        }
    }

    /** @param {string} key */
    moveCursor(key) {
        const { cursor: from, layout } = this;
        if (!from || !layout) return;
        const row = layout.rows[from.row];
        this.cursor = (key === 'ArrowUp' ? from.above : key === 'ArrowDown' ? from.below[0]
            : row[row.indexOf(from) + (key === 'ArrowLeft' ? -1 : 1)]) ?? from;
        this.showCursor();
    }

    showCursor() {
        const { cursor, layout, drawing, surface: { holder } } = this;
        if (!cursor || !layout || !drawing) return;
        const corner = bringOnScreen(holder, layout.topOf(cursor.row), layout.topOf(cursor.row + 1));
        this.paint();
        showTip(tipOfBox(cursor.box, drawing), corner.x + cursor.x, corner.y - 10);
    }
}
