// The recordings that the tests of pictures share, and the ways to open a picture and act on it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { binary, scratchFolder } from './support.mjs';

const folder = scratchFolder();

export const MARKUP = '</script><!--<img src="x" onerror=\'console.error(1)\'>]]>&amp;';

export function write(name, content) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), JSON.stringify(content));
    return name;
}

/** A sample of 1 ms for each stack. A frame is a name, or a part of a callFrame. */
export function profile(stacks) {
    const nodes = [{ id: 1, callFrame: { functionName: '(root)' }, children: [] }];
    const samples = stacks.map((stack) => stack.reduce((parent, frame) => {
        const callFrame = { url: `https://shop.example/${MARKUP}.js`, lineNumber: 0, columnNumber: 0,
            ...(typeof frame === 'string' ? { functionName: frame } : frame) };
        const known = nodes[parent - 1].children.find((id) => JSON.stringify(nodes[id - 1].callFrame) === JSON.stringify(callFrame));
        if (known) return known;
        nodes[parent - 1].children.push(nodes.push({ id: nodes.length + 1, callFrame, children: [] }));
        return nodes.length;
    }, 1));
    return { nodes, samples, startTime: 0, endTime: 1000 * samples.length, timeDeltas: samples.map((_, i) => (i ? 1000 : 0)) };
}

export const times = (count, stack) => Array(count).fill(stack);

export const BASE = write('base.cpuprofile', profile([
    ...times(24, ['main', 'walk', 'walk', 'leaf']), ...times(12, ['main', MARKUP, 'leaf']), ...times(12, ['main', 'tidy']),
]));
export const NEW = write('new.cpuprofile', profile([...times(48, ['main', 'walk', 'walk', 'leaf']), ...times(12, ['main', MARKUP, 'leaf'])]));

/** Times are microseconds. */
export const slice = (name, ts, dur, tid = 1) => ({ name, ph: 'X', pid: 1, tid, ts, dur, cat: 'disabled-by-default-devtools.timeline' });
export const threadName = (tid, name) => ({ name: 'thread_name', ph: 'M', pid: 1, tid, args: { name } });
const timing = (name, ph, ts) => ({ name, ph, pid: 1, tid: 1, ts, id: 1, cat: 'blink.user_timing' });

/** 180 ms, with tasks from 0 to 60 and from 100 on. */
export const TRACE = write("it's <b>.json", [
    threadName(1, 'CrRendererMain'), threadName(2, MARKUP),
    slice('RunTask', 1000, 60000), slice('first', 1000, 40000),
    slice('RunTask', 101000, 80000), slice(MARKUP, 101000, 70000), slice('RunTask', 1000, 55000, 2), slice('elsewhere', 1000, 30000, 2),
    timing(MARKUP, 'b', 11000), timing(MARKUP, 'e', 31000),
]);

/** Runs a command that a page shows. */
export function shell(command) {
    const env = { ...process.env, PATH: dirname(binary) + delimiter + process.env.PATH };
    return execFileSync('sh', ['-c', command], { cwd: folder, env, encoding: 'utf8' });
}

const JENKINS_POLICY = "sandbox allow-same-origin; default-src 'none'; img-src 'self'; style-src 'self';";

const server = createServer(({ url }, reply) => {
    const [, how, name] = url.split('/');
    if (!drawn.has(name)) return reply.writeHead(204).end();
    reply.writeHead(200, { 'content-type': name.endsWith('.svg') ? 'image/svg+xml' : 'text/html',
        ...(how === 'jenkins' ? { 'content-security-policy': JENKINS_POLICY } : {}) }).end(readFileSync(join(folder, name)));
}).listen(0, '127.0.0.1').unref();
await once(server, 'listening');

/** The arguments of each picture, by its name. */
const drawn = new Map();

/**
 * Gives a function that runs `use` on what hotspan draws from `args`, which must log nothing and request
 * nothing but itself. `how` is "file", "server" or "jenkins".
 */
export function visitorOf(browser, how) {
    return async (args, use, { fragment = '', ...options } = {}) => {
        const key = JSON.stringify(args);
        const name = [...drawn].find(([, own]) => own === key)?.[0] ?? `${drawn.size}.${args[0] === 'export' ? 'svg' : 'html'}`;
        if (!drawn.has(name)) execFileSync(binary, [...args, '-o', name], { cwd: folder });
        drawn.set(name, key);
        const address = how === 'file' ? pathToFileURL(join(folder, name)).href : `http://127.0.0.1:${server.address().port}/${how}/${name}`;
        const page = await browser.newPage({ viewport: { width: 1280, height: 1400 }, ...options });
        const complaints = [];
        page.on('console', (message) => how === 'jenkins' || complaints.push(message.text()));
        page.on('pageerror', (error) => complaints.push(error.stack));
        page.on('request', (request) => /^data:|favicon/.test(request.url()) || request.url().split('#')[0] === address || complaints.push(request.url()));
        try {
            await page.goto(address + fragment);
            if (name.endsWith('.html') && args[0] !== 'trend' && how !== 'jenkins' && options.javaScriptEnabled !== false) {
                await page.waitForSelector('footer');
            }
            await use(page);
            assert.equal(await page.locator('img').count(), 0);
        } finally {
            await page.close();
            assert.deepEqual(complaints, []);
        }
    };
}

export const tableNames = (page) => page.locator('#table .function').allTextContents();

/** Each row as its name and its times in microseconds. */
export const rowsIn = (page, id) => page.locator(`#${id} tr:has(td)`).evaluateAll((all) =>
    all.map((row) => [row.querySelector('button').textContent, ...[...row.querySelectorAll('.time')].map((cell) => Number(cell.dataset.value))]));

/** The stretch of the timeline that is on view, in milliseconds. */
export async function onView(page) {
    return (await page.textContent('#on-view')).split(' · ')[0].split(' to ').map((moment) => parseFloat(moment) * 1000);
}

export function assertNear(found, expected, within = 1) {
    assert.ok([found].flat().every((value, i) => Math.abs(value - [expected].flat()[i]) <= within), `${found} is not ${expected}`);
}

/** A place on a canvas: `share` of the way along what it draws, and `y` pixels down. */
export async function placeOn(page, id, share, y) {
    await page.locator(`#${id}`).scrollIntoViewIfNeeded();
    const box = await page.locator(`#${id} canvas`).boundingBox();
    const titles = id === 'graph' ? 0 : 84;
    return [Math.round(box.x + titles + share * (box.width - titles)), Math.round(box.y + y)];
}

export const graphRow = (row) => 18 * row + 9;
export const chartRow = (row) => 19 + graphRow(row);

/** The lines of the tooltip there. */
export async function tipAt(page, ...place) {
    const [x, y] = await placeOn(page, ...place);
    // Firefox reports no move to where the pointer already is.
    await page.mouse.move(x + 1, y);
    await page.mouse.move(x, y);
    return tipLines(page);
}

export const tipLines = async (page) => (await page.locator('#tip:not([hidden]) > *').allTextContents()).filter(Boolean);

/** How far down the tracks the first event is whose tooltip matches. */
export async function findOnTracks(page, share, pattern) {
    const { height } = await page.locator('#tracks canvas').boundingBox();
    const [x, top] = await placeOn(page, 'tracks', share, 0);
    for (let y = height - 6; y > 0; y -= 8) {
        await page.mouse.move(x, top + y);
        if (pattern.test((await tipLines(page)).join('\n'))) return y;
    }
    assert.fail(`no track has ${pattern}`);
}

export async function drag(page, id, from, to, y = 30) {
    await page.mouse.move(...(await placeOn(page, id, from, y)));
    await page.mouse.down();
    await page.mouse.move(...(await placeOn(page, id, to, y)), { steps: 3 });
    await page.mouse.up();
}
