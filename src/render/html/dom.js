// Elements, and the one tooltip.

/**
 * An element with its children, of which strings stay text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
}

/**
 * A command that can be copied with one click.
 * @param {string} id
 */
export function commandLine(id) {
    const code = make('code', { id });
    const button = make('button', { id: `copy-${id}`, className: 'control' }, 'Copy');
    button.onclick = async () => {
        getSelection()?.selectAllChildren(code);
        try {
            await navigator.clipboard.writeText(code.textContent ?? '');
            button.textContent = 'Copied';
        } catch {
            button.textContent = 'Press Ctrl+C';
        }
    };
    const set = (/** @type {string} */ text) => {
        code.textContent = text;
        button.textContent = 'Copy';
    };
    return { element: make('span', { className: 'command-line' }, code, button), set };
}

/** @typedef {{title: string, source?: string, lines: string[]}} Tip */

const tip = document.body.appendChild(make('div', { id: 'tip', hidden: true, role: 'status' }));

/** @param {Tip} [content] Without it, the tooltip goes. */
export function showTip(content, x = 0, y = 0) {
    tip.hidden = !content;
    if (!content) return;
    tip.replaceChildren(make('b', {}, content.title), make('div', { className: 'dim' }, content.source ?? ''),
        ...content.lines.map((line) => make('div', {}, line)));
    tip.style.left = '0';
    const fitsBelow = y + 24 + tip.offsetHeight < innerHeight;
    tip.style.top = `${fitsBelow ? y + 16 : y - tip.offsetHeight - 12}px`;
    tip.style.left = `${Math.max(0, Math.min(x + 12, innerWidth - tip.offsetWidth - 20))}px`;
}
