// Zoom and search for the SVG flame graph, which is complete without them.
import { byId, formatShare, formatTime, matcherFor } from './common.js';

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
        ? `Matched ${restingStatus.includes('Pruned') ? 'at least ' : ''}${formatTime(total / 1000)}, ${formatShare(total, boxes[0].width)}`
        : restingStatus;
}

function addSearchField() {
    const holder = document.documentElement.appendChild(document.createElementNS(SVG, 'foreignObject'));
    const place = { x: '99%', y: 6, width: 190, height: 28, transform: 'translate(-190)' };
    for (const [name, value] of Object.entries(place)) holder.setAttribute(name, String(value));
    const input = /** @type {HTMLInputElement} */ (
        holder.appendChild(document.createElementNS('http://www.w3.org/1999/xhtml', 'input'))
    );
    input.placeholder = input.ariaLabel = 'Search';
    input.style.cssText = 'box-sizing:border-box;width:100%;padding:3px 6px;font:inherit';
    input.addEventListener('input', () => search(input.value));
    return input;
}

const field = addSearchField();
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
        field.value = '';
        field.blur();
        search('');
        zoom(boxes[0]);
    }
});
addEventListener('resize', () => zoom(zoomed));
search('');
zoom(zoomed);
