// Opens what `cut` and `export` write in the programs that they write it for.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { Trace, pageThread, parseTrace, profileOf, sampledTimes } from './devtools.mjs';
import { binary, inRepository, launchChromium, recorded, run, scratchFolder } from './support.mjs';

const folder = scratchFolder();

function write(command, name, ...args) {
    run(binary, command, '-q', '-o', join(folder, name), ...args);
    return join(folder, name);
}

const add = (sums, key, amount) => sums.set(key, (sums.get(key) ?? 0) + amount);

/** The heaviest few that are code: consumers differ in what they do with (idle) and the like. */
const heaviest = sums => [...sums].filter(([name]) => name && !name.startsWith('('))
    .sort((a, b) => b[1] - a[1]).slice(0, 4);

function hotspanTop(...args) {
    const sums = new Map();
    for (const row of JSON.parse(run(binary, 'top', '-q', '-f', 'json', ...args)).rows) add(sums, row.name, row.self_us);
    return heaviest(sums);
}

function assertSameRanking(found, expected, withinUs) {
    assert.ok(expected.length > 0);
    assert.deepEqual(found.map(([name]) => name), expected.map(([name]) => name));
    for (const [i, [name, time]] of found.entries()) {
        assert.ok(Math.abs(time - expected[i][1]) <= withinUs, `${name}: ${time} us, and not ${expected[i][1]}`);
    }
}

describe("DevTools' engine", () => {
    const onlyProfile = ({ data }) => [...[...data.Samples.profilesInProcess.values()][0].values()][0].parsedProfile;

    const hottestSampled = (...args) => heaviest(sampledTimes(...args));

    /** The first function of the Bottom-up tab, which merges the samples with the events. */
    function hottestInPanel(thread, startTime, endTime) {
        const textFilter = new Trace.Extras.TraceFilter.ExclusiveNameFilter([]);
        const root = new Trace.Extras.TraceTree.BottomUpRootNode(thread.entries, { textFilter, filters: [], startTime, endTime });
        const { functionName, url, scriptId, lineNumber } = [...root.children().values()]
            .filter(node => node.event.callFrame).sort((a, b) => b.selfTime - a.selfTime)[0].event.callFrame;
        return { functionName, url, scriptId: Number(scriptId), lineNumber };
    }

    for (const name of ['chrome-planted.json.gz', 'devtools-panel.json.gz']) {
        test(`finds the same in a cut of ${name} as in that range of the whole`, async () => {
            const whole = await parseTrace(recorded(name));
            const main = pageThread(whole);
            const longest = main.entries.filter(event => event.name === 'RunTask').sort((a, b) => b.dur - a.dur)[0];
            const measure = whole.data.UserTimings.performanceMeasures.find(event => event.name === 'shop/priceCart');
            const cases = [['task@max', longest], ['shop/priceCart', measure]].map(([range, { ts, dur }]) => ({
                range, from: ts, to: ts + dur,
                sampled: hottestSampled(profileOf(whole, main), ts, ts + dur),
                hottest: hottestInPanel(main, ts, ts + dur),
            }));
            const identity = (parsed, { pid, tid, name }) =>
                [pid, tid, name, parsed.data.Meta.mainFrameURL, parsed.data.Meta.traceBounds.min];
            const page = identity(whole, main);

            for (const { range, from, to, sampled, hottest } of cases) {
                const part = await parseTrace(write('cut', 'part.json.gz', '-r', range, recorded(name)));
                assert.deepEqual(identity(part, pageThread(part)), page);
                assertSameRanking(hottestSampled(profileOf(part, main), from, to), sampled, 2);
                assert.deepEqual(hottestInPanel(pageThread(part), from, to), hottest);
            }
        });
    }

    test('opens a trace that was made to fit, one of a single thread, and a repaired one', async () => {
        const source = recorded('chrome-planted.json.gz');
        const [[expected]] = hotspanTop(source);
        const text = gunzipSync(readFileSync(source));
        writeFileSync(join(folder, 'crashed.json'), text.subarray(0, text.length * 0.98));
        const repaired = join(folder, 'repaired.json');
        assert.equal(spawnSync(binary, ['cut', '-o', repaired, join(folder, 'crashed.json')]).status, 3);
        const small = write('cut', 'small.json', '--max-size', '200K', source);
        assert.ok(statSync(small).size <= 200 * 1024);
        for (const path of [small, write('cut', 'main.json', '-t', 'auto', '--pretty', source), repaired]) {
            const parsed = await parseTrace(path);
            assert.equal(hottestSampled(profileOf(parsed, pageThread(parsed)))[0][0], expected, path);
        }
    });

    test('opens an exported profile', async () => {
        const args = ['-r', 'task@max', recorded('devtools-panel.json.gz')];
        const parsed = await parseTrace(write('export', 'x.cpuprofile', ...args));
        assertSameRanking(hottestSampled(onlyProfile(parsed)), hotspanTop(...args), 2);
    });

    test('finds the same in that range of a cut profile, whose outer samples are whole', async () => {
        const source = recorded('node-after.cpuprofile'), args = ['-r', '200ms..700ms', source];
        const { startTime } = JSON.parse(readFileSync(source, 'utf8'));
        const parsed = await parseTrace(write('cut', 'x.cpuprofile', ...args));
        assertSameRanking(hottestSampled(onlyProfile(parsed), startTime + 200e3, startTime + 700e3), hotspanTop(...args), 2);
    });
});

describe('speedscope', () => {
    let browser;
    before(async () => { browser = await launchChromium(); });
    after(() => browser?.close());

    /** Loads the file as speedscope's command does, and has speedscope save what it made of it. */
    async function imported(path) {
        const loader = join(folder, 'load.js');
        writeFileSync(loader, `speedscope.loadFileFromBase64(${JSON.stringify(basename(path))}, "${readFileSync(path, 'base64')}")`);
        const page = await browser.newPage({ offline: true, viewport: { width: 400, height: 300 } });
        const app = pathToFileURL(inRepository('tests/consumers/node_modules/speedscope/dist/release/index.html'));
        await page.goto(`${app}#localProfilePath=${loader}`);
        await page.getByText('Left Heavy').waitFor();
        const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Export').click()]);
        const saved = JSON.parse(readFileSync(await download.path(), 'utf8'));
        await page.close();
        return saved;
    }

    /** speedscope puts (program) and collections on the stack before them, as frames of their own. */
    function selfTimes({ shared, profiles: [{ events }] }, nameOf) {
        const sums = new Map(), open = [];
        events.forEach((event, i) => {
            if (open.length) add(sums, nameOf(shared.frames[open.at(-1)].name), event.at - events[i - 1].at);
            if (event.type === 'O') open.push(event.frame);
            else open.pop();
        });
        return heaviest(sums);
    }

    const selection = ['-r', 'task@max', recorded('chrome-planted.json.gz')];

    test('imports folded stacks', async () => {
        const saved = await imported(write('export', 'x.folded', ...selection));
        assertSameRanking(selfTimes(saved, frame => frame.replace(/ \w+:\S+$/, '')), hotspanTop(...selection), 5);
    });

    test('imports a .cpuprofile', async () => {
        const saved = await imported(write('export', 'x.cpuprofile', ...selection));
        assertSameRanking(selfTimes(saved, frame => frame), hotspanTop(...selection), 2);
    });
});

describe("Go's pprof", () => {
    for (const args of [[recorded('node-tsc.cpuprofile.gz')],
                          ['-r', 'shop/priceCart', '--hide', '^applyDiscounts$', recorded('chrome-planted.json.gz')],
                          [recorded('node-before.cpuprofile'), recorded('node-after.cpuprofile')],
                          [recorded('clang-time-trace.json.gz')]]) {
        test(`prints the same top functions for ${args.map(arg => basename(arg)).join(' ')}`, () => {
            const printed = run('go', 'tool', 'pprof', '-top', '-unit=us', '-nodefraction=0', write('export', 'x.pprof', ...args));
            const rows = [...printed.matchAll(/^ *([\d.]+)us +\S+% +\S+% +\S+ +\S+% +(.+)$/gm)];
            assertSameRanking(heaviest(rows.map(([, flat, name]) => [name, Number(flat)])), hotspanTop(...args), 1);
        });
    }
});
