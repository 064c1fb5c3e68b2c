// The page of `hotspan view` in Chromium, against the command line.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { MARKUP, onView, profile, rowsIn, slice, tableNames, threadName, times, tipLines } from './pictures_support.mjs';
import { hotspan, inRepository, launchChromium, recorded, scratchFolder } from './support.mjs';
import { CHROME, compareBars, compareTotals, entryOf, testMainViews } from './view_main.mjs';
import {
    GUTTER, clickOn, factsIn, findLane, goTo, laneRow, rowsOfCommand, scaleOf, settled, timesText, tipsAt, viewerOf,
} from './view_support.mjs';

const browser = await launchChromium();
after(() => browser.close());
const view = viewerOf(browser);
const folder = scratchFolder();

function written(name, content) {
    writeFileSync(join(folder, name), JSON.stringify(content).replaceAll('"BIG"', '18446744073709551615'));
    return join(folder, name);
}

/** 100 threads, of which the last is the least busy. The first has markup in all of its texts. */
const CROWD = written('crowd.json', [
    ...Array.from({ length: 100 }, (_, i) => [threadName(i + 1, i ? `worker ${i + 1}` : MARKUP), slice(`job ${i + 1}`, 1000, 100000 - 100 * i, i + 1)]).flat(),
    { ...slice(MARKUP, 2000, 90000), args: { [MARKUP]: MARKUP, id: 'BIG', deep: { list: [1.5, null], none: {} } } },
]);

testMainViews('in Chromium', view);

test('a binary trace has the totals of top and the bars of sql', async () => {
    const file = inRepository('testdata/perfetto/planted.pftrace.gz');
    const { pid, tid } = rowsOfCommand('list', 'threads', file).find(({ name }) => name === 'Compositor');
    await view([file], async (page) => {
        await compareTotals(page, file, { flags: ['--native'], rounds: 3, seed: 424242 });
        await compareBars(page, file, { pid, tid, rounds: 3, seed: 987654 });
    });
});

test("PyTorch's threads add up together, and its bars are those of sql", () => view([recorded('pytorch/rank-0.json.gz')], async (page) => {
    await compareTotals(page, recorded('pytorch/rank-0.json.gz'), { flags: ['--by=event'], rounds: 4, seed: 555555 });
    await compareBars(page, recorded('pytorch/rank-0.json.gz'), { pid: 23913, tid: 23913, rounds: 4, seed: 13579 });
}));

test('a profile has the totals of top, and a function the lines of annotate', async () => {
    const file = recorded('node-hot-noinline.cpuprofile');
    await view([file], async (page) => {
        await compareTotals(page, file, { flags: [], rounds: 4, seed: 24680 });
        await goTo(page, { range: '50ms..400ms' });
        const [name] = await tableNames(page);
        await page.locator('#table .function').first().click();
        await settled(page);
        const shown = await page.locator('#source-lines tr').evaluateAll((all) =>
            all.map(({ cells: [time, line] }) => [Number(line.textContent) || null, Number(time.dataset.value ?? 0)]));
        assert.deepEqual(shown, rowsOfCommand('annotate', `^${name}$`, file, '-r50ms..400ms').map((row) => [row.line, row.self_us]));
    });
});

test('a range has the steps of list path, each on its thread, and its cut is a download', () => {
    const range = 'code/willLoadExtensions..code/didLoadExtensions';
    return view([CHROME, '-r', range], async (page) => {
        const steps = rowsOfCommand('list', 'path', CHROME, '-r', range, '-n0');
        const threads = [...new Set(steps.map(({ tid }) => tid))];
        assert.equal(threads.length, 2);
        await goTo(page, { range, view: '4s..8s' });
        const scale = await scaleOf(page, 4e6, 8e6);
        const tips = await tipsAt(page, 'tracks', steps.map((step) => [scale.x(step.start_us + step.dur_us / 2), 28 + 18 * threads.indexOf(step.tid)]));
        assert.deepEqual(tips.map(([kind, thread]) => [kind, /:(\d+)/.exec(thread)[1]]),
            steps.map(({ kind, guessed, tid }) => [guessed ? `${kind} (guessed)` : kind, tid]));

        const [download] = await Promise.all([page.waitForEvent('download'), page.click('#download')]);
        hotspan('cut', CHROME, '-r', range, '-o', join(folder, 'cut.json.gz'));
        assert.equal(download.suggestedFilename(), 'cut.json.gz');
        assert.ok(gunzipSync(readFileSync(await download.path())).equals(gunzipSync(readFileSync(join(folder, 'cut.json.gz')))));
    });
});

test('a task is scheduled by what list tasks says, and a link in the findings chooses its task', () => view([CHROME], async (page) => {
    const tasks = rowsOfCommand('list', 'tasks', CHROME, '-n0');
    for (const task of [...tasks.filter((own) => own.scheduled_by), tasks[11]]) {
        await goTo(page, { bar: [0, 0, task.start_us, task.start_us + task.dur_us].join('_') });
        assert.equal(/from (\S+)/.exec((await factsIn(page, 'bar-times'))['Scheduled by'] ?? '')?.[1] ?? null, task.scheduled_by, task.id);
    }
    await page.locator('#findings button', { hasText: 'task@6' }).click();
    await settled(page);
    assert.deepEqual((await rowsIn(page, 'table'))[0].slice(0, 2),
        rowsOfCommand('top', '--native', CHROME, '-rtask@6', '-n1').map(({ name, self_us: self }) => [name, self])[0]);
    const [start, end] = await onView(page);
    assert.ok(Math.abs((start + end) / 2 - (tasks[5].start_us + tasks[5].dur_us / 2) / 1000) < 2);
}));

test('any of a hundred threads opens beside the others, by the mouse or the keys', () => view([CROWD], async (page) => {
    assert.equal(await page.locator('#thread option').count(), 101);
    await goTo(page, { open: 'none' });
    for (const tid of [100, 99]) await clickOn(page, 'chart', 40, (await findLane(page, `worker ${tid} `)) + 5);
    await page.waitForURL(/open=98_99/);
    await page.reload();
    for (const tid of [99, 100]) {
        assert.equal((await tipsAt(page, 'chart', [[GUTTER + 50, (await findLane(page, `worker ${tid} `)) + laneRow(0)]]))[0][0], `job ${tid}`);
    }
    await page.focus('#chart');
    for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
    await settled(page);
    for (const key of ['ArrowDown', 'w']) await page.keyboard.press(key);
    await settled(page);
    await page.keyboard.press('ArrowDown');
    assert.deepEqual((await tipLines(page)).slice(0, 2), [MARKUP, '90.0 ms at 0.001 s']);
    await page.keyboard.press('Enter');
    await settled(page);
    assert.deepEqual(await factsIn(page, 'args'),
        { [MARKUP]: MARKUP, id: '18446744073709551615', 'deep.list.0': '1.5', 'deep.list.1': 'null', 'deep.none': '{}' });
    await page.click('#add-up-bar');
    await settled(page);
    assert.deepEqual(await rowsIn(page, 'table'), [[MARKUP, 90000, 90000], ['job 1', 0, 90000]]);
}));

test('a track opens like a thread, with the totals of --track', async () => {
    const stamp = (name, start, end) => ({ name: 'TimeStamp', ph: 'I', pid: 1, tid: 1, ts: end, cat: 'devtools.timeline',
        args: { data: { name, message: name, start, end, track: 'Orders', trackGroup: 'Shop' } } });
    const file = written('tracks.json', [threadName(1, 'CrRendererMain'), slice('RunTask', 1000, 100000), stamp('pay', 21000, 41000), stamp('order', 11000, 81000)]);
    await view([file], async (page) => {
        await page.selectOption('#thread', await entryOf(page, 'Shop/Orders'));
        await settled(page);
        assert.deepEqual(await rowsIn(page, 'table'), [['order', 50000, 70000], ['pay', 20000, 20000]]);
        const [top, scale] = [await findLane(page, 'Shop/Orders'), await scaleOf(page, 0, 100000)];
        assert.deepEqual(await tipsAt(page, 'chart', [[scale.x(30000), top + laneRow(1)]]), [['pay', '20.0 ms at 0.020 s']]);
        await compareTotals(page, file, { thread: 'Shop/Orders', flags: ['--by=event', '--track=Orders'], rounds: 3, seed: 1357911 });
    });
});

test('a zoom brings the marks and the points of a counter that the whole recording has too many of', async () => {
    const file = written('many.json', [threadName(1, 'CrRendererMain'), slice('RunTask', 1000, 1000000),
        ...Array.from({ length: 10000 }, (_, i) => ({ name: 'depth', ph: 'C', pid: 1, tid: 1, ts: 1000 + 100 * i, args: { value: i } })),
        ...Array.from({ length: 1000 }, (_, i) => ({ name: `step ${i}`, ph: 'R', pid: 1, tid: 1, ts: 1000 + 1000 * i, cat: 'blink.user_timing' }))]);
    await view([file], async (page) => {
        await goTo(page, { view: '899.5ms..900.5ms' });
        const scale = await scaleOf(page, 899500, 900500);
        const tipsThrough = async (time) => (await tipsAt(page, 'chart', Array.from({ length: 30 }, (_, i) => [scale.x(time), 4 * i]))).flat();
        assert.ok((await tipsThrough(900000)).includes('step 900'));
        assert.ok((await tipsThrough(900350)).includes('depth: 9,003 at 0.900 s'));
    });
});

test('timings that overlap are counted, and then get a row each', async () => {
    const timing = (i, ph, ts) => ({ name: `load ${i}`, ph, pid: 1, tid: 1, ts, id: i, cat: 'blink.user_timing' });
    const file = written('parallel.json', [threadName(1, 'CrRendererMain'), slice('RunTask', 1000, 40000),
        ...Array.from({ length: 9 }, (_, i) => [timing(i, 'b', 1000), timing(i, 'e', 41000 - 1000 * i)]).flat()]);
    await view([file], async (page) => {
        const column = async () => (await tipsAt(page, 'chart', Array.from({ length: 200 }, (_, y) => [600, y])));
        const names = async () => [...new Set((await column()).map(([title]) => title).filter((title) => title?.startsWith('load')))];
        assert.equal((await names()).length, 5);
        await clickOn(page, 'chart', 600, (await column()).findIndex(([, action]) => action === 'Click for all 9 rows') + 4);
        assert.deepEqual(await names(), Array.from({ length: 9 }, (_, i) => `load ${i}@1`));
        const first = await findLane(page, 'CrRendererMain');
        await clickOn(page, 'chart', 600, (await column()).findIndex(([, action]) => action === 'Click for fewer rows') + 4);
        assert.equal(await findLane(page, 'CrRendererMain'), first - 4 * 16);
    });
});

test('a search names the other threads that match, and the callers say whose they are', () => view([CHROME], async (page) => {
    const inMain = new Set(rowsOfCommand('top', CHROME, '-n0').map(({ name }) => name));
    const { name, total_us: total } = rowsOfCommand('top', '--native', CHROME, '-t23456:23555', '-n0')
        .find((row) => /^\w{12,}$/.test(row.name) && row.url && !inMain.has(row.name));
    await goTo(page, { search: `^${name}$` });
    assert.equal(await page.textContent('#matched'), 'No match in this thread');
    await page.locator('#other-matches button', { hasText: 'DedicatedWorker' }).click();
    await settled(page);
    assert.deepEqual((await rowsIn(page, 'table')).map(([own, , time]) => [own, time]), [[name, total]]);

    const tasks = rowsOfCommand('list', 'tasks', CHROME, '-n0');
    await page.setViewportSize({ width: 800, height: 1400 });
    await goTo(page, { range: 'task@4', view: timesText(tasks[5].start_us, tasks[5].start_us + tasks[5].dur_us) });
    await clickOn(page, 'chart', 500, (await findLane(page, '23456:23456')) + laneRow(0));
    assert.match(await page.textContent('#neighbours-range'), /^All of its calls in task@4 .* The chosen bar is not among them/);
    assert.ok((await page.locator('#callees .ends').first().boundingBox()).width > 60);
    assert.equal(await page.locator('#range option[value^="task@"]').count(), tasks.length);
}));

test("the findings' routes lead to all their requests, and a name that may be another function's to nothing", async () => {
    const request = (id, start) => [['b', start, {}], ['e', start + 80000, { data: { url: '/login', statusCode: 200 } }]]
        .map(([ph, ts, args]) => ({ pid: 1, tid: 0, ts, ph, cat: 'node,node.http', name: 'http.server.request', id, args }));
    const idle = times(20, [{ functionName: '(idle)', url: '' }]);
    const served = [...idle, ...times(80, [{ functionName: 'parserOnHeadersComplete', url: 'node:_http_common' }, 'handle', 'hash'])];
    const file = written('server.cpuprofile', { ...profile([...served, ...served, ...idle, ...times(10, ['request']), ...idle]),
        metadata: { pid: '1', threadId: '0', traceEvents: [...request('0x0', 20000), ...request('0x1', 120000)] } });
    await view([file], async (page) => {
        await page.locator('#findings').getByRole('button', { name: '/login', exact: true }).click();
        await settled(page);
        assert.equal(await page.locator('#range optgroup option:checked').textContent(), '/login · all of them');
        assert.deepEqual((await rowsIn(page, 'table'))[0], ['hash', 160000, 160000]);
        assert.match(await page.textContent('#findings'), /request > handle/);
        assert.equal(await page.locator('#findings').getByRole('button', { name: 'request', exact: true }).count(), await page.locator('#findings [data-link]', { hasText: /^request$/ }).count());
    });
});

test('events that come late do not move the lanes under the pointer', () => view([CHROME], async (page) => {
    const held = [];
    await page.route(/events\?/, (route) => held.push(route));
    await page.reload();
    await page.waitForSelector('#chart[aria-busy=false]');
    await page.locator('#chart').hover({ position: { x: 600, y: 100 } });
    const under = () => tipsAt(page, 'chart', [[40, 50]]);
    const before = await under();
    await page.waitForTimeout(250);
    await page.unroute(/events\?/);
    await Promise.allSettled(held.map((route) => route.continue()));
    await settled(page);
    assert.deepEqual(await under(), before);
    assert.match(before[0][0], /^CrRendererMain/);
    assert.ok(await page.locator('#range option[value="task@1"]').count());
}));

test('totals that are slow hold up no zoom, and are dropped for the next range', () => view([CROWD], async (page) => {
    const dropped = [];
    page.on('requestfailed', (request) => dropped.push(new URL(request.url()).searchParams.get('range')));
    await page.route(/panel\?.*range=1/, () => {});
    await page.evaluate("location.hash = 'range=10ms..20ms'");
    await page.waitForSelector('body.adding-up #chart[aria-busy=false]');
    await Promise.all([page.waitForResponse(/bars\?/), page.keyboard.press('w')]);
    await goTo(page, { range: timesText(30000, 31000) });
    assert.ok(dropped.includes('10ms..20ms'));
    assert.deepEqual((await rowsIn(page, 'table'))[0].slice(1), [1000, 1000]);
    assert.equal(await page.locator('.adding-up').count(), 0);
}));

test('a wrong range has the message of the command line, and a server that has gone is said to', () => view([CROWD], async (page, server) => {
    await goTo(page, { range: 'nowhere' });
    assert.match(await page.textContent('#problem'), /nowhere/);
    assert.deepEqual(await tableNames(page), []);
    await goTo(page, { range: '1ms..2ms' });
    assert.equal(await page.textContent('#problem'), '');
    await server.stop();
    await page.keyboard.press('w');
    await settled(page);
    await page.locator('#graph').evaluate((element) => element.scrollIntoView());
    assert.match(await page.textContent('.toolbar.main #problem'), /no longer answers/);
}, { mayLog: true }));

test('the file of -o has no code that asks a server', () => {
    hotspan(CROWD, '-o', join(folder, 'report.html'));
    assert.doesNotMatch(readFileSync(join(folder, 'report.html'), 'utf8'), /fetch\(|connect-src/);
});
