// The main interactions with the pictures, in Debian's Firefox. FIREFOX names another.
import { after } from 'node:test';
// Later versions of Playwright send a command that Firefox ESR does not know yet.
import { firefox } from 'playwright-for-firefox';
import { testMainInteractions } from './pictures_main.mjs';
import { visitorOf } from './pictures_support.mjs';
import { run } from './support.mjs';

// This channel speaks WebDriver BiDi, so it needs no patched build.
const browser = await firefox.launch({
    channel: 'moz-firefox', executablePath: process.env.FIREFOX ?? run('sh', '-c', 'command -v firefox-esr').trim(),
});
after(() => browser.close());

testMainInteractions('in Firefox', visitorOf(browser, 'file'));
