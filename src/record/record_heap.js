// The allocation profiles of `hotspan record --heap`.
'use strict';

/** @typedef {import('node:inspector').HeapProfiler.SamplingHeapProfileNode} HeapNode */

/**
 * The parameters of HeapProfiler.startSampling. V8 holds every sample until the end, so they are
 * further apart than in DevTools, though closer than under --heap-prof.
 */
const HEAP_SAMPLING = {
    samplingInterval: 128 << 10,
    includeObjectsCollectedByMajorGC: true,
    includeObjectsCollectedByMinorGC: true,
};

/** An older Node ignores the last two of those. */
const FIRST_NODE_WITH_FREED = 19;

/** The scripts of `record` itself. No program has them on a stack, but for the functions that they wrap. */
const OWN_SCRIPT = /\/\.preload\/node_modules\/record_\w+\.js$/;
const OWN_CALLS = new Set(['noteTurn', 'start', 'stopProfilers']);

/**
 * Parents come before their children.
 * @param {HeapNode} head
 */
function heapNodes(head) {
    const nodes = [head];
    for (const node of nodes) for (const child of node.children) nodes.push(child);
    return nodes;
}

/**
 * Leaves out what the recording itself allocated, and says whether freed objects count.
 * @param {{head: HeapNode, samples?: {nodeId: number}[]}} profile it is changed
 * @param {string} nodeVersion
 */
function finishHeapProfile({ head, samples = [] }, nodeVersion) {
    const isOwn = (/** @type {HeapNode} */ node) => OWN_SCRIPT.test(node.callFrame.url);
    for (const node of heapNodes(head)) {
        node.children = node.children.filter((child) => !(isOwn(child) && OWN_CALLS.has(child.callFrame.functionName)));
        if (isOwn(node)) node.selfSize = 0;
    }
    const weighed = new Set(heapNodes(head).map((node) => node.selfSize && Reflect.get(node, 'id')));
    const includesFreed = parseInt(nodeVersion) >= FIRST_NODE_WITH_FREED;
    return { head, samples: samples.filter(({ nodeId }) => weighed.has(nodeId)), metadata: { includesFreed } };
}

module.exports = { HEAP_SAMPLING, finishHeapProfile, heapNodes };
