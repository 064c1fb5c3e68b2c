// Follows every link of the pages, and works them with the keyboard, in headless Chromium.
/* global document */
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import {
    BASE, TRACE, assertNear, chartRow, onView, placeOn, profile, rowsIn, shell, slice, tableNames, threadName, times, tipLines, visitorOf, write,
} from './pictures_support.mjs';
import { hotspan, launchChromium, recorded } from './support.mjs';

const browser = await launchChromium();
after(() => browser.close());

const visit = visitorOf(browser, 'file');
const SMALL_WINDOW = { viewport: { width: 1280, height: 600 } };

const microseconds = (text) => {
    const [, number, unit] = /([\d.]+) (us|ms|s)\b/.exec(text);
    return number * { us: 1, ms: 1e3, s: 1e6 }[unit];
};

/** Clicks each link, and gives its row with what the page then says. */
const followAll = (page, selector) => page.locator(selector).evaluateAll((links) => links.map((link) => {
    link.click();
    const row = link.closest('tr');
    const titles = [...link.closest('table')?.rows[0].cells ?? []].map((title) => title.textContent);
    return {
        section: link.closest('section').querySelector('h2')?.firstChild.textContent.trim(),
        text: link.textContent,
        after: link.closest('dd')?.textContent.split(link.textContent)[1],
        cells: Object.fromEntries(titles.map((title, i) => [title, row.cells[i].textContent])),
        matched: document.getElementById('matched').textContent,
        range: document.getElementById('graph-title').textContent,
        selfOfRows: [...document.querySelectorAll('#table td:first-child')].reduce((sum, cell) => sum + Number(cell.dataset.value), 0),
    };
}));

for (const [name, sections] of Object.entries({
    'clang-time-trace.json.gz': ['Headers', 'Templates', 'Template sets', 'Code generation'],
    'tsc-trace.json.gz': ['Slowest to check'],
    'bazel-profile.json.gz': ['Phases', 'Critical path', 'Mnemonics'],
    pytorch: ['Steps', 'Operators'],
})) {
    test(`every link in the sections of ${name} shows the time of its row`, () => visit([recorded(name)], async (page) => {
        const followed = await followAll(page, '.sections td .link');
        for (const { section, text, cells, matched, range } of followed) {
            const time = cells.total ?? cells.dur ?? cells.self ?? cells.time;
            assert.ok((matched || range).includes(` ${time}`), `${section}, ${text}: ${time}, but ${matched || range}`);
        }
        for (const title of sections) {
            const rows = await page.locator('.sections section', { has: page.locator('h2', { hasText: new RegExp(`^${title} \\d`) }) }).locator('tbody tr').count();
            assert.equal(followed.filter(({ section }) => section === title).length, rows, title);
        }
    }));
}

test('a kernel leads to the slices of all its parameters and template arguments', () => {
    const kernel = (name, ts, dur) => ({ ...slice(name, ts, dur, 7), cat: 'kernel' });
    const parameters = `(${'at::native::Strides, '.repeat(40)}int)`;
    const path = write('rank.pt.trace.json', { schemaVersion: 1, deviceProperties: [], traceEvents: [
        { ...slice('aten::mm', 1000, 9000), cat: 'cpu_op' }, kernel(`void gemm<float>${parameters}`, 1000, 2000),
        kernel(`void gemm<half>${parameters}`, 3000, 1000), kernel('void gemm<float>(int)', 4000, 500), kernel('void gemm_tail<float>(int)', 5000, 700),
    ] });
    return visit([path], async (page) => {
        const kernels = (await followAll(page, '.sections td .link')).filter(({ section }) => section === 'Kernels');
        assert.deepEqual(kernels.map(({ text, selfOfRows }) => [text, selfOfRows]), [['void gemm<$>', 3500], ['void gemm_tail<$>', 700]]);
    });
});

test("every link of VS Code's findings and lists shows its time, and a task or a worker after it has a table", () =>
    visit([recorded('vscode-startup.json.gz')], async (page) => {
        const hottest = await followAll(page, '#findings div:has(dt:text("Hottest")) [data-link] .link');
        assert.equal(hottest.length, 3);
        for (const { after: following, selfOfRows } of hottest) assertNear(selfOfRows / microseconds(following), 1, 0.005);
        for (const { text, cells, range } of await followAll(page, '.list:visible td:not([data-link]) .link')) {
            assert.ok(range.includes(` ${cells.dur ?? cells.total} at `), `${text}: ${range}`);
        }
        const path = recorded('vscode-startup.json.gz');
        const [unnamed] = JSON.parse(hotspan('top', '--native', path, '-r', 'task@4', '--name', 'anonymous', '-f', 'json')).rows;
        const follow = (name) => page.locator('#findings').getByRole('button', { name }).first().click();
        await follow('(anonymous)');
        assert.deepEqual(await rowsIn(page, 'table'), [[unnamed.name, unnamed.self_us, unnamed.total_us]]);
        for (const name of ['task@6', '-t ']) {
            await follow('L6e');
            await follow(name);
            assert.ok((await tableNames(page)).length >= 40, name);
        }
    }));

test('sorted by total, a large task has the functions that top gives', () => {
    const path = recorded('vscode-startup.json.gz');
    const { rows } = JSON.parse(hotspan('top', '--native', path, '-r', 'task@6', '--sort', 'total', '-n', '20', '-f', 'json'));
    return visit([path], async (page) => {
        assert.deepEqual((await rowsIn(page, 'table')).slice(0, 20).map(([, , total]) => total), rows.map((row) => row.total_us));
    }, { fragment: '#range=task@6&sort=2' });
});

test("a stretch's commands keep within the report's own range", () => {
    const timing = (ph, ts, id) => ({ name: 'open', ph, pid: 1, tid: 1, ts, id, cat: 'blink.user_timing' });
    const path = write('twice.json', [slice('RunTask', 1000, 100000), timing('b', 11000, 1), timing('e', 21000, 1), timing('b', 61000, 2), timing('e', 71000, 2)]);
    return visit([path, '-r', 'open'], async (page) => {
        for (const [range, flag] of [['15ms..40ms', '15ms..20ms'], ['15ms..65ms', 'open'], ['task@1', 'open'], ['62ms..64ms', '62ms..64ms']]) {
            await page.goto(`${page.url().split('#')[0]}#range=${range}`);
            await page.reload();
            assert.equal(await page.textContent('#cut'), `hotspan cut twice.json -r ${flag} -o cut.json.gz`);
        }
        shell(`${await page.textContent('#cut')} -q`);
    });
});

test('a stretch of all threads has those without samples', () => {
    const path = recorded('vscode-startup.json.gz');
    const { rows } = JSON.parse(hotspan('top', '--by', 'event', path, '-t', 'all', '-r', '0.5s..2s', '--name', 'parseOnBackground$', '-f', 'json'));
    return visit([path, '-t', 'all'], async (page) => {
        assertNear((await rowsIn(page, 'table')).find(([name]) => name === rows[0].name)[2], rows[0].total_us, 1000);
    }, { fragment: '#range=0.5s..2s' });
});

test("a track's bar shows what it lies in, and React's finding leads to the component", () => {
    const component = (message, start, end) => ({ name: 'TimeStamp', ph: 'I', pid: 1, tid: 1, ts: start + 1, cat: 'devtools.timeline',
        args: { data: { message, start, end, track: 'Components ⚛' } } });
    const path = write('react.json', [threadName(1, 'CrRendererMain'), slice('RunTask', 1000, 40000), component('App', 1000, 41000), component('List', 11000, 41000)]);
    return visit([path], async (page) => {
        await page.mouse.click(...(await placeOn(page, 'chart', 0.5, chartRow(1))));
        assert.deepEqual(await rowsIn(page, 'callers'), [['App', 30000]]);
        await page.locator('#findings div:has(dt:text("React"))').getByRole('button', { name: 'App' }).click();
        assert.deepEqual(await rowsIn(page, 'table'), [['App', 10000, 40000]]);
        shell(`${await page.textContent('#cut')} -q`);
    });
});

test('another thread keeps the zoom', () => visit([TRACE], async (page) => {
    for (const zoom of [() => page.keyboard.press('w'), () => page.selectOption('#range', 'task@2')]) {
        await zoom();
        const before = await onView(page);
        await page.selectOption('#thread', '1');
        assert.deepEqual(await onView(page), before);
        await page.selectOption('#thread', '');
    }
}));

test("another thread keeps a task's stretch as its range", () => visit([TRACE], async (page) => {
    await page.selectOption('#range', 'task@1');
    await page.selectOption('#thread', '1');
    assert.equal(await page.inputValue('#range'), '0ms..60ms');
}));

test("a diff's table shows each whole source in a narrow window", () => {
    const parse = (file) => [{ functionName: 'parseTheWholeOfALongDocument', url: `node:internal/modules/deep/down/${file}`, lineNumber: 1482 }];
    for (let run = 0; run < 5; run++) {
        for (const side of ['old', 'now']) write(`${side}/${run}.cpuprofile`, profile([...times(100 * run + 1, parse(side)), ...times(500, parse('b')), [side]]));
    }
    return visit(['diff', 'old', 'now'], async (page) => {
        for (const width of [800, 1001, 1201]) {
            await page.setViewportSize({ width, height: 600 });
            assert.equal(await page.locator('#changes .scroll').evaluate((box) => box.scrollWidth - box.clientWidth), 0);
        }
    });
});

test('a click on a bar shows its callers in the window', () => visit([BASE], async (page) => {
    const [x, y] = await placeOn(page, 'chart', 0.9, chartRow(1));
    await page.mouse.click(x, y);
    assert.deepEqual(await rowsIn(page, 'callers'), [['main', 12000]]);
    const box = await page.locator('#neighbours').boundingBox();
    assert.ok(box.y >= 0 && box.y + box.height <= 500 && box.x + box.width < x, JSON.stringify(box));
}, { viewport: { width: 1280, height: 500 } }));

test('a section opens to all its rows', () => visit([recorded('clang-time-trace.json.gz')], async (page) => {
    const section = page.locator('.sections section', { hasText: 'Template sets' });
    assert.equal(await section.locator('tbody tr:visible').count(), 5);
    await section.getByRole('button', { name: 'Show 15 more' }).click();
    assert.equal(await section.locator('tbody tr:visible').count(), 20);
}));

test('a table is one stop of the Tab key, and the arrows move in it', () => {
    const path = write('many.cpuprofile', profile(Array.from({ length: 300 }, (_, i) => times(1 + (i < 3 ? 3 - i : 0), [`f${i}`])).flat()));
    return visit([path], async (page) => {
        const focused = () => page.evaluate(() => document.activeElement.textContent);
        await page.focus('#table th:last-child button');
        await page.keyboard.press('Tab');
        for (const key of ['ArrowDown', 'ArrowDown']) await page.keyboard.press(key);
        assert.equal(await focused(), 'f2');
        await page.keyboard.press('Tab');
        assert.match(await focused(), /more$/);
    });
});

test('the keyboard chooses a bar and an event', () => visit([TRACE], async (page) => {
    await page.focus('#chart');
    for (const key of ['ArrowDown', 'ArrowLeft', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
    assert.equal((await tipLines(page))[0], 'first');
    assert.match(await page.textContent('#neighbours h2'), /^first/);
    await page.keyboard.press('z');
    assertNear(await onView(page), [0, 40 * 1.08]);
    await page.focus('#tracks');
    for (const key of ['ArrowDown', 'ArrowDown', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
    assert.equal(await page.inputValue('#range'), 'task@2');
}));

test('Enter and Esc leave the focus on screen', () => visit([recorded('chrome-planted.json.gz')], async (page) => {
    const assertOnScreen = async (after_) => assert.ok(await page.evaluate(() => {
        const { top, bottom } = document.activeElement.getBoundingClientRect();
        return document.activeElement !== document.body && bottom > 0 && top < document.defaultView.innerHeight;
    }), after_);
    await page.locator('.lists td .link').first().press('Enter');
    await assertOnScreen('a link');
    await page.keyboard.type('/clone');
    await page.keyboard.press('Escape');
    await assertOnScreen('a search');
    await page.locator('#table .function').first().press('Enter');
    for (let i = 0; i < 2; i++) await page.keyboard.press('Escape');
    await assertOnScreen('a row');
}, SMALL_WINDOW));

test("a trend's labels keep their size and do not touch in a narrow window", () => {
    for (let night = 0; night < 60; night++) {
        write(`nights/nightly-build-of-2027-${night + 100}.json`, [threadName(1, 'main'), slice('work', 1000, 1000 * [100, 150, 90, 140, 200, 120][Math.floor(night / 10)] + night % 3)]);
    }
    return visit(['trend', 'nights'], async (page) => {
        const boxes = await page.locator('svg text').evaluateAll((all) => all.map((text) => ({ ...text.getBoundingClientRect().toJSON(), text: text.textContent })));
        assert.equal(boxes.filter(({ text }) => text.includes('% at')).length, 5);
        for (const a of boxes) {
            assert.ok(a.height >= 12 && a.left >= 0 && a.right <= 800, a.text);
            assert.deepEqual(boxes.filter((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom), [a]);
        }
    }, { viewport: { width: 800, height: 600 } });
});
