// Starts `hotspan view`, and opens its page.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { binary, hotspan } from './support.mjs';

/** The room for the names of the lanes. */
export const GUTTER = 210;

/** No lane is lower. */
const SCAN_STEP = 30;

export async function startView(...args) {
    const child = spawn(binary, ['view', '--no-open', ...args], { stdio: ['ignore', 'pipe', 'pipe'] });
    let errors = '';
    child.stderr.on('data', (text) => (errors += text));
    const ended = once(child, 'close');
    const kill = () => child.kill();
    process.on('exit', kill);
    const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), ended]);
    assert.equal(typeof line, 'string', errors);
    async function stop() {
        process.off('exit', kill);
        child.kill('SIGINT');
        await ended;
    }
    return { address: /http:\S+/.exec(line)[0], pid: child.pid, stop };
}

/** Waits until the page has drawn all that it asked for. */
export async function settled(page) {
    await page.waitForSelector('footer');
    await page.evaluate(async () => {
        const begun = performance.now();
        for (let calm = 0; calm < 3; calm = globalThis.document.body.matches('.waiting') ? 0 : calm + 1) {
            await new Promise(globalThis.requestAnimationFrame);
            if (performance.now() - begun > 60000) throw new Error('the page still waits for its server');
        }
    });
}

/** The same numbers from 0 to 1 in every run. */
export function randomNumbers(seed) {
    return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

/** Gives a function that runs `use` on the page of a trace, which must log nothing and ask only its own server. */
export function viewerOf(browser) {
    return async (args, use, { fragment = '', mayLog = false, ...options } = {}) => {
        const server = await startView(...args);
        const page = await browser.newPage({ viewport: { width: 1280, height: 1400 }, ...options });
        const complaints = [];
        page.on('console', (message) => mayLog || /willReadFrequently/.test(message.text()) || complaints.push(message.text()));
        page.on('pageerror', (error) => complaints.push(error.stack));
        page.on('request', (request) => /^data:|favicon/.test(request.url()) || request.url().startsWith(server.address.split('#')[0]) ||
            complaints.push(request.url()));
        try {
            await page.goto(server.address + fragment);
            await settled(page);
            await use(page, server);
            assert.equal(await page.locator('img').count(), 0);
        } finally {
            await page.close();
            await server.stop();
            assert.deepEqual(complaints, []);
        }
    };
}

/** As a link would. */
export async function goTo(page, settings) {
    // The page writes its address a moment after a zoom, which must not undo this.
    await page.waitForTimeout(160);
    await page.evaluate((hash) => new Promise((done) => {
        globalThis.addEventListener('hashchange', () => setTimeout(done), { once: true });
        globalThis.location.hash = hash;
    }), String(new URLSearchParams(settings)));
    await settled(page);
}

export const rowsOfCommand = (...args) => JSON.parse(hotspan(...args, '-f', 'json')).rows;

/** From microseconds. */
export const timesText = (start, end) => `${start}us..${end}us`;

/** The lines of the tooltip at each [x, y] of a canvas. A real pointer would take too long for thousands, and lands on whole pixels only. */
export function tipsAt(page, id, places) {
    return page.locator(`#${id} canvas`).evaluate((canvas, all) => {
        const { left, top } = canvas.getBoundingClientRect();
        const tip = canvas.ownerDocument.getElementById('tip');
        return all.map(([x, y]) => {
            canvas.dispatchEvent(Object.assign(new Event('mousemove'), { clientX: left + x, clientY: top + y }));
            return tip.hidden ? [] : [...tip.children].map((line) => line.textContent).filter(Boolean);
        });
    }, places);
}

/** Scrolls to the lane whose name has that text, and says how far down the canvas it starts. */
export async function findLane(page, text) {
    const chart = page.locator('#chart');
    const height = await chart.evaluate((element) => element.clientHeight);
    const firstOf = async (ys) => ys[(await tipsAt(page, 'chart', ys.map((y) => [40, y])))
        .findIndex(([title, action]) => title?.includes(text) && /open|close/.test(action))];
    const scrollTo = (top) => chart.evaluate((element, own) => Object.assign(element, { scrollTop: own }).scrollTop, top);
    for (let from = 0; from < (await chart.evaluate((element) => element.scrollHeight)); from += height) {
        const top = await scrollTo(from);
        const near = await firstOf(Array.from({ length: height / SCAN_STEP + 1 }, (_, i) => Math.min(height - 1, i * SCAN_STEP)));
        if (near === undefined) continue;
        const y = top + near - (await scrollTo(top + near - 2 * SCAN_STEP));
        await settled(page);
        return firstOf(Array.from({ length: SCAN_STEP + 1 }, (_, i) => y - SCAN_STEP + i));
    }
    assert.fail(`no lane is named ${text}`);
}

/** The middle of a row, from the top of its lane. */
export const laneRow = (depth) => 5 + 18 * depth + 9;

/** From a time to its place on the canvases, while that stretch is on view. */
export async function scaleOf(page, start, end) {
    const width = (await page.locator('#overview').evaluate((element) => element.clientWidth)) - GUTTER;
    return { perPixel: (end - start) / width, x: (time) => GUTTER + ((time - start) * width) / (end - start) };
}

export async function clickOn(page, id, x, y) {
    await page.locator('#explorer').evaluate((element) => element.scrollIntoView());
    const box = await page.locator(`#${id} canvas`).boundingBox();
    await page.mouse.click(Math.round(box.x + x), Math.round(box.y + y));
    await settled(page);
}

/** A table of names and values, as an object. */
export const factsIn = async (page, id) => Object.fromEntries(await page.locator(`#${id} tr`).evaluateAll((all) =>
    all.map(({ cells: [name, value] }) => [name.textContent, value.querySelector('[data-value]')?.dataset.value ?? value.textContent])));
