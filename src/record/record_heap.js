// The allocation profiles of `hotspan record --heap`.
'use strict';

const { pathToFileURL } = require('node:url');

/**
 * @typedef {import('node:inspector').HeapProfiler.SamplingHeapProfileNode} HeapNode
 * @typedef {import('node:inspector').Profiler.ProfileNode} CpuNode
 * @typedef {import('node:inspector').Runtime.CallFrame} CallFrame
 */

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

/** The scripts of `record` itself, and those of their functions that call nothing of the program's. */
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
 * Ways to tell a function, the surest first.
 * @param {CallFrame} frame
 * @param {CallFrame} caller
 */
function keysOf(frame, caller) {
    const key = `${frame.scriptId} ${frame.functionName}`;
    return [`${key}\n${caller.scriptId} ${caller.functionName}`, key];
}

/**
 * V8 looks up a heap profile's positions only at the end, when it may have collected a script that
 * has run. The CPU profile took its own in time. Where several functions fit, only the URL is known.
 * A CommonJS file also gets the same URL in both, in place of its path.
 * @param {HeapNode} head
 * @param {CpuNode[]} cpuNodes
 */
function placeAsInCpuProfile(head, cpuNodes) {
    const frames = new Map(cpuNodes.map((node) => [node.id, node.callFrame]));
    const placed = (/** @type {CallFrame | undefined} */ frame) => (frame?.url ? [frame] : []);
    const urls = new Map([...frames.values()].flatMap(placed).map((frame) => [frame.scriptId, frame.url]));
    /** @type {Map<string, CallFrame | null>} */
    const known = new Map();
    for (const { callFrame: caller, children = [] } of cpuNodes)
        for (const frame of children.flatMap((id) => placed(frames.get(id))))
            for (const key of keysOf(frame, caller)) {
                const other = known.has(key) ? known.get(key) : frame;
                const isSame = other?.lineNumber === frame.lineNumber && other.columnNumber === frame.columnNumber;
                known.set(key, isSame ? frame : null);
            }
    for (const { callFrame: caller, children } of heapNodes(head))
        for (const node of children) {
            const { scriptId, url } = node.callFrame;
            const [found] = url ? [] : keysOf(node.callFrame, caller).flatMap((key) => known.get(key) ?? []);
            const asInCpu = urls.get(scriptId) ?? (url.startsWith('/') ? pathToFileURL(url).href : url);
            node.callFrame = found ?? { ...node.callFrame, url: asInCpu };
        }
}

/**
 * Leaves out what the recording itself allocated, and says whether freed objects count.
 * @param {{head: HeapNode, samples?: {nodeId: number}[]}} profile it is changed
 * @param {CpuNode[]} cpuNodes of the same thread
 * @param {string} nodeVersion
 */
function finishHeapProfile({ head, samples = [] }, cpuNodes, nodeVersion) {
    placeAsInCpuProfile(head, cpuNodes);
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
