// Lets the page's modules load in Node. They read their data from the document as they are imported.
import { gzipSync } from 'node:zlib';

const stored = {
    frames: ['all', 'a', 'b', 'c', 'load', 'compile'].map((name, number) => [name, '', '', '', Number(number >= 4)]),
    panels: [{ thread: 0, id: '', tree: [[0, 0, 0, 0]], functions: [] }],
};
globalThis.document = {
    getElementById: () => ({ textContent: gzipSync(JSON.stringify(stored)).toString('base64') }),
    createElement: () => ({ append() {} }),
    body: { appendChild() {} },
};

/** The numbers of the frames. The last two belong to the module loader. */
export const [ALL, A, B, C, LOAD, COMPILE] = stored.frames.keys();

export const load = (name) => import(`../../src/render/html/${name}.js`);
