// Records a fresh trace with headless Chromium, and holds hotspan to DevTools' engine on it.
/* global window */
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { Trace, bottomUpTimes, pageThread, parseTrace, profileOf, sampledTimes } from './devtools.mjs';
import { hotspan, launchChromium, scratchFolder } from './support.mjs';

const CATEGORIES = [
    '-*', 'devtools.timeline', 'disabled-by-default-devtools.timeline', 'disabled-by-default-devtools.timeline.frame',
    'disabled-by-default-devtools.timeline.stack', 'disabled-by-default-v8.cpu_profiler', 'v8.execute',
    'blink.user_timing', 'blink.console', 'loading',
];

async function record(path) {
    const html = readFileSync(new URL('shop.html', import.meta.url));
    const server = createServer((_, reply) => reply.writeHead(200, { 'content-type': 'text/html' }).end(html));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const browser = await launchChromium();
    try {
        const page = await browser.newPage();
        await browser.startTracing(page, { path, categories: CATEGORIES });
        await page.goto(`http://127.0.0.1:${server.address().port}/`);
        await page.evaluate(() => window.ready);
        await page.click('#buy');
        await page.evaluate(() => window.painted);
        await browser.stopTracing();
    } finally {
        await browser.close();
        server.close();
    }
}

const path = join(scratchFolder(), 'shop.json');
await record(path);
const parsed = await parseTrace(path);
const { data } = parsed;
const main = pageThread(parsed);
const zero = data.Meta.traceBounds.min;
const ask = (...question) => JSON.parse(hotspan(...question, '-q', '-f', 'json', path));
const [metrics] = ask('stat').rows;

const spans = (rows) => rows.map((row) => [row.start_us, row.dur_us]);
const spansOf = (events) => events.map(({ ts, dur }) => [ts - zero, dur]).sort((a, b) => a[0] - b[0]);
const slices = (...names) => main.entries.filter((event) => event.ph === 'X' && names.includes(event.name));

function assertSame(found, expected) {
    assert.ok(expected.length > 0, 'the page should have caused some');
    assert.deepEqual(found, expected);
}

test('the thread and the length of the recording', () => {
    const [thread] = ask('top').threads;
    assert.deepEqual([thread.pid, thread.tid], [String(main.pid), String(main.tid)]);
    assert.equal(metrics.wall_us, data.Meta.traceBounds.range);
});

test('long tasks', () => {
    const long = data.Warnings.perWarning.get('LONG_TASK').filter(({ pid, tid }) => pid === main.pid && tid === main.tid);
    assertSame(spans(ask('list', 'tasks').rows), spansOf(long));
});

test('self time of slices', () => {
    const { entryToNode } = Trace.Helpers.TreeHelpers.treify(main.entries.filter((event) => !event.callFrame));
    for (const name of ['Layout', 'UpdateLayoutTree', 'FunctionCall', 'EventDispatch']) {
        const nodes = [...entryToNode].filter(([event]) => event.name === name);
        const [row] = ask('top', '--by', 'event', '--name', `^${name}$`).rows;
        assert.equal(row.self_us, nodes.reduce((sum, [, node]) => sum + node.selfTime, 0), name);
    }
});

test('sampled time of functions', () => {
    const expected = sampledTimes(profileOf(parsed, main));
    const { rows } = ask('top');
    for (const name of ['spin', 'resizeCards']) {
        const found = rows.find((row) => row.name === name).self_us;
        assert.ok(Math.abs(found - expected.get(name)) <= 2, `${name}: ${found} us, and not ${expected.get(name)}`);
    }
});

// The two agree on the slices, and differ on who owns the rest of a sample that a slice cuts short. A loaded machine
// makes samples long, so the allowance grows with the longest ones. Collections are left out, since DevTools gives
// some of their time to the samples inside them.
test('native stacks and the Bottom-up view', () => {
    const expected = bottomUpTimes(parsed, main);
    const found = new Map();
    for (const { kind, name, self_us: self } of ask('top', '--native').rows) {
        found.set(`${kind} ${name}`, (found.get(`${kind} ${name}`) ?? 0) + self);
    }
    const { timestamps } = profileOf(parsed, main);
    const intervals = timestamps.slice(1).map((time, i) => (time - timestamps[i]) * 1000).sort((a, b) => b - a);
    const longestSamples = intervals[0] + intervals[1] + intervals[2];
    const assertNear = (key) => assert.ok(
        Math.abs(found.get(key) - expected.get(key)) <= 0.05 * expected.get(key) + longestSamples,
        `${key}: ${found.get(key)} us, and not ${expected.get(key)}`,
    );
    for (const name of ['Layout', 'UpdateLayoutTree', 'Paint']) assertNear(`event ${name}`);
    for (const name of ['spin', 'resizeCards']) assertNear(`function ${name}`);

    const forced = ask('tree', '--native', '--callers', '--focus', '^resizeCards$', '--name', '^Layout$').rows;
    assert.ok(forced.some((row) => row.depth === 0 && row.kind === 'event'), 'Layout should be under resizeCards');
});

test('forced layouts and collections', () => {
    const forced = slices('Layout', 'UpdateLayoutTree')
        .filter((event) => event.args.beginData?.stackTrace?.[0].functionName === 'resizeCards');
    const [row] = ask('list', 'reflows', '--name', '^resizeCards$').rows;
    assert.ok(forced.length >= 40);
    assert.deepEqual([row.count, row.total_us], [forced.length, forced.reduce((sum, { dur }) => sum + dur, 0)]);
    assertSame(spans(ask('list', 'gc', '--name', '^M..orGC$').rows), spansOf(slices('MinorGC', 'MajorGC')));
});

test('marks and measures', () => {
    assertSame(ask('list', 'marks').rows.map((row) => row.name), data.UserTimings.performanceMarks.map(({ name }) => name));
    assertSame(spans(ask('list', 'spans').rows), spansOf(data.UserTimings.performanceMeasures));
});

test('inputs, layout shift and paints', () => {
    assertSame(spans(ask('list', 'inputs').rows), spansOf(data.UserInteractions.interactionEventsWithNoNesting));
    assert.equal(metrics.inp_us, data.UserInteractions.longestInteractionEvent.dur);
    assert.ok(metrics.cls > 0 && Math.abs(metrics.cls - data.LayoutShifts.sessionMaxScore) < 1e-9);
    const scores = [...data.PageLoadMetrics.metricScoresByFrameId.get(data.Meta.mainFrameId).values()].at(-1);
    assert.deepEqual([metrics.fcp_us, metrics.lcp_us], [scores.get('FCP').timing, scores.get('LCP').timing]);
});

test('requests', () => {
    const finished = ask('list', 'requests').rows.filter((row) => row.url.endsWith('/offers'));
    assertSame(finished.map((row) => [row.url, row.status, row.bytes]), data.NetworkRequests.byTime
        .map(({ args }) => args.data).filter(({ url }) => url.endsWith('/offers'))
        .map(({ url, statusCode, encodedDataLength }) => [url, statusCode, encodedDataLength]));
});
