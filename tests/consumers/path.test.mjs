// Records a click that waits for a timer, a fetch and a worker while an interval ticks, and follows its path.
/* global window */
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { hotspan, launchChromium, scratchFolder } from './support.mjs';

const [TIMER, FETCH, WORKER] = [240, 400, 360];
const CATEGORIES = [
    '-*', 'devtools.timeline', 'disabled-by-default-devtools.timeline', 'disabled-by-default-devtools.timeline.stack',
    'disabled-by-default-v8.cpu_profiler', 'v8.execute', 'blink.user_timing',
];
const FILES = {
    '/': '<button id="find">Find</button><script src="/app.js"></script>',
    '/app.js': `
        const worker = new Worker('/worker.js');
        const nextMessage = () => new Promise((resolve) => { worker.onmessage = resolve; });
        window.ready = nextMessage();
        setInterval(function tick() { window.ticks = (window.ticks ?? 0) + 1; }, 23);
        function debounce(action) { setTimeout(action, ${TIMER}); }
        function askServer(action) { fetch('/find').then((reply) => reply.text()).then(action); }
        window.found = new Promise((resolve) => {
            document.querySelector('#find').onclick = () => {
                performance.mark('asked');
                debounce(() => askServer(() => {
                    worker.onmessage = () => resolve(performance.mark('answered').name);
                    worker.postMessage('rank');
                }));
            };
        });`,
    '/worker.js': `
        function rankResults() {
            let sum = 0;
            for (const end = Date.now() + ${WORKER}; Date.now() < end;) {
                for (let i = 0; i < 1e5; i++) sum = (sum * 31 + i) % 1000003;
            }
            return sum;
        }
        onmessage = () => postMessage(rankResults());
        postMessage('ready');`,
};

async function record(path) {
    const server = createServer(({ url }, reply) => {
        reply.setHeader('content-type', url.endsWith('.js') ? 'text/javascript' : 'text/html');
        setTimeout(() => reply.end(FILES[url] ?? 'found'), url === '/find' ? FETCH : 0);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const browser = await launchChromium();
    try {
        const page = await browser.newPage();
        await browser.startTracing(page, { path, categories: CATEGORIES });
        await page.goto(`http://127.0.0.1:${server.address().port}/`);
        await page.evaluate(() => window.ready.then(() => true));
        await page.click('#find');
        await page.evaluate(() => window.found);
        await browser.stopTracing();
    } finally {
        await browser.close();
        server.close();
    }
}

const path = join(scratchFolder(), 'chain.json');
await record(path);
const ask = (...question) => JSON.parse(hotspan(...question, '-q', '-f', 'json', '-r', 'asked..answered', path));

test('the path has the timer, the fetch and the worker, in that order', () => {
    const { rows } = ask('list', 'path');
    const planted = rows.filter((row) => ['debounce', 'askServer', 'rankResults'].includes(row.function) && row.dur_us > 1e5);
    assert.deepEqual(planted.map((row) => [row.kind, row.function]),
        [['timer', 'debounce'], ['network', 'askServer'], ['run', 'rankResults']]);
    [TIMER, FETCH, WORKER].forEach((least, i) => assert.ok(planted[i].dur_us >= (least - 2) * 1000, JSON.stringify(planted[i])));
    assert.notEqual(planted[2].tid, planted[0].tid);
    assert.ok(!rows.some((row) => row.kind === 'timer' && row.function !== 'debounce'), 'the interval is no cause');
    assert.ok(Math.abs(rows.reduce((sum, row) => sum + row.dur_us, 0) - ask('stat').rows[0].wall_us) < 0.01);
});

test('the verdict tells the same story', () => {
    const { text } = ask('report').sections.at(-1).rows.find((row) => row.kind === 'verdict');
    assert.match(text, /debounce set a timer .*askServer fetched find .*rankResults .*ran in worker\.js/);
});
