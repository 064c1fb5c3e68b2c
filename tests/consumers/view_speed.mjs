// Measures `hotspan view` in headless Chromium, and prints JSON. `make bench` calls this.
//     node tests/consumers/view_speed.mjs TRACE [ZOOMS]
// It lies here because Playwright does.
import { readFileSync } from 'node:fs';
import { launchChromium } from './support.mjs';
import { GUTTER, randomNumbers, settled, startView } from './view_support.mjs';

const [trace, zooms = 1000] = process.argv.slice(2);

/** Resolves once the chart has all its bars, and the frame that shows them is done. It runs in the page. */
function chartDrawn() {
    const { document, MutationObserver, requestAnimationFrame } = globalThis;
    return new Promise((done) => {
        const observer = new MutationObserver(look);
        function look() {
            if (document.getElementById('chart')?.ariaBusy !== 'false') return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(done));
        }
        observer.observe(document, { subtree: true, childList: true, attributeFilter: ['aria-busy'] });
        look();
    });
}

/** Turns the wheel over the chart. Gives the seconds until that is drawn. */
async function turnWheel({ x, deltaX, deltaY }) {
    const { document, WheelEvent } = globalThis;
    const canvas = document.querySelector('#chart canvas');
    const { left, top } = canvas.getBoundingClientRect();
    const start = performance.now();
    canvas.dispatchEvent(new WheelEvent('wheel', { clientX: left + x, clientY: top + 100, deltaX, deltaY, cancelable: true }));
    await globalThis.chartDrawn();
    return (performance.now() - start) / 1000;
}

const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1400, height: 1000 } });
await page.addInitScript(`globalThis.chartDrawn = ${chartDrawn}`);

// A user's browser is open already, and this one is busy with its own start for a while.
await page.waitForTimeout(3000);
const begun = performance.now();
const server = await startView(trace);
await page.goto(server.address, { waitUntil: 'commit' });
await page.evaluate('chartDrawn()');
const firstChart = (performance.now() - begun) / 1000;
await settled(page);

// Each dive goes from all of the recording to a random place, by random steps and pans, and down to about a millisecond.
const random = randomNumbers(20240229);
const width = (await page.locator('#overview').evaluate((element) => element.clientWidth)) - GUTTER;
const whole = parseFloat((await page.textContent('#on-view')).split(' to ')[1]);
const WHEEL_PER_E_FOLD = 1 / 0.003;
const times = [];
for (let length = whole; times.length < zooms;) {
    const factor = length < 0.001 ? 2 * whole / length : length < whole && random() < 0.3 ? 1 : 0.8 * 0.1 ** random();
    length = Math.min(whole, length * factor);
    times.push(await page.evaluate(turnWheel, {
        x: GUTTER + random() * width, deltaY: Math.log(factor) * WHEEL_PER_E_FOLD, deltaX: factor === 1 ? (2 * random() - 1) * width : 0,
    }));
}
times.sort((a, b) => a - b);

const [, resident] = /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, 'utf8'));
console.log(JSON.stringify({
    first_chart: firstChart, usual_zoom: times[times.length >> 1], slow_zoom: times[Math.floor(0.95 * times.length)], resident_mib: resident / 1024,
}));
await browser.close();
await server.stop();
