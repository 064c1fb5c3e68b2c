// Records a React app under Vite with headless Chromium, and looks for the planted component and its line.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { build, createServer, preview } from 'vite';
import { hotspan, inRepository, launchChromium, scratchFolder } from './support.mjs';

const CATEGORIES = [
    '-*', 'devtools.timeline', 'disabled-by-default-devtools.timeline', 'disabled-by-default-v8.cpu_profiler',
    'v8.execute', 'blink.user_timing', 'blink.console', 'loading',
    'disabled-by-default-devtools.v8-source-rundown', 'disabled-by-default-devtools.v8-source-rundown-sources',
];
const LAST_DAY = 4;

const folder = scratchFolder();
const app = inRepository('tests/consumers/timetable');
const dist = join(folder, 'dist');
const onLoopback = { host: '127.0.0.1', port: 0 };
// React logs a cascading update only if its clock has ticked meanwhile, and an isolated page has a finer clock.
const isolated = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };
const config = {
    root: app, configFile: false, logLevel: 'error', cacheDir: join(folder, 'node_modules/.vite'),
    esbuild: { jsx: 'automatic' },
    // Vite would otherwise find these while the page loads, and load it again.
    optimizeDeps: { include: ['react', 'react-dom/client', 'react/jsx-dev-runtime'] },
    build: { outDir: dist, sourcemap: true },
    server: { ...onLoopback, headers: isolated }, preview: onLoopback,
};

async function record(server, name) {
    const path = join(folder, name);
    const browser = await launchChromium();
    try {
        const page = await browser.newPage();
        await browser.startTracing(page, { path, categories: CATEGORIES });
        await page.goto(server.resolvedUrls.local[0]);
        for (let day = 2; day <= LAST_DAY; day++) {
            await page.click('#next');
            await page.waitForSelector(`#fare:has-text("Day ${day}:")`);
        }
        await browser.stopTracing();
    } finally {
        await browser.close();
        await server.close();
    }
    return path;
}

const development = await record(await (await createServer(config)).listen(), 'development.json');
// The development server has set this, and the build would follow it.
process.env.NODE_ENV = 'production';
await build(config);
const production = await record(await preview(config), 'production.json');

const ask = (...question) => JSON.parse(hotspan(...question, '-q', '-f', 'json'));
const source = readFileSync(join(app, 'src/fares.ts'), 'utf8').split('\n');
const lineWith = (words) => source.findIndex((text) => text.includes(words)) + 1;

function assertFindsTheLine(...question) {
    const { rows } = ask('annotate', '^cheapestFare$', ...question);
    const first = lineWith('function cheapestFare');
    assert.deepEqual(
        rows.filter((row) => row.line).map((row) => [row.function_line, row.line, row.text]),
        source.slice(first - 1, -1).map((text, i) => [first, first + i, text]),
    );
    assert.equal(rows.toSorted((a, b) => b.self_us - a.self_us)[0].line, lineWith('the hot line'));
}

test('the slow component has the self time, and those around it only the total', () => {
    const { rows } = ask('top', '--track', 'Components*', development);
    assert.equal(rows[0].name, 'Fares');
    for (const name of ['App', 'Panel']) {
        const row = rows.find((each) => each.name === name);
        assert.ok(row.total_us >= rows[0].total_us && row.self_us < rows[0].self_us / 2, name);
    }
});

test('the report names the component and the cascading updates, and offers the line', () => {
    const report = hotspan(development);
    assert.match(report, /\bFares\b/);
    assert.match(report, /cascading update/i);
    assert.match(report, /hotspan annotate '\^cheapestFare\$'/);
});

test('annotate finds the line with no flag, also in a cut and from an index', () => {
    assertFindsTheLine(development);
    const cut = join(folder, 'cut.json');
    hotspan('cut', '-q', '-r', 'input@2', '-o', cut, development);
    assertFindsTheLine(cut);
    hotspan('index', '-q', development);
    assertFindsTheLine(development);
});

test('a production build asks for its maps, and then gives the same line', () => {
    assert.ok(!ask('top', production).rows.some((row) => row.name === 'cheapestFare'));
    assert.match(hotspan('-n', '10', production), /--maps/);
    assertFindsTheLine(production, '--maps', dist);
});
