// All that the controls choose is in the address, and all is drawn from there.

/**
 * @typedef {'thread' | 'range' | 'view' | 'zoom' | 'search' | 'pick' | 'function' | 'sort' | 'order' |
 *     'side' | 'loader' | 'theme' | 'open' | 'bar'} Setting
 * @typedef {Partial<Record<Setting, string>>} Settings
 */

// Browsers refuse to replace the address many times a second.
const QUIET_MS = 150;

let settings = new URLSearchParams(location.hash.slice(1));
let onChange = () => {};
let pendingWrite = 0;

/** @param {Setting} name */
export function setting(name) {
    return settings.get(name) ?? '';
}

/** @param {'pushState' | 'replaceState'} how */
function writeAddress(how) {
    clearTimeout(pendingWrite);
    pendingWrite = 0;
    try {
        history[how](null, '', `#${settings}`);
    } catch {
        // A sandboxed frame has no history, and the report works without one.
    }
}

/** @param {Settings} changes */
function apply(changes) {
    for (const [name, value] of Object.entries(changes)) {
        if (value) settings.set(name, value);
        else settings.delete(name);
    }
}

/**
 * @param {Settings} changes
 * @param {boolean} remembered Whether Back should undo it.
 */
export function change(changes, remembered = true) {
    if (pendingWrite) writeAddress('replaceState');
    const before = String(settings);
    apply(changes);
    writeAddress(remembered && String(settings) !== before ? 'pushState' : 'replaceState');
    onChange();
}

/**
 * For what changes many times a second, and is drawn by the caller.
 * @param {Settings} changes
 */
export function changeQuietly(changes) {
    apply(changes);
    clearTimeout(pendingWrite);
    pendingWrite = window.setTimeout(writeAddress, QUIET_MS, 'replaceState');
}

/** @param {string} range */
export function chooseRange(range, thread = setting('thread')) {
    change({ thread, range, view: '', zoom: '', function: '', pick: '' });
}

/** @param {import('./report.js').Frame} frame */
export function chooseFunction(frame) {
    change({ function: String(frame.number) }, false);
}

/** @param {() => void} draw */
export function followSettings(draw) {
    onChange = draw;
    addEventListener('hashchange', () => {
        // The theme is the reader's own, so Back leaves it alone.
        const theme = setting('theme');
        settings = new URLSearchParams(location.hash.slice(1));
        apply({ theme });
        writeAddress('replaceState');
        draw();
    });
    draw();
}
