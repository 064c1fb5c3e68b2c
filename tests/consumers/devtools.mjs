// Loads a trace or profile into Chrome DevTools' own engine.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';

// The engine builds these for layout shifts, and Node has no such class.
globalThis.DOMRect ??= class {
    constructor(x = 0, y = 0, width = 0, height = 0) {
        Object.assign(this, { x, y, width, height, top: y, left: x, bottom: y + height, right: x + width });
    }
};

export const Trace = await import('@paulirish/trace_engine');

/** The engine's parsed trace: `data` has a member for each of its handlers. */
export async function parseTrace(path) {
    const stored = readFileSync(path);
    const json = JSON.parse((stored[0] === 0x1f ? gunzipSync(stored) : stored).toString());
    const file = json.nodes
        ? Trace.Helpers.SamplesIntegrator.SamplesIntegrator.createFakeTraceFromCpuProfile(json, 1)
        : json;
    const model = Trace.TraceModel.Model.createWithAllHandlers();
    await model.parse(file.traceEvents ?? file, { metadata: file.metadata ?? {} });
    return model.parsedTrace();
}

export const pageThread = ({ data }) => Trace.Handlers.Threads.threadsInTrace(data)
    .filter((thread) => thread.type === 'MAIN_THREAD' && thread.processIsOnMainFrame)
    .sort((a, b) => b.entries.length - a.entries.length)[0];

export const profileOf = ({ data }, { pid, tid }) => data.Samples.profilesInProcess.get(pid).get(tid).parsedProfile;

/** Microseconds of self time in the Bottom-up view of a thread, by "function NAME" or "event NAME". */
export function bottomUpTimes({ data }, thread) {
    const { TraceFilter, TraceTree } = Trace.Extras;
    const visible = new TraceFilter.VisibleEventsFilter(Trace.Styles.visibleTypes());
    const drawn = thread.entries.filter((event) => thread.entryToNode.has(event) && visible.accept(event));
    const root = new TraceTree.BottomUpRootNode(drawn, {
        textFilter: new TraceFilter.ExclusiveNameFilter([]),
        filters: [],
        startTime: data.Meta.traceBounds.min,
        endTime: data.Meta.traceBounds.max,
    });
    const sums = new Map();
    for (const { event, selfTime } of root.children().values()) {
        const key = event.callFrame ? `function ${event.callFrame.functionName || '(anonymous)'}` : `event ${event.name}`;
        sums.set(key, (sums.get(key) ?? 0) + selfTime);
    }
    return sums;
}

/** Microseconds of self time by function name, between two times on the file's clock. */
export function sampledTimes(model, from = -Infinity, to = Infinity) {
    const sums = new Map();
    for (let i = 0; i < model.samples.length; i++) {
        const inside = Math.min(to, model.timestamps[i + 1] * 1000) - Math.max(from, model.timestamps[i] * 1000);
        const name = model.nodeByIndex(i).functionName;
        if (inside > 0) sums.set(name, (sums.get(name) ?? 0) + inside);
    }
    return sums;
}
