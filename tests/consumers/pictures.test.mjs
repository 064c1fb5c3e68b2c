// Clicks through the SVG and the HTML pages in headless Chromium.
/* global document */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { binary, launchChromium, recorded, scratchFolder } from './support.mjs';

const folder = scratchFolder();
const browser = await launchChromium();
after(() => browser.close());

const MARKUP = '</script><!--<img src="x" onerror=\'console.error(1)\'>]]>&amp;';

function write(name, content) {
    writeFileSync(join(folder, name), JSON.stringify(content));
    return name;
}

/** A sample of 1 ms for each stack. */
function profile(stacks) {
    const nodes = [{ id: 1, callFrame: { functionName: '(root)' }, children: [] }];
    const samples = stacks.map((stack) => stack.reduce((parent, functionName) => {
        const known = nodes[parent - 1].children.find((id) => nodes[id - 1].callFrame.functionName === functionName);
        if (known) return known;
        const callFrame = { functionName, url: `https://shop.example/${MARKUP}.js`, lineNumber: 0, columnNumber: 0 };
        nodes[parent - 1].children.push(nodes.push({ id: nodes.length + 1, callFrame, children: [] }));
        return nodes.length;
    }, 1));
    return { nodes, samples, startTime: 0, endTime: 1000 * samples.length, timeDeltas: samples.map((_, i) => (i ? 1000 : 0)) };
}

const times = (count, stack) => Array(count).fill(stack);
const BASE = write('base.cpuprofile', profile([
    ...times(24, ['main', 'walk', 'walk', 'leaf']), ...times(12, ['main', MARKUP, 'leaf']), ...times(12, ['main', 'tidy']),
]));
const NEW = write('new.cpuprofile', profile([...times(48, ['main', 'walk', 'walk', 'leaf']), ...times(12, ['main', MARKUP, 'leaf'])]));

const slice = (name, ts, dur, tid = 1) => ({ name, ph: 'X', pid: 1, tid, ts, dur, cat: 'disabled-by-default-devtools.timeline' });
const timing = (name, ph, ts) => ({ name, ph, pid: 1, tid: 1, ts, id: 1, cat: 'blink.user_timing' });
const threadName = (tid, name) => ({ name: 'thread_name', ph: 'M', pid: 1, tid, args: { name } });
const TRACE = write("it's <b>.json", [
    threadName(1, 'CrRendererMain'), threadName(2, MARKUP),
    slice('RunTask', 1000, 60000), slice('first', 1000, 40000),
    slice('RunTask', 101000, 80000), slice(MARKUP, 101000, 70000), slice('elsewhere', 1000, 30000, 2),
    timing(MARKUP, 'b', 11000), timing(MARKUP, 'e', 31000), timing(MARKUP, 'R', 90000),
]);

/** Runs `use` on what hotspan wrote, which must log nothing and request nothing but itself. */
async function visit(name, args, use, { alter, ...options } = {}) {
    const path = join(folder, name);
    execFileSync(binary, [...args, '-o', path], { cwd: folder });
    if (alter) writeFileSync(path, alter(readFileSync(path, 'utf8')));
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
    const address = pathToFileURL(path).href;
    const complaints = [];
    page.on('console', (message) => alter || complaints.push(message.text()));
    page.on('pageerror', (error) => complaints.push(error.stack));
    page.on('request', (request) => request.url().split('#')[0] === address || complaints.push(request.url()));
    await page.goto(address);
    await use(page);
    assert.equal(await page.locator('img').count(), 0);
    assert.deepEqual(complaints, []);
    await page.close();
}

const boxNames = async (page) => (await page.locator('.box').allTextContents()).sort();
const tableNames = (page) => page.locator('#table tr:not([hidden]) .function').allTextContents();
const box = (page, name) => page.locator('.box').getByText(name, { exact: true }).first();

async function assertShare(part, whole, expected) {
    const share = (await part.boundingBox()).width / (await whole.boundingBox()).width;
    assert.ok(Math.abs(share - expected) < 0.01, `${share} is not ${expected}`);
}

test('the SVG zooms, searches and follows the window', () => visit('graph.svg', ['export', '-f', 'svg', BASE], async (page) => {
    const frame = (name) => page.locator('#frames > svg', { hasText: name }).locator('rect').first();
    await assertShare(frame(MARKUP), frame('(all)'), 0.25);
    await page.setViewportSize({ width: 640, height: 400 });
    assert.ok(Math.abs((await frame('(all)').boundingBox()).width - 0.98 * 640) < 3);
    await frame('tidy').click();
    await assertShare(frame('tidy'), frame('(all)'), 1);
    assert.equal(await frame('walk').isVisible(), false);
    await page.keyboard.press('Escape');
    await assertShare(frame('tidy'), frame('(all)'), 0.25);
    await page.keyboard.type('/walk|tidy');
    assert.equal(await page.textContent('#status'), 'Matched 36.0 ms, 75.0%');
    assert.equal(await page.locator('.match').count(), 3);
}));

test('the graph zooms and searches, and the address keeps the view', () => visit('base.html', [BASE], async (page) => {
    await box(page, MARKUP).hover();
    assert.match(await page.textContent('#tip'), /total 12.0 ms, 25.0%/);
    await box(page, MARKUP).click();
    await page.keyboard.type('/^walk');
    await page.reload();
    assert.deepEqual(await boxNames(page), ['(all)', MARKUP, 'leaf', 'main']);
    assert.equal(await page.textContent('#matched'), 'Matched 24.0 ms, 50.0%');
    assert.deepEqual(await tableNames(page), ['walk']);
    await page.goBack();
    await box(page, 'tidy').waitFor();

    await page.focus('#graph');
    for (const key of ['ArrowDown', 'ArrowDown', 'ArrowRight', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
    assert.deepEqual(await boxNames(page), ['(all)', 'main', 'tidy']);
    await page.keyboard.press('Escape');
    await assertShare(box(page, 'tidy'), box(page, 'main'), 0.25);

    const { x, y, width } = await page.locator('.activity').boundingBox();
    await page.mouse.move(x + 0.76 * width, y + 9);
    await page.mouse.down();
    await page.mouse.move(x + 0.99 * width, y + 9);
    await page.mouse.up();
    assert.deepEqual(await boxNames(page), ['(all)', 'main', 'tidy']);
    assert.equal(await page.textContent('#cut'), 'hotspan cut base.cpuprofile -r 36ms..48ms -o cut.cpuprofile');
}));

test('the table sorts, and shows callers and callees', () => visit('base.html', [BASE], async (page) => {
    assert.equal((await tableNames(page))[0], 'leaf');
    await page.click('#table th:has-text("total") button');
    assert.deepEqual((await tableNames(page)).slice(0, 3), ['main', 'leaf', 'walk']);
    await page.click('#table th:has-text("total") button');
    assert.equal((await tableNames(page)).at(-1), 'main');
    const rows = (id) => page.locator(`#${id} tr`).evaluateAll((all) => all.map((row) => [row.cells[1].textContent, row.cells[0].dataset.value]));
    await page.locator('#table').getByText('leaf').click();
    assert.deepEqual(await rows('callers'), [['walk', '24000'], [MARKUP, '12000']]);
    await page.locator('#callers').getByText('walk').click();
    assert.deepEqual((await rows('callees')).sort(), [['leaf', '24000'], ['walk', '24000']]);

    const background = () => page.evaluate(() => document.defaultView.getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await page.emulateMedia({ colorScheme: 'dark' });
    assert.notEqual(await background(), light);
    await page.selectOption('#theme', 'light');
    assert.equal(await background(), light);
}));

test('a task, a timing or a thread narrows the page, and its cut command runs', () => visit('trace.html', [TRACE], async (page) => {
    async function namesInCut() {
        const env = { ...process.env, PATH: dirname(binary) + delimiter + process.env.PATH };
        const events = execFileSync('sh', ['-c', `${await page.textContent('#cut')} -q && gzip -dc cut.json.gz`], { cwd: folder, env });
        return JSON.parse(events).traceEvents.filter(({ ph }) => ph === 'X').map(({ name }) => name).sort();
    }
    await page.click('.events [data-id="task@2"]');
    assert.deepEqual(await tableNames(page), [MARKUP, 'RunTask']);
    assert.deepEqual(await boxNames(page), ['(all)', MARKUP, 'RunTask']);
    assert.deepEqual(await namesInCut(), [MARKUP, 'RunTask']);
    await page.keyboard.press('[');
    assert.deepEqual(await tableNames(page), ['first', 'RunTask']);
    await page.click('.events.timing button');
    assert.equal(await box(page, 'first').getAttribute('data-note'), '20.0 ms ');
    assert.deepEqual(await namesInCut(), ['RunTask', 'first']);
    await page.selectOption('#thread', '1');
    assert.deepEqual(await tableNames(page), ['elsewhere']);
    assert.deepEqual(await namesInCut(), ['elsewhere']);
    await page.click('#copy');
    await page.getByText('Copied').waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), await page.textContent('#cut'));
}, { permissions: ['clipboard-read', 'clipboard-write'] }));

test('the diff keeps what has vanished', () => visit('diff.html', ['diff', BASE, NEW], async (page) => {
    assert.equal(await box(page, 'tidy').getAttribute('data-note'), '−12.0 ms gone');
    await assertShare(box(page, 'tidy'), box(page, 'main'), 12 / 72);
    await page.selectOption('#side', 'new');
    await assertShare(box(page, MARKUP), box(page, 'main'), 12 / 60);
    await page.locator('#changes').getByRole('button', { name: 'leaf' }).click();
    assert.equal(await page.textContent('#matched'), 'Matched 36.0 ms → 60.0 ms (+24.0 ms)');
}));

test('graphs and tables remain where scripts are blocked', async () => {
    // The policy under which Jenkins serves artifacts blocks the style sheet too.
    const policy = "default-src 'none'; img-src 'self'; style-src 'self'";
    const alter = (html) => html.replace('<head>', `<head><meta http-equiv="Content-Security-Policy" content="${policy}">`);
    const graphShows = async (page) => assert.ok(await page.locator('svg text').getByText(MARKUP).isVisible());
    await visit('still.svg', ['export', '-f', 'svg', BASE], graphShows, { javaScriptEnabled: false });
    for (const [args, options] of [[[BASE], { javaScriptEnabled: false }], [[TRACE], { alter }], [['diff', BASE, NEW], { alter }]]) {
        await visit('still.html', args, async (page) => {
            await graphShows(page);
            assert.ok(await page.getByRole('cell', { name: MARKUP, exact: true }).first().isVisible());
            assert.equal(await page.locator('select, input, button').count(), 0);
        }, options);
    }
});

for (const name of ['chrome-planted.json.gz', 'node-tsc.cpuprofile.gz', 'clang-time-trace.json.gz', 'node-workers']) {
    test(`every thread and range of ${name} draws`, () => visit('real.html', [recorded(name)], async (page) => {
        const findings = await page.locator('#findings').boundingBox();
        assert.ok(findings.y + findings.height < 400);
        const roots = await page.evaluate(() => {
            const choices = (id) => [...document.getElementById(id).options].map(({ value }) => [id, value]);
            const choose = ([id, value]) => {
                Object.assign(document.getElementById(id), { value }).dispatchEvent(new Event('change'));
                return document.querySelector('.box')?.textContent;
            };
            const threads = choices('thread').flatMap((thread) => [choose(thread), ...choices('range').map(choose)]);
            return [...threads, ...choices('order').map(choose)];
        });
        assert.deepEqual(new Set(roots), new Set(['(all)']));
    }));
}
