// The main interactions, which are tested in each browser and from each kind of address.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
    BASE, MARKUP, NEW, TRACE, assertNear, chartRow, drag, findOnTracks, graphRow, onView, placeOn, rowsIn, tableNames, tipAt, tipLines,
} from './pictures_support.mjs';

export function testMainInteractions(where, visit) {
    test(`the timeline zooms and pans ${where}`, () => visit([TRACE], async (page) => {
        assert.deepEqual(await onView(page), [0, 180]);
        await page.keyboard.press('w');
        assertNear(await onView(page), [90 - 90 / 1.6, 90 + 90 / 1.6]);
        await page.keyboard.press('d');
        assertNear(await onView(page), [90 - 0.6 * (90 / 1.6), 90 + 1.4 * (90 / 1.6)]);
        await page.keyboard.press('0');

        await page.mouse.move(...(await placeOn(page, 'chart', 0, chartRow(0))));
        await page.mouse.wheel(0, -200);
        await page.locator('#on-view', { hasNotText: '0.180 s' }).waitFor();
        const [start, end] = await onView(page);
        assertNear(start, 0);
        await drag(page, 'chart', 0.5, 0.25);
        assertNear(await onView(page), [0.25 * end, 1.25 * end], 2);
        await page.click('#zoom-all');
        assert.deepEqual(await onView(page), [0, 180]);
    }));

    test(`a task is chosen and zoomed to, and the chart is in time order ${where}`, () => visit([TRACE], async (page) => {
        assert.deepEqual(await tipAt(page, 'chart', 0.1, chartRow(1)), ['first', '40.0 ms at 0.000 s']);
        assert.deepEqual(await tipAt(page, 'chart', 0.7, chartRow(1)), [MARKUP, '70.0 ms at 0.100 s']);
        await page.mouse.click(...(await placeOn(page, 'tracks', 0.7, await findOnTracks(page, 0.7, /^task@2/))));
        assertNear(await onView(page), [180 - 80 * 1.08, 180]);
        assert.deepEqual(await rowsIn(page, 'table'), [[MARKUP, 70000, 70000], ['RunTask', 10000, 80000]]);
        await page.keyboard.press('[');
        assert.deepEqual(await tableNames(page), ['first', 'RunTask']);
        assertNear(await onView(page), [0, 60 * 1.08]);
    }));

    test(`a drag over the overview adds up that stretch ${where}`, () => visit([BASE], async (page) => {
        await drag(page, 'overview', 0.25, 0.875);
        const [, start, end] = /-r (.*)ms\.\.(.*)ms /.exec(await page.textContent('#cut')).map((ms) => Math.round(ms * 1000));
        assertNear([start, end], [12000, 42000], 200);
        assert.deepEqual((await rowsIn(page, 'table')).sort(), [[MARKUP, 0, 12000], ['leaf', 36000 - start, 36000 - start],
            ['main', 0, end - start], ['tidy', end - 36000, end - 36000], ['walk', 0, 24000 - start]]);
        assert.doesNotMatch(await page.textContent('#table'), /≥/);
    }));

    test(`the graph zooms and searches, and the address keeps the view ${where}`, () => visit([BASE], async (page) => {
        assert.deepEqual((await tipAt(page, 'graph', 0.6, graphRow(2))).slice(2), ['total 12.0 ms, 25.0%', 'self 0']);
        await page.mouse.down();
        await page.mouse.up();
        await page.keyboard.type('/^walk');
        await page.reload();
        assert.equal(await page.textContent('#matched'), 'Matched 24.0 ms, 50.0%');
        assert.equal((await tipAt(page, 'graph', 0.01, graphRow(2)))[0], MARKUP);
        assert.deepEqual(await tableNames(page), ['walk']);
        assert.match(await page.textContent('#neighbours h2'), /^walk /);
        await page.evaluate('history.back()');
        await page.locator('#unzoom').waitFor({ state: 'hidden' });

        await page.focus('#graph');
        for (const key of ['ArrowDown', 'ArrowDown', 'ArrowRight', 'ArrowRight']) await page.keyboard.press(key);
        assert.equal((await tipLines(page))[0], 'tidy');
        await page.keyboard.press('Enter');
        assert.equal((await tipAt(page, 'graph', 0.01, graphRow(2)))[0], 'tidy');
        await page.keyboard.press('Escape');
        assert.equal((await tipAt(page, 'graph', 0.02, graphRow(2)))[0], 'walk');
    }));

    test(`a diff keeps what has vanished, and its search filters the table ${where}`, () => visit(['diff', BASE, NEW], async (page) => {
        assert.deepEqual((await tipAt(page, 'graph', 0.25, graphRow(2))).slice(2), ['total 12.0 ms → 0 (-12.0 ms): untested, may be noise',
            'self 12.0 ms → 0 (-12.0 ms): untested, may be noise', 'gone']);
        await page.selectOption('#side', 'new');
        assert.equal((await tipAt(page, 'graph', 0.25, graphRow(2)))[0], 'walk');
        await page.fill('#search', 'leaf');
        assert.equal(await page.textContent('#matched'), 'Matched 36.0 ms → 60.0 ms (+24.0 ms): untested, may be noise');
        assert.deepEqual(await page.locator('#changes tr:not([hidden]) .link').allTextContents(), ['leaf']);
    }));

    test(`the SVG zooms, searches and resets ${where}`, () => visit(['export', '-f', 'svg', BASE], async (page) => {
        const frame = (name) => page.locator('#frames > svg', { hasText: name }).locator('rect').first();
        const share = async (name) => (await frame(name).boundingBox()).width / (await frame('(all)').boundingBox()).width;
        assertNear((await frame('(all)').boundingBox()).width, 0.98 * 800, 20);
        const [field, status] = [await page.locator('input').boundingBox(), await page.locator('#status').boundingBox()];
        assert.ok(field.y >= status.y + status.height && field.y + field.height <= (await frame('(all)').boundingBox()).y);
        await frame('tidy').click();
        assertNear(await share('tidy'), 1, 0.01);
        await page.keyboard.type('/walk|tidy');
        assert.equal(await page.textContent('#status'), 'Matched 36.0 ms, 75.0%');
        assert.equal(await page.locator('.match').count(), 3);
        await page.click('#reset');
        assertNear(await share('tidy'), 0.25, 0.01);
        assert.equal(await page.locator('.match').count(), 0);
    }, { viewport: { width: 800, height: 400 } }));
}
