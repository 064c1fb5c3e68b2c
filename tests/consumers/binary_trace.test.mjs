// Lets Chromium write a binary trace of its own start, and looks for what the page planted.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { parseTrace } from './devtools.mjs';
import { hotspan, launchChromium, scratchFolder } from './support.mjs';

const CATEGORIES = [
    '-*', 'devtools.timeline', 'disabled-by-default-devtools.timeline', 'disabled-by-default-devtools.timeline.stack',
    'disabled-by-default-v8.cpu_profiler', 'v8.execute', 'blink.user_timing', 'blink.console', 'loading',
];

/** Returns the page's own account of its measures. The trace is written when the browser ends. */
async function record(path) {
    const html = readFileSync(new URL('shop.html', import.meta.url));
    const server = createServer((_, reply) => reply.writeHead(200, { 'content-type': 'text/html' }).end(html));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const browser = await launchChromium([
        `--trace-startup=${CATEGORIES}`, `--trace-startup-file=${path}`, '--trace-startup-duration=0',
        '--trace-startup-format=proto',
    ]);
    try {
        const page = await browser.newPage();
        await page.goto(`http://127.0.0.1:${server.address().port}/`);
        await page.evaluate('window.ready');
        await page.click('#buy');
        await page.evaluate('window.painted');
        return await page.evaluate('performance.getEntriesByType("measure").map((entry) => entry.toJSON())');
    } finally {
        await browser.close();
        server.close();
    }
}

const folder = scratchFolder();
const path = join(folder, 'shop.pftrace');
const measures = await record(path);
assert.ok(existsSync(path), 'Chromium should have written a trace');
const ask = (...question) => JSON.parse(hotspan(...question, '-q', '-f', 'json', path));

test('it is read as a binary trace, with no loss', () => {
    const { inputs, warnings } = ask('stat');
    assert.equal(inputs[0].format, 'perfetto');
    assert.deepEqual(warnings.filter(({ level }) => level === 'loss'), []);
});

test('the measures have the lengths that the page saw', () => {
    const { rows } = ask('list', 'spans');
    assert.ok(measures.length > 0);
    for (const { name, duration } of measures) {
        // The page's clock is coarser than the trace's.
        assert.ok(rows.some((row) => row.name === name && Math.abs(row.dur_us - duration * 1000) < 1000), name);
    }
});

test('the planted functions, layouts and click are found', () => {
    const names = ask('top').rows.map((row) => row.name);
    assert.ok(names.includes('spin') && names.includes('resizeCards'), String(names));
    assert.ok(ask('list', 'reflows').rows.some((row) => row.function === 'resizeCards'));
    assert.ok(ask('list', 'handlers', '--min', '0').rows.some((row) => row.type === 'click'));
});

test('DevTools opens a cut of the longest task', async () => {
    const cut = join(folder, 'task.json');
    hotspan('cut', '-q', '-r', 'task@max', '-o', cut, path);
    const longest = Math.max(...ask('list', 'tasks').rows.map((row) => row.dur_us));
    const { processes } = (await parseTrace(cut)).data.Renderer;
    const entries = [...processes.values()].flatMap(({ threads }) => [...threads.values()].flatMap((t) => t.entries));
    assert.ok(entries.some((event) => event.name === 'RunTask' && event.dur === longest));
});
