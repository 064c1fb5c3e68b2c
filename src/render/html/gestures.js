// What the mouse and the keys do on the timeline.
import { showTip } from './dom.js';
import { chooseRange } from './settings.js';
import { asTimes, rounded } from './wording.js';

/**
 * @typedef {import('./timeline.js').Timeline} Timeline
 * @typedef {import('./scale.js').Scale} Scale
 */

const LEAST_DRAG = 4;
const ZOOM_STEP = 1.6;
const PAN_STEP = 0.2;

/**
 * Follows the pointer until it is let go. A press that hardly moves is no drag.
 * @param {PointerEvent} down
 * @param {(event: PointerEvent) => void} onMove
 * @param {(event: PointerEvent) => void} onDrop
 */
function drag(down, onMove, onDrop = () => {}) {
    const element = /** @type {HTMLElement} */ (down.currentTarget);
    let hasMoved = false;
    element.setPointerCapture(down.pointerId);
    element.onpointermove = (event) => {
        hasMoved ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) >= LEAST_DRAG;
        if (hasMoved) onMove(event);
    };
    element.onpointerup = element.onpointercancel = (event) => {
        element.onpointermove = element.onpointerup = element.onpointercancel = null;
        if (hasMoved) onDrop(event);
    };
}

/**
 * @param {Timeline} timeline
 * @param {PointerEvent} down
 * @param {Scale} scale
 */
function dragOutRange(timeline, down, scale) {
    const { left } = /** @type {HTMLElement} */ (down.currentTarget).getBoundingClientRect();
    /** @param {PointerEvent} event */
    const stretchTo = (event) => {
        const [start, end] = [down, event].map(({ clientX }) => Math.max(scale.start, Math.min(scale.end, scale.time(clientX - left))))
            .sort((a, b) => a - b);
        return { start, end };
    };
    drag(down, (event) => timeline.preview(stretchTo(event)), (event) => {
        const stretch = stretchTo(event);
        timeline.preview(undefined);
        if (stretch.end <= stretch.start || event.type === 'pointercancel') return;
        if (timeline.canChoose()) chooseRange(asTimes(rounded(stretch)));
        else timeline.show(stretch);
    });
}

/**
 * @param {Timeline} timeline
 * @param {HTMLElement} element
 * @param {() => Scale} scaleOf
 */
function zoomOnWheel(timeline, element, scaleOf) {
    element.addEventListener('wheel', (event) => {
        const pixels = event.deltaMode ? 30 : 1;
        const sideways = event.shiftKey ? event.deltaX || event.deltaY : Math.abs(event.deltaX) > Math.abs(event.deltaY) ? event.deltaX : 0;
        // With nothing left to zoom out to, the wheel scrolls as it does elsewhere.
        if (!sideways && event.deltaY > 0 && timeline.showsAll()) return;
        event.preventDefault();
        if (sideways) timeline.pan((sideways * pixels) / element.clientWidth);
        else timeline.zoom(Math.exp(event.deltaY * pixels * (event.ctrlKey ? 0.01 : 0.003)),
            scaleOf().time(event.clientX - element.getBoundingClientRect().left));
    }, { passive: false });
}

/**
 * @param {Timeline} timeline
 * @param {import('./lane_stack.js').LaneStack} stack
 */
export function listenOnLanes(timeline, stack) {
    const { element, surface: { canvas } } = stack;
    let wasDragged = false;
    /** @type {import('./scale.js').Hit | undefined} What the first click of two was on. */
    let clicked;
    zoomOnWheel(timeline, canvas, () => timeline.scale());
    canvas.addEventListener('pointerdown', (down) => {
        const scale = timeline.scale();
        const { scrollTop } = element;
        wasDragged = down.shiftKey;
        if (down.button) return;
        if (down.shiftKey) return dragOutRange(timeline, down, scale);
        drag(down, (event) => {
            const shift = (down.clientX - event.clientX) * scale.perPixel;
            wasDragged = true;
            element.scrollTop = scrollTop + down.clientY - event.clientY;
            timeline.show({ start: scale.start + shift, end: scale.end + shift });
        });
    });
    canvas.addEventListener('click', (event) => {
        if (event.detail < 2) {
            clicked = wasDragged ? undefined : stack.hit(timeline.scale(), event);
            if (clicked) timeline.activate(clicked);
        } else if (clicked?.stretch) {
            timeline.showAround(clicked.stretch);
        } else if (!wasDragged && !clicked?.range && !clicked?.onClick) {
            timeline.zoom(1 / 3, timeline.scale().time(stack.surface.placeOf(event).x));
        }
    });
    canvas.addEventListener('mousemove', (event) => {
        const hit = event.buttons ? undefined : stack.hit(timeline.scale(), event);
        canvas.style.cursor = hit?.range || hit?.onClick ? 'pointer' : '';
        showTip(hit?.tip, event.clientX, event.clientY);
    });
    canvas.addEventListener('mouseleave', () => showTip());
    element.addEventListener('scroll', () => timeline.redraw());
}

/** @param {Timeline} timeline */
export function listenOnOverview(timeline) {
    const { overview } = timeline;
    zoomOnWheel(timeline, overview.element, () => overview.scale());
    overview.element.addEventListener('pointerdown', (down) => down.button || dragOutRange(timeline, down, overview.scale()));
    overview.element.addEventListener('dblclick', () => timeline.showAll());
}

/**
 * Whether the key was one of the timeline's. The arrows are only while it has the focus.
 * @param {Timeline} timeline
 * @param {KeyboardEvent} event
 */
export function handleTimelineKey(timeline, { key, target }) {
    const scroll = (/** @type {number} */ pixels) => timeline.charts.element.scrollBy(0, pixels);
    /** @type {[string[], () => void][]} */
    const actions = [
        [['w', '+', '='], () => timeline.zoom(1 / ZOOM_STEP)],
        [['s', '-'], () => timeline.zoom(ZOOM_STEP)],
        [['a', 'ArrowLeft'], () => timeline.pan(-PAN_STEP)],
        [['d', 'ArrowRight'], () => timeline.pan(PAN_STEP)],
        [['0'], () => timeline.showAll()],
        [['ArrowUp'], () => scroll(-54)],
        [['ArrowDown'], () => scroll(54)],
    ];
    const isArrow = key.startsWith('Arrow');
    if (timeline.element.hidden || (isArrow && !timeline.element.contains(/** @type {Node} */ (target)))) return false;
    const [, act] = actions.find(([keys]) => keys.includes(isArrow ? key : key.toLowerCase())) ?? [];
    act?.();
    return act !== undefined;
}
