// The ways in which the page depends on where its data comes from. These are a file's, and
// render/live/live.js replaces them before the page starts.
import { resolveRange } from './ranges.js';
import { ofThread, report } from './report.js';
import { Timeline } from './timeline.js';

export const dataSource = {
    resolveRange,
    makeTimeline: () => new Timeline(),
    /** @param {number} thread */
    rangesToOffer: (thread) => ofThread(report.panels, thread).map(({ id }) => id).filter(Boolean),
    /** @type {(choice: import('./ranges.js').Choice, highlight: import('./highlight.js').Highlight) => void} */
    drawMore() {},
};
