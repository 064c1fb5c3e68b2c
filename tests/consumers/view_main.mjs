// What `hotspan view` shows for random ranges, against the command line. These run in each browser.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { rowsIn } from './pictures_support.mjs';
import { hotspan, recorded } from './support.mjs';
import {
    clickOn, factsIn, findLane, goTo, laneRow, randomNumbers, rowsOfCommand, scaleOf, timesText, tipsAt,
} from './view_support.mjs';

export const CHROME = recorded('vscode-startup.json.gz');

/** Its lengths are spread evenly over the powers of ten, from `least` of the recording up to all of it. */
function randomStretch(random, wall, least) {
    const length = Math.ceil(wall * least ** random());
    const start = Math.floor(random() * (wall - length));
    return [start, start + length];
}

const wallOf = (file) => JSON.parse(hotspan('stat', file, '-f', 'json')).inputs[0].duration_us;

/** The value of the menu's entry for a thread. The first entry's is empty. */
export const entryOf = (page, thread) => page.locator('#thread option', { hasText: thread }).first().getAttribute('value');

/** The table's first rows must be those of `top`, with the same times. */
export async function compareTotals(page, file, { thread = '', flags, rounds, seed = 1 }) {
    const random = randomNumbers(seed);
    const wall = wallOf(file);
    let compared = 0;
    for (let round = 0; round < rounds; round++) {
        const range = timesText(...randomStretch(random, wall, 0.01));
        await goTo(page, { range, thread: thread && (await entryOf(page, thread)) });
        const expected = rowsOfCommand('top', file, '-r', range, '-n0', ...flags)
            .filter(({ name, total_us: total }) => name !== '(idle)' && total > 0);
        const shown = (await rowsIn(page, 'table')).filter(([, , total]) => total > 0);
        assert.deepEqual(shown.map(([, self]) => self), expected.slice(0, 40).map((row) => row.self_us), range);
        for (const [name, self, total] of shown) {
            assert.ok(expected.some((row) => (row.name || '(anonymous)') === name && row.self_us === self && row.total_us === total), `${name} in ${range}`);
        }
        assert.doesNotMatch(await page.locator('#explorer').innerText() + await page.locator('#ranking').innerText(), /≥|at least|hatched|Pruned/);
        compared += shown.length;
    }
    assert.ok(compared > 0, 'no rows were compared');
}

/** Each slice of a pixel or more must lie where `sql` says, and be painted there. The thread must have no samples. */
export async function compareBars(page, file, { pid, tid, rounds, seed = 1 }) {
    const random = randomNumbers(seed);
    const slices = rowsOfCommand('sql', `select name, depth, start_us as start, dur_us as dur from slices where pid = '${pid}' and tid = '${tid}' and dur_us > 0`,
        file, '-t', 'all', '-n0');
    const thread = await entryOf(page, `${pid}:${tid}`);
    const wall = wallOf(file);
    let compared = 0;
    for (let round = 0; round < rounds; round++) {
        const [from, until] = randomStretch(random, wall, 1e-5);
        const start = Math.floor(Math.max(0, Math.min(wall - (until - from), slices[Math.floor(random() * slices.length)].start - (until - from) / 2)));
        const end = start + until - from;
        await goTo(page, { thread, view: timesText(start, end) });
        let top = await findLane(page, `${pid}:${tid}`);
        if ((await tipsAt(page, 'chart', [[40, top + 5]]))[0].includes('Click to open')) {
            await clickOn(page, 'chart', 40, top + 5);
            top = await findLane(page, `${pid}:${tid}`);
        }
        const scale = await scaleOf(page, start, end);
        const clipped = slices.map((slice) => ({ ...slice, from: Math.max(start, slice.start), until: Math.min(end, slice.start + slice.dur) }));
        const wide = clipped.filter((slice) => slice.until - slice.from >= scale.perPixel && slice.depth < 20);
        const places = wide.map((slice) => [scale.x((slice.from + slice.until) / 2), top + laneRow(slice.depth)]);
        const painted = await page.locator('#chart canvas').evaluate((canvas, all) => {
            const { data, width } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
            return all.every(([x, y]) => data[4 * (y * width + Math.floor(x)) + 3] > 100);
        }, places);
        assert.deepEqual((await tipsAt(page, 'chart', places)).map(([title]) => title), wide.map(({ name }) => name), timesText(start, end));
        assert.ok(painted, timesText(start, end));
        compared += wide.length;
    }
    assert.ok(compared > 2 * rounds, `only ${compared} bars were compared`);
}

export function testMainViews(where, view) {
    test(`random ranges have the totals of top, and random zooms every bar of sql ${where}`, () => view([CHROME], async (page) => {
        await compareTotals(page, CHROME, { flags: ['--native'], rounds: 4 });
        await compareTotals(page, CHROME, { thread: '23352:23352', flags: ['--by=event', '-t23352:23352'], rounds: 2, seed: 77777 });
        await compareBars(page, CHROME, { pid: 23352, tid: 23352, rounds: 3, seed: 12345 });
    }));

    test(`a click on a bar shows its times and args, and the address keeps it ${where}`, () => view([CHROME], async (page) => {
        const [slice] = rowsOfCommand('sql', "select *, args ->> '$.url' as url from slices where tid = '23468' and url is not null order by dur_us desc limit 1", CHROME, '-tall');
        const [start, end] = [slice.start_us, slice.start_us + slice.dur_us];
        await goTo(page, { thread: await entryOf(page, '23456:23468'), view: timesText(start, end) });
        const top = await findLane(page, '23456:23468');
        await clickOn(page, 'chart', 700, top + laneRow(slice.depth));
        const check = async () => {
            const facts = await factsIn(page, 'bar-times');
            assert.deepEqual([await page.textContent('#bar-facts h2'), facts.Start, facts.Duration, facts.Self, facts.Category],
                [`${slice.name} `, `${(start / 1e6).toFixed(6)} s`, String(slice.dur_us), String(slice.self_us), slice.cat]);
            assert.equal((await factsIn(page, 'args')).url, slice.url);
        };
        await check();
        await page.reload();
        await page.waitForSelector('#bar-times');
        await check();
        await page.keyboard.press('Escape');
        assert.ok(await page.isHidden('#details'));
    }));
}
