// The flame graph of the HTML report. Only boxes that are wide enough to see become elements.
import { formatShare, formatTime } from './common.js';
import { make, report } from './model.js';

/**
 * @typedef {import('./model.js').Box} Box
 * @typedef {{root: Box, zoomed: Box, byName: boolean, widthOf: (box: Box) => number,
 *     matches: ((box: Box) => boolean) | null, chosen: import('./model.js').Frame | undefined}} Drawing
 */

const ROW_HEIGHT = 19;
const THIN_ROW_HEIGHT = 4;
const FEWEST_THIN_ROWS = 5;
const NARROWEST_BOX = 0.6;
const NARROWEST_LABEL = 22;
const WIDE_ENOUGH_FOR_TIME = 150;

/** @param {number} us */
export function formatChange(us) {
    return `${us > 0 ? '+' : ''}${formatTime(us)}`;
}

/**
 * @param {Box} box
 * @param {Box} root
 */
function describeBox(box, root) {
    if (!report.compares) {
        return [`total ${formatTime(box.total)}, ${formatShare(box.total, root.total)}`, `self ${formatTime(box.self)}`];
    }
    /** @type {(label: string, base: number, now: number) => string} */
    const line = (label, base, now) => `${label} ${formatTime(base)} → ${formatTime(now)} (${formatChange(now - base)})`;
    return [line('total', box.baseTotal, box.total), line('self', box.baseSelf, box.self), box.change];
}

/**
 * Where each row starts. A long trunk, such as Node's module loader, would push all that branches
 * out of sight, so its rows are thin, but for its end and the box zoomed to.
 * @param {Drawing} drawing
 * @returns {(depth: number) => number}
 */
function rowTops({ zoomed, widthOf }) {
    let end = zoomed;
    for (let next; (next = end.children.find((box) => widthOf(box) > 0.95 * widthOf(zoomed)));) end = next;
    const runs = [[1, zoomed.depth - 2], [zoomed.depth + 1, end.depth - 1]]
        .filter(([from, to]) => to - from >= FEWEST_THIN_ROWS);
    return (depth) => runs.reduce(
        (top, [from, to]) => top - Math.max(0, Math.min(depth, to) - from) * (ROW_HEIGHT - THIN_ROW_HEIGHT),
        depth * ROW_HEIGHT,
    );
}

export class Graph {
    /**
     * @param {HTMLElement} holder
     * @param {(box: Box) => void} onZoom
     */
    constructor(holder, onZoom) {
        this.holder = holder;
        this.sheet = make('div', { className: 'sheet' });
        this.tip = make('div', { id: 'tip', hidden: true, role: 'status' });
        /** @type {Map<Box, HTMLElement>} */
        this.elements = new Map();
        /** @type {WeakMap<EventTarget, Box>} */
        this.boxes = new WeakMap();
        /** @type {Drawing | undefined} */
        this.drawing = undefined;
        /** @type {Box | undefined} Where the arrow keys are. */
        this.cursor = undefined;
        this.topOf = (/** @type {number} */ depth) => depth * ROW_HEIGHT;

        holder.replaceChildren(this.sheet);
        document.body.append(this.tip);
        holder.tabIndex = 0;
        holder.ariaLabel = 'Flame graph. The arrow keys move, and Enter zooms.';
        holder.addEventListener('click', (event) => {
            const box = this.boxes.get(event.target ?? holder);
            if (box) onZoom(box);
        });
        holder.addEventListener('mousemove', (event) => {
            this.showTip(this.boxes.get(event.target ?? holder), event.clientX, event.clientY);
        });
        for (const leaving of ['mouseleave', 'blur']) holder.addEventListener(leaving, () => this.showTip());
        holder.addEventListener('keydown', (event) => {
            if (event.key === 'Enter' && this.cursor) onZoom(this.cursor);
            if (!event.key.startsWith('Arrow') || event.altKey) return;
            event.preventDefault();
            this.moveCursor(event.key);
        });
    }

    /** @param {Drawing} drawing */
    draw(drawing) {
        const { zoomed, widthOf, byName } = drawing;
        const whole = widthOf(zoomed);
        const pixels = this.holder.clientWidth;
        const moved = this.drawing?.zoomed !== zoomed;
        this.drawing = drawing;
        this.topOf = rowTops(drawing);
        this.elements.clear();
        this.showTip();
        for (let above = zoomed.parent; above; above = above.parent) {
            this.addBox(drawing, above, 0, 1, pixels).classList.add('above');
        }
        let deepest = 0;
        const pending = whole > 0 ? [{ box: zoomed, x: 0 }] : [];
        for (let next; (next = pending.pop());) {
            let { x } = next;
            this.addBox(drawing, next.box, x / whole, widthOf(next.box) / whole, pixels);
            deepest = Math.max(deepest, next.box.depth);
            // Weight is that of both sides, so that frames keep their order from side to side.
            next.box.children.sort((a, b) => (byName ? 0 : b.width - a.width) ||
                Number(a.frame.name > b.frame.name) - Number(a.frame.name < b.frame.name) ||
                a.frame.number - b.frame.number);
            for (const box of next.box.children) {
                if ((widthOf(box) / whole) * pixels >= NARROWEST_BOX) pending.push({ box, x });
                x += widthOf(box);
            }
        }
        this.sheet.style.height = `${this.topOf(deepest + 1)}px`;
        this.sheet.replaceChildren(...this.elements.values());
        if (moved) this.holder.scrollTop = this.topOf(zoomed.depth) - 6 * ROW_HEIGHT;
        this.setCursor(this.cursor && !moved && this.elements.has(this.cursor) ? this.cursor : zoomed);
    }

    /**
     * @param {Drawing} drawing
     * @param {Box} box
     * @param {number} x A share of the width, like `share`.
     * @param {number} share
     * @param {number} pixels
     */
    addBox({ matches, chosen }, box, x, share, pixels) {
        const element = make('div', { className: `box ${box.change}` });
        const top = this.topOf(box.depth);
        element.style.cssText = `left:${100 * x}%;width:${100 * share}%;top:${top}px;background-color:${box.color}`;
        element.classList.toggle('thin', this.topOf(box.depth + 1) - top < ROW_HEIGHT);
        if (share * pixels >= NARROWEST_LABEL) element.append(box.frame.name);
        if (share * pixels >= WIDE_ENOUGH_FOR_TIME) {
            const time = report.compares ? formatChange(box.total - box.baseTotal) : formatTime(box.total);
            element.dataset.note = `${time} ${box.change}`;
        }
        if (matches) element.classList.add(box.parent && matches(box) ? 'match' : 'faded');
        if (box.frame === chosen) element.classList.add('chosen');
        this.elements.set(box, element);
        this.boxes.set(element, box);
        return element;
    }

    /** Scrolls to the widest match. */
    revealMatch() {
        const [widest] = [...this.elements].filter(([, element]) => element.classList.contains('match'))
            .sort(([a], [b]) => b.width - a.width || a.depth - b.depth);
        if (widest) this.holder.scrollTop = this.topOf(widest[0].depth) - this.holder.clientHeight / 2;
    }

    /** @param {Box} box */
    setCursor(box) {
        if (this.cursor) this.elements.get(this.cursor)?.classList.remove('cursor');
        this.cursor = box;
        this.elements.get(box)?.classList.add('cursor');
    }

    /** @param {string} key */
    moveCursor(key) {
        const from = this.cursor;
        if (!from) return;
        /** @param {Box | null} parent */
        const drawnUnder = (parent) => parent?.children.filter((box) => this.elements.has(box)) ?? [];
        const siblings = drawnUnder(from.parent);
        const to = key === 'ArrowUp' ? from.parent
            : key === 'ArrowDown' ? drawnUnder(from)[0]
            : siblings[siblings.indexOf(from) + (key === 'ArrowLeft' ? -1 : 1)];
        const element = to && this.elements.get(to);
        if (!to || !element) return;
        this.setCursor(to);
        element.scrollIntoView({ block: 'nearest' });
        const { left, bottom } = element.getBoundingClientRect();
        this.showTip(to, left, bottom - 10);
    }

    /** @param {Box} [box] */
    showTip(box, x = 0, y = 0) {
        const { tip } = this;
        tip.hidden = !box;
        if (!box || !this.drawing) return;
        const lines = describeBox(box, this.drawing.root).map((line) => make('div', {}, line));
        tip.replaceChildren(make('b', {}, box.frame.name), make('div', { className: 'dim' }, box.frame.source), ...lines);
        const fitsBelow = y + 24 + tip.offsetHeight < innerHeight;
        tip.style.left = `${Math.max(0, Math.min(x + 12, innerWidth - tip.offsetWidth - 20))}px`;
        tip.style.top = `${fitsBelow ? y + 16 : y - tip.offsetHeight - 12}px`;
    }
}
