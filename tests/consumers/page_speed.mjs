// Measures the script time of a keystroke in the search and of a zoom step, in headless Chromium.
//     node tests/consumers/page_speed.mjs [TRACE...]
// It lies here because Playwright does.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { hotspan, launchChromium, recorded, scratchFolder } from './support.mjs';

const traces = process.argv.length > 2 ? process.argv.slice(2) : ['node-tsc.cpuprofile.gz', 'vscode-startup.json.gz'].map(recorded);
const path = join(scratchFolder(), 'report.html');
const browser = await launchChromium();

for (const trace of traces) {
    hotspan(trace, '-o', path);
    const page = await browser.newPage({ viewport: { width: 1400, height: 1000 } });
    const session = await page.context().newCDPSession(page);
    // Processor time, so that other programs on the machine do not count.
    await session.send('Performance.enable', { timeDomain: 'threadTicks' });
    await page.goto(pathToFileURL(path).href);
    await page.waitForSelector('footer');
    const spent = async () => Object.fromEntries((await session.send('Performance.getMetrics')).metrics.map(({ name, value }) => [name, value * 1000]));

    /** It counts style and layout too. */
    async function measure(title, actions) {
        const times = [];
        for (const act of actions) {
            const before = await spent();
            await act();
            await page.evaluate('new Promise(requestAnimationFrame)');
            const after = await spent();
            times.push(['ScriptDuration', 'RecalcStyleDuration', 'LayoutDuration'].reduce((sum, name) => sum + after[name] - before[name], 0));
        }
        times.sort((a, b) => a - b);
        console.log(`  ${title}: median ${times[times.length >> 1].toFixed(1)} ms, worst ${times.at(-1).toFixed(1)} ms`);
    }
    const presses = (keys) => keys.map((key) => () => page.keyboard.press(key));

    console.log(trace);
    await measure('zoom step of the timeline', presses([...'wwwwwwwwssssssss']));
    await page.focus('#search');
    await measure('keystroke in the search', presses([...'checkExpression', ...Array(15).fill('Backspace')]));
    await page.focus('#graph');
    await measure('zoom step of the graph', presses(Array(20).fill('ArrowDown')).map((down) => async () => {
        await down();
        await page.keyboard.press('Enter');
    }));
    await page.close();
}
await browser.close();
