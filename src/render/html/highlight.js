// Which frames and events the search, a link and the chosen function pick out.
import { matcherFor } from './common.js';
import { report } from './report.js';

/**
 * @typedef {import('./report.js').Frame} Frame
 * @typedef {import('./report.js').Link} Link
 * @typedef {object} Highlight
 * @property {string} key It differs if what is looked for does.
 * @property {((frame: Frame) => boolean) | null} matches Null if nothing is looked for.
 * @property {((event: import('./report.js').Happening) => boolean) | null} matchesEvent
 * @property {Link | undefined} link That was followed, if `matches` is of that.
 * @property {Frame | undefined} chosen
 * @property {boolean} foldsLoader Whether a run of the module loader's frames is drawn as one.
 */

export const LOADER_NAME = '(module loader)';

const FOLDERS_SHOWN = 2;

/**
 * An action's target, or else the end of the folder that a label leaves out.
 * @param {Frame} frame
 */
export function placeOfFrame({ folder, source }) {
    if (/^(\/\/|@)/.test(source) && !/:\d+$/.test(source)) return `of ${source}`;
    const parts = folder.split(/(?<=[\\/])/);
    return folder && `in ${parts.length > FOLDERS_SHOWN + 1 ? `…/${parts.slice(-FOLDERS_SHOWN).join('')}` : folder}`;
}

/**
 * @param {string} pick As the address has it: the number of a link, or "f" and that of a frame.
 * @returns {Link | undefined}
 */
export function linkOfPick(pick) {
    const [, isFrame, number] = /^(f?)(\d+)$/.exec(pick) ?? [];
    if (!isFrame) return report.links[Number(number)];
    return report.frames[Number(number)] && { frames: [Number(number)] };
}

/** @param {Link} link */
export function matcherOfLink({ frames }) {
    const numbers = new Set(frames);
    return (/** @type {Frame} */ { number }) => numbers.has(number);
}

/** @param {string} search */
function matchersOfSearch(search) {
    const matchesText = matcherFor(search);
    /** @type {boolean[]} By frame. A server may bring more frames while the search lasts. */
    const found = [];
    /** @type {Pick<Highlight, 'matches' | 'matchesEvent'>} */
    const matchers = {
        matches: ({ number, name, source, label }) =>
            (found[number] ??= matchesText(name) || (source !== '' && matchesText(source)) || (label !== name && matchesText(label))),
        matchesEvent: ({ id, name, subject }) => [id, name, subject].some(matchesText),
    };
    return matchers;
}

/**
 * A link comes before a search.
 * @param {{search: string, pick?: string, chosen?: Frame, wantsFolding: boolean}} asked
 * @returns {Highlight}
 */
export function highlightOf({ search, pick = '', chosen, wantsFolding }) {
    const link = linkOfPick(pick);
    /** @type {Pick<Highlight, 'matches' | 'matchesEvent'>} */
    const { matches, matchesEvent } = link
        ? { matches: matcherOfLink(link), matchesEvent: link.span ? ({ name }) => name === link.span : null }
        : search ? matchersOfSearch(search) : { matches: null, matchesEvent: null };
    const hits = matches ? report.frames.filter(matches) : [];
    return { key: link ? `pick ${pick}` : `search ${search}`, matches, matchesEvent, link, chosen,
        foldsLoader: wantsFolding && !(hits.length && hits.every(({ loader }) => loader)) };
}
