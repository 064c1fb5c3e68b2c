// What the SVG and the page share.

/**
 * @param {number} amount
 * @param {number} scale
 * @param {string} unit
 */
function inThreeDigits(amount, scale, unit) {
    const whole = scale === 1 && Number.isInteger(amount);
    // A half rounds up, even where the nearest double lies just below it.
    const value = Math.abs(amount) / scale + 1e-9;
    return `${amount < 0 ? '-' : ''}${value.toFixed(whole || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2)} ${unit}`;
}

/**
 * As on the command line.
 * @param {number} us
 */
export function formatTime(us) {
    const size = Math.abs(us);
    if (size === 0) return '0';
    const [scale, unit] = size >= 999500 ? [1e6, 's'] : size >= 999.5 ? [1e3, 'ms'] : [1, 'us'];
    return inThreeDigits(us, scale, unit);
}

/** @param {number} bytes */
export function formatBytes(bytes) {
    const units = ['B', 'kB', 'MB', 'GB', 'TB'];
    const step = Math.max(0, units.findLastIndex((_, i) => Math.abs(bytes) >= 0.9995 * 1000 ** i));
    return inThreeDigits(Math.round(bytes), 1000 ** step, units[step]);
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function formatShare(part, whole) {
    return `${(whole > 0 ? (100 * part) / whole : 0).toFixed(1)}%`;
}

/**
 * A search matches as plain text, which "(program)" and "operator[]" need, or as an expression.
 * @param {string} search
 * @returns {(text: string) => boolean}
 */
export function matcherFor(search) {
    const plain = search.toLowerCase();
    let expression = /$./;
    try {
        expression = new RegExp(search, 'i');
    } catch {
        // Half of an expression is still text.
    }
    return (text) => search !== '' && (text.toLowerCase().includes(plain) || expression.test(text));
}

/**
 * An element that hotspan wrote into the document.
 * @param {string} id
 */
export function byId(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}
