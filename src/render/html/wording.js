// Times, events and commands as the page words them.
import { formatBytes, formatShare, formatTime } from './common.js';
import { report } from './report.js';

/** @typedef {import('./report.js').Stretch} Stretch */

/**
 * @param {number} us
 * @param {number} step The smallest difference that matters.
 */
export function formatMoment(us, step = 1000) {
    return `${(us / 1e6).toFixed(Math.max(0, Math.min(9, Math.ceil(6 - Math.log10(step) - 1e-9))))} s`;
}

/** @param {Stretch} stretch */
export function formatStretch({ start, end }) {
    const step = Math.min(1000, (end - start) / 20);
    return `${formatMoment(start, step)} to ${formatMoment(end, step)}`;
}

/** An amount of a panel. */
export const formatWeight = report.bytes ? formatBytes : formatTime;

/** @param {number} amount */
export function formatChange(amount) {
    return `${amount > 0 ? '+' : ''}${formatWeight(amount)}`;
}

/**
 * @param {number} time
 * @param {number} whole NaN if it is not known.
 * @param {boolean} isLow Whether the time may be too low.
 */
export function formatAmount(time, whole, isLow) {
    return `${isLow ? 'at least ' : ''}${formatWeight(time)}${Number.isNaN(whole) ? '' : `, ${formatShare(time, whole)}`}`;
}

/** @param {import('./report.js').Happening} event */
export function describeEvent({ id, name, subject, dur, start }) {
    const what = new Set([id.replace(/@\d+$/, '') === name ? '' : name, subject]);
    return [id, `${dur === null ? '' : `${formatTime(dur)} `}at ${formatMoment(start)}`, ...what].filter(Boolean).join(' · ');
}

/**
 * As -r takes it.
 * @param {Stretch} stretch
 */
export function asTimes({ start, end }) {
    return [start, end].map((us) => `${(us / 1000).toFixed(6).replace(/\.?0+$/, '')}ms`).join('..');
}

/**
 * The reverse of asTimes(), in any of the three units.
 * @param {string} text
 * @returns {Stretch | undefined}
 */
export function parseTimes(text) {
    const [start, end, more] = text.split('..').map((part) => {
        const [, number, unit] = /^(-?\d+(?:\.\d+)?)(us|ms|s)$/.exec(part) ?? [];
        return Math.round(Number(number) * (unit === 's' ? 1e9 : unit === 'ms' ? 1e6 : 1e3)) / 1000;
    });
    return end > start && Number.isFinite(end - start) && more === undefined ? { start, end } : undefined;
}

/**
 * Widened to round numbers, which are easier to read in a command.
 * @param {Stretch} stretch
 */
export function rounded({ start, end }) {
    const step = Math.max(0.001, 10 ** Math.floor(Math.log10((end - start) / 500)));
    return { start: Math.floor(start / step + 1e-6) * step, end: Math.ceil(end / step - 1e-6) * step };
}

/**
 * Quoted for the shell of the system that the report was made on.
 * @param {string} range
 */
export function rangeFlag(range) {
    if (!range) return '';
    if (/^\w[\w@+=:./-]*$/.test(range)) return ` -r ${range}`;
    return report.windows ? ` -r "${range.replace(/[`$“”„]/g, '`$&').replaceAll('"', '""')}"` : ` -r '${range.replaceAll("'", "'\\''")}'`;
}
