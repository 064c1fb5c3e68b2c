// Which frames the search and the chosen function pick out.
import { matcherFor } from './common.js';
import { report } from './report.js';

/**
 * @typedef {import('./report.js').Frame} Frame
 * @typedef {object} Highlight
 * @property {((frame: Frame) => boolean) | null} matches Null if nothing is looked for.
 * @property {((text: string) => boolean) | null} matchesText
 * @property {Frame | undefined} chosen
 * @property {boolean} foldsLoader Whether a run of the module loader's frames is drawn as one.
 */

export const LOADER_NAME = '(module loader)';

/**
 * @param {string} search
 * @param {Frame | undefined} chosen
 * @param {boolean} wantsFolding
 * @returns {Highlight}
 */
export function highlightOf(search, chosen, wantsFolding) {
    if (!search) {
        // A diff has no table of callers, so there a chosen function stands out as a match does.
        const matches = report.compares && chosen ? (/** @type {Frame} */ frame) => frame === chosen : null;
        return { matches, matchesText: null, chosen, foldsLoader: wantsFolding };
    }
    const matchesText = matcherFor(search);
    const found = report.frames.map(({ name, source, label }) =>
        matchesText(name) || (source !== '' && matchesText(source)) || (label !== name && matchesText(label)));
    const hits = report.frames.filter(({ number }) => found[number]);
    return { matches: ({ number }) => found[number], matchesText, chosen,
        foldsLoader: wantsFolding && !(hits.length && hits.every(({ loader }) => loader)) };
}

/**
 * A search that matches that name and no longer one.
 * @param {string} name
 */
export function searchForName(name) {
    return `^${name.replace(/[\\^$.|?*+()[\]{}]/g, '\\$&')}$`;
}
