// Zoom and search for the SVG flame graph, which is complete without them.
import { byId, formatBytes, formatShare, formatTime, matcherFor } from './common.js';

const SVG = 'http://www.w3.org/2000/svg';
const NARROWEST_LABEL = 18;
const graph = byId('frames');
const statusLine = byId('status');
const restingStatus = `${statusLine.textContent} Click to zoom, Esc to go back, / to search.`;

// In preorder.
const boxes = Array.from(graph.children, (element) => {
    const [x, width] = (element.getAttribute('data-ns') ?? '').split(' ').map(Number);
    const [name, details] = (element.firstChild?.textContent ?? '').split('\n');
    const source = details.split(', ').slice(2).filter((part) => !part.startsWith('self ')).join(', ');
    return { element, x, width, y: Number(element.getAttribute('y')), name, source };
});
const boxOf = new Map(boxes.map((box) => [box.element, box]));
let zoomed = boxes[0];

/** @param {typeof zoomed} box */
function addLabel(box) {
    const label = box.element.appendChild(document.createElementNS(SVG, 'text'));
    label.setAttribute('x', '4');
    label.setAttribute('y', '13');
    label.textContent = box.name;
    return label;
}

/** @param {typeof zoomed} target */
function zoom(target) {
    zoomed = target;
    const pixels = document.documentElement.getBoundingClientRect().width;
    for (const box of boxes) {
        const from = Math.max(box.x, target.x);
        const share = (Math.min(box.x + box.width, target.x + target.width) - from) / target.width;
        box.element.setAttribute('display', share > 0 ? 'inline' : 'none');
        if (!(share > 0)) continue;
        box.element.setAttribute('x', `${(100 * (from - target.x)) / target.width}%`);
        box.element.setAttribute('width', `${100 * share}%`);
        box.element.classList.toggle('above', box.y < target.y);
        const fits = share * pixels >= NARROWEST_LABEL;
        const label = box.element.children[2] ?? (fits ? addLabel(box) : null);
        label?.setAttribute('display', fits ? 'inline' : 'none');
    }
}

/** @param {string} text */
function search(text) {
    const matches = matcherFor(text);
    let total = 0;
    let countedTo = 0;
    for (const box of boxes.slice(1)) {
        const found = matches(box.name) || (box.source !== '' && matches(box.source));
        box.element.classList.toggle('match', found);
        // A match inside another is counted already.
        if (found && box.x >= countedTo) {
            total += box.width;
            countedTo = box.x + box.width;
        }
    }
    statusLine.textContent = text
        ? `Matched ${restingStatus.includes('Pruned') ? 'at least ' : ''}${graph.hasAttribute('data-bytes') ? formatBytes(total) : formatTime(total / 1000)}, ${formatShare(total, boxes[0].width)}`
        : restingStatus;
}

function reset() {
    field.value = '';
    search('');
    zoom(boxes[0]);
}

/** They have a line of their own under the heading, so that they cover no text at any width. */
function addControls() {
    const holder = document.documentElement.appendChild(document.createElementNS(SVG, 'foreignObject'));
    for (const [name, value] of Object.entries({ x: '1%', y: 68, width: '98%', height: 28 })) holder.setAttribute(name, String(value));
    const add = (/** @type {string} */ tag) => holder.appendChild(document.createElementNS('http://www.w3.org/1999/xhtml', tag));
    const input = /** @type {HTMLInputElement} */ (add('input'));
    const button = add('button');
    input.placeholder = input.ariaLabel = 'Search';
    input.addEventListener('input', () => search(input.value));
    Object.assign(button, { id: 'reset', textContent: 'Reset', onclick: reset });
    for (const { style } of [input, button]) style.cssText = 'box-sizing:border-box;height:24px;margin-right:6px;padding:0 8px;font:inherit';
    return input;
}

const field = addControls();
graph.style.cursor = 'pointer';
graph.addEventListener('click', (event) => {
    const box = boxOf.get(/** @type {Element} */ (event.target).closest('svg') ?? graph);
    if (box) zoom(box);
});
addEventListener('keydown', (event) => {
    if (event.key === '/' && event.target !== field) {
        event.preventDefault();
        field.focus();
    } else if (event.key === 'Escape') {
        field.blur();
        reset();
    }
});
addEventListener('resize', () => zoom(zoomed));
search('');
zoom(zoomed);
