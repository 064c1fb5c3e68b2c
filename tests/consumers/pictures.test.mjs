// Clicks through the SVG and the HTML pages in headless Chromium.
/* global document */
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { testMainInteractions } from './pictures_main.mjs';
import {
    BASE, MARKUP, NEW, TRACE, assertNear, chartRow, findOnTracks, graphRow, onView, placeOn, profile, rowsIn, shell, slice,
    tableNames, threadName, times, tipAt, visitorOf, write,
} from './pictures_support.mjs';
import { hotspan, launchChromium, recorded } from './support.mjs';

const browser = await launchChromium();
after(() => browser.close());

const visit = visitorOf(browser, 'file');
const rowsOf = (...args) => JSON.parse(hotspan(...args, '-f', 'json')).rows;
const link = (page, within, name) => page.locator(within).getByRole('button', { name, exact: true }).first();

testMainInteractions('from a server', visitorOf(browser, 'server'));
testMainInteractions('from a file', visit);

// Firefox's driver makes two single clicks of these.
test('a double click zooms in, and leaves a task chosen', () => visit([TRACE], async (page) => {
    await page.mouse.dblclick(...(await placeOn(page, 'chart', 0.1, chartRow(1))));
    assertNear(await onView(page), [0, 40 * 1.08]);
    await page.keyboard.press('0');
    await page.mouse.dblclick(...(await placeOn(page, 'chart', 0.5, chartRow(1))));
    assertNear(await onView(page), [60, 120]);
    await page.keyboard.press('0');
    await page.mouse.dblclick(...(await placeOn(page, 'tracks', 0.7, await findOnTracks(page, 0.7, /^task@2/))));
    assert.equal(await page.inputValue('#range'), 'task@2');
}));

test('a stretch of a real trace adds up to what top gives for it', () => {
    const path = recorded('vscode-startup.json.gz');
    const expected = rowsOf('top', '--native', path, '-r', '3.2s..5.1s').filter(({ name }) => name !== '(idle)').slice(0, 20);
    return visit([path], async (page) => {
        assert.deepEqual((await rowsIn(page, 'table')).slice(0, 20), expected.map((row) => [row.name, row.self_us, row.total_us]));
    }, { fragment: '#range=3.2s..5.1s' });
});

test('an input reads as delay, handlers and presentation, over the work in each', () => {
    const path = recorded('chrome-planted.json.gz');
    const [input] = rowsOf('list', 'inputs', path);
    return visit([path], async (page) => {
        await link(page, '#findings', input.id).click();
        const [start, end] = await onView(page);
        assertNear([start, end], [input.start_us - 0.04 * input.dur_us, input.start_us + 1.04 * input.dur_us].map((us) => us / 1000));
        const handling = ((input.start_us + input.delay_us + input.processing_us / 2) / 1000 - start) / (end - start);
        await findOnTracks(page, handling, /^input@1.*delay 33.9 ms, processing 274 ms, presentation 38.6 ms/s);
        const stack = [];
        for (let row = 0; row < 4; row++) stack.push((await tipAt(page, 'chart', handling, chartRow(row)))[0]);
        assert.deepEqual(stack, ['RunTask', 'EventDispatch', 'FunctionCall', 'onAddToCart']);

        await link(page, '#findings', 'cloneInventory').click();
        assert.match(await page.textContent('#neighbours h2'), /^cloneInventory /);
        await link(page, '#findings', 'task@8').click();
        assert.match(await page.textContent('#findings'), /task@8.*?gc 28%/);
        assert.match(await page.textContent('#table-note'), /GC in the findings is the pauses: MajorGC and MinorGC, here 313 ms or 27\.\d%/);
    });
});

test('the tracks have requests, waits, lost frames and counters', () => {
    const path = recorded('vscode-startup.json.gz');
    return visit([path], async (page) => {
        const [, end] = await onView(page);
        for (const [list, pattern] of [['requests', /workbench\.js.*status 200/s], ['waits', /^wait@\d+ · compile/], ['frames', /presented frame/]]) {
            const [row] = rowsOf('list', list, path, '-n', '1', ...(list === 'frames' ? [] : ['--sort', 'dur_us']));
            await findOnTracks(page, (row.start_us + (row.dur_us ?? 0) / 2) / 1000 / end, pattern);
        }
        await findOnTracks(page, 0.5, /heap: [\d.]+ MB/);
    });
});

test('where the detail runs out, times are at least those shown, and the command brings the rest', () => {
    const events = [threadName(1, 'CrRendererMain')];
    for (let i = 0; i < 2400; i++) {
        events.push(slice('RunTask', 1000 + 25000 * i, 20000));
        for (let k = 0; k < 100; k++) events.push(slice('tick', 1000 + 25000 * i + 200 * k, 100));
    }
    return visit([write('long.json', events)], async (page) => {
        assert.equal(await page.isVisible('#detail'), false);
        await page.evaluate("location.hash = 'range=1s..7s'");
        await page.locator('#low-note').waitFor();
        const exact = { tick: [240 * 10000, 240 * 10000], RunTask: [240 * 10000, 240 * 20000] };
        const rows = await rowsIn(page, 'table');
        assert.equal(rows.length, 2);
        for (const [name, ...amounts] of rows) amounts.forEach((amount, i) => assert.ok(amount > 0 && amount <= exact[name][i], name));
        for (const text of await page.locator('#table td.time').allTextContents()) assert.match(text, /^≥/);
        assert.match((await tipAt(page, 'graph', 0.2, graphRow(1)))[1], /^total at least /);

        await page.evaluate("location.hash = 'view=1s..1020ms'");
        await page.locator('#detail').waitFor();
        assert.equal((await tipAt(page, 'chart', 0.05, chartRow(1)))[0], 'Too short for this file');
        const command = await page.textContent('#detail');
        assert.equal(command, 'hotspan long.json -r 1000ms..1020ms -o detail.html');
        shell(command);
        const detail = await browser.newPage();
        await detail.goto(new URL('detail.html', page.url()).href);
        assert.deepEqual(await tipAt(detail, 'chart', 0.0525, chartRow(1)), ['tick', '100 us at 1.0010 s']);
        await detail.close();
    });
});

test('the count of pruned rows is that of the functions that the table lacks', () => {
    const path = write('wide.cpuprofile', profile(Array.from({ length: 5000 }, (_, i) => [`g${i % 50}`, `f${i}`])));
    return visit([path], async (page) => {
        const number = async (selector) => Number(/[\d,]+/.exec(await page.textContent(selector))[0].replace(',', ''));
        assert.equal((await tableNames(page)).length + await number('#table > button') + await number('#table-note'), 5050);
        await page.evaluate("location.hash = 'range=0s..4s'");
        await page.locator('#graph-title', { hasText: '4.00 s' }).waitFor();
        assert.equal((await tableNames(page)).length + await number('#table > button'), 4050);
        assert.equal(await page.textContent('#table-note'), '');
    });
});

test('the table sorts and shows callers and callees, and Enter keeps the focus', () => visit([BASE], async (page) => {
    const focused = () => page.evaluate(() => document.activeElement.closest('[id]')?.id);
    assert.equal((await tableNames(page))[0], 'leaf');
    await page.press('#table th:has-text("total") button', 'Enter');
    assert.deepEqual((await tableNames(page)).slice(0, 3), ['main', 'leaf', 'walk']);
    await page.keyboard.press('Enter');
    assert.equal((await tableNames(page)).at(-1), 'main');
    await link(page, '#table', 'leaf').press('Enter');
    assert.equal(await focused(), 'table');
    assert.deepEqual(await rowsIn(page, 'callers'), [['walk', 24000], [MARKUP, 12000]]);
    await link(page, '#callers', 'walk').press('Enter');
    assert.equal(await focused(), 'callers');
    assert.deepEqual((await rowsIn(page, 'callees')).sort(), [['leaf', 24000], ['walk', 24000]]);
    await page.fill('#search', 'tidy');
    assert.match(await page.textContent('#neighbours h2'), /^tidy /);
}));

test('the theme follows the system, and Back leaves a chosen one alone', () => visit([TRACE], async (page) => {
    const background = () => page.evaluate(() => document.defaultView.getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await page.emulateMedia({ colorScheme: 'dark' });
    assert.notEqual(await background(), light);
    await page.selectOption('#range', 'task@2');
    await page.selectOption('#theme', 'light');
    await page.goBack();
    await page.locator('#graph-title', { hasText: 'Whole recording' }).waitFor();
    assert.equal(await background(), light);
}));

test('an address that names nothing says so, and shows everything', () => visit([TRACE], async (page) => {
    assert.equal(await page.textContent('#notice'), 'This page has no range “bogus”, so it shows everything.');
    assert.deepEqual(await tableNames(page), [MARKUP, 'first', 'RunTask']);
    assert.deepEqual(await onView(page), [0, 180]);
}, { fragment: '#range=bogus&thread=x&zoom=1.5&view=9s..1s&function=-1&sort=9&order=z' }));

test('an address may ask for the longest task', () => visit([TRACE], async (page) => {
    assert.match(await page.textContent('#graph-title'), /task@2 /);
    assert.deepEqual(await tableNames(page), [MARKUP, 'RunTask']);
}, { fragment: '#range=task@max' }));

test("the longest task is that without the recorder's start-up", () => visit([write('start-up.json', [
    slice('RunTask', 1000, 300000), slice('CpuProfiler::StartProfiling', 2000, 200000), slice('RunTask', 401000, 150000),
])], async (page) => {
    assert.match(await page.textContent('#graph-title'), /task@2 /);
}, { fragment: '#range=task@max' }));

test('a slice without a name has a row that says so', () => visit([write('blank.json', [slice('', 1000, 500)])], async (page) => {
    assert.deepEqual(await tableNames(page), ['(unnamed)']);
}));

test('a task, a timing or a thread narrows the page, and its cut command runs', () => visit([TRACE], async (page) => {
    const namesInCut = async () => JSON.parse(shell(`${await page.textContent('#cut')} -q && gzip -dc cut.json.gz`))
        .traceEvents.filter(({ ph }) => ph === 'X').map(({ name }) => name).sort();
    const longestTasks = () => page.locator('.list:visible', { hasText: 'Longest tasks' }).locator('td:nth-child(3)').allTextContents();
    assert.deepEqual(await longestTasks(), ['80.0 ms', '60.0 ms']);
    await link(page, '.lists', 'task@2').click();
    assert.deepEqual(await namesInCut(), [MARKUP, 'RunTask']);
    await page.keyboard.press('Escape');
    await page.mouse.click(...(await placeOn(page, 'tracks', 0.1, await findOnTracks(page, 0.1, /20\.0 ms at/))));
    assertNear(await onView(page), [10 - 0.8, 30 + 0.8]);
    assert.deepEqual((await rowsIn(page, 'table'))[0], ['first', 20000, 20000]);
    assert.deepEqual(await namesInCut(), ['RunTask', 'first']);
    await page.selectOption('#thread', '1');
    await page.selectOption('#range', '');
    assert.deepEqual(await tableNames(page), ['elsewhere', 'RunTask']);
    assert.deepEqual(await longestTasks(), ['55.0 ms']);
    assert.equal(await page.locator('.list:visible', { hasText: 'Timings' }).count(), 0);
    assert.deepEqual(await namesInCut(), ['RunTask', 'elsewhere']);
    await page.click('#copy-cut');
    await page.getByText('Copied').waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), await page.textContent('#cut'));
}, { permissions: ['clipboard-read', 'clipboard-write'] }));

test('the module loader takes one row', () => {
    const loader = ['run', 'load', 'compile'].map((functionName) => ({ functionName, url: 'node:internal/modules/cjs/loader' }));
    return visit([write('loader.cpuprofile', profile([...times(6, [...loader, 'main']), ...times(4, ['timer'])]))], async (page) => {
        assert.equal((await tipAt(page, 'graph', 0.3, graphRow(2)))[0], 'main');
        assert.equal((await tipAt(page, 'chart', 0.3, chartRow(1)))[0], 'main');
        await page.selectOption('#loader', 'shown');
        assert.equal((await tipAt(page, 'graph', 0.3, graphRow(2)))[0], 'load');
    });
});

test("a compile's sections lead to its headers in the graph", () => visit([recorded('clang-time-trace.json.gz')], async (page) => {
    await page.locator('.sections .link', { hasText: /\/regex$/ }).first().click();
    assert.match(await page.textContent('#matched'), /^Matched 869 ms/);
    await page.fill('#search', 'basic_regex<char>::_M_compile');
    assert.match(await page.textContent('#matched'), /^Matched 625 ms/);
}));

test("a build's threads are side by side", () => visit([write('build.json', [
    threadName(1, 'one'), threadName(2, 'two'), slice('compile', 1000, 9000), slice('link', 6000, 4000, 2),
]), '-t', 'all'], async (page) => {
    assert.equal((await tipAt(page, 'chart', 0.8, chartRow(0)))[0], 'compile');
    assert.equal((await tipAt(page, 'chart', 0.8, chartRow(0) + 39))[0], 'link');
}));

test('a diff says what is noise, and a row picks out only its own function', () => {
    const unnamed = (lineNumber) => ({ functionName: '', url: 'file:///app.js', lineNumber, columnNumber: lineNumber });
    for (let run = 0; run < 5; run++) {
        write(`before/${run}.cpuprofile`, profile([...times(20 + run, [unnamed(1)]), ...times(20 + 5 * run, [unnamed(2)])]));
        write(`after/${run}.cpuprofile`, profile([...times(60 + run, [unnamed(1)]), ...times(21 + 5 * run, [unnamed(2)])]));
    }
    return visit(['diff', 'before', 'after'], async (page) => {
        assert.equal((await tipAt(page, 'graph', 0.3, graphRow(1)))[2], 'total 22.0 ms → 62.0 ms (+40.0 ms): real');
        assert.equal((await tipAt(page, 'graph', 0.9, graphRow(1)))[2], 'total 30.0 ms → 31.0 ms (+1.00 ms): noise');
        await page.locator('#changes tr', { hasText: 'app.js:3' }).getByRole('button').click();
        assert.equal(await page.textContent('#matched'), 'Matched 30.0 ms → 31.0 ms (+1.00 ms): noise');
        await page.fill('#search', 'anonymous');
        assert.equal(await page.textContent('#matched'), 'Matched 52.0 ms → 93.0 ms (+41.0 ms): real in 1 of 2 functions');
    });
});

test("graphs and tables remain without scripts, and under Jenkins's policy, which blocks styles too", async () => {
    for (const [open, options] of [[visit, { javaScriptEnabled: false }], [visitorOf(browser, 'jenkins'), {}]]) {
        for (const args of [['export', '-f', 'svg', BASE], [BASE], [TRACE], ['diff', BASE, NEW]]) {
            await open(args, async (page) => {
                assert.ok(await page.locator('svg text').getByText(MARKUP).isVisible());
                assert.ok(args[0] === 'export' || await page.getByRole('cell', { name: MARKUP, exact: true }).first().isVisible());
                assert.equal(await page.locator('select, input, button, canvas, [data-thread="1"]:visible').count(), 0);
            }, options);
        }
    }
});

for (const name of ['chrome-planted.json.gz', 'node-tsc.cpuprofile.gz', 'bazel-profile.json.gz', 'turbo-profile.json.gz', 'node-workers']) {
    test(`every thread and range of ${name} draws`, () => visit([recorded(name)], async (page) => {
        const findings = await page.locator('#findings').boundingBox();
        assert.ok(findings.y + findings.height < 480);
        const blank = await page.evaluate(() => {
            const choices = (id) => [...document.getElementById(id).options].map(({ value }) => [id, value]);
            const copy = Object.assign(document.createElement('canvas'), { width: 1280 }).getContext('2d', { willReadFrequently: true });
            // The titles are there even if nothing else is.
            const hasColor = (canvas) => {
                if (!canvas.height) return false;
                copy.reset();
                copy.drawImage(canvas, 0, 0);
                return copy.getImageData(84, canvas.closest('#chart') ? 20 : 0, 1196, 100).data.some((value, i) => i % 4 === 3 && value > 60);
            };
            const isBlank = ([id, value]) => {
                Object.assign(document.getElementById(id), { value }).dispatchEvent(new Event('change'));
                // Another thread keeps the range, and may have nothing there.
                if (id === 'thread') Object.assign(document.getElementById('range'), { value: '' }).dispatchEvent(new Event('change'));
                return ![...document.querySelectorAll('#chart canvas, #tracks canvas')].some(hasColor);
            };
            return choices('thread').flatMap((thread) => [thread].filter(isBlank).concat(choices('range').filter(isBlank)));
        });
        assert.deepEqual(blank, []);
        assert.doesNotMatch(await page.innerText('body'), /NaN|undefined|µs/);
    }));
}
