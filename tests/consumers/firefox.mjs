// Starts Debian's Firefox. FIREFOX names another.
// Later versions of Playwright send a command that Firefox ESR does not know yet.
import { firefox } from 'playwright-for-firefox';
import { run } from './support.mjs';

export function launchFirefox() {
    // This channel speaks WebDriver BiDi, so it needs no patched build.
    return firefox.launch({ channel: 'moz-firefox', executablePath: process.env.FIREFOX ?? run('sh', '-c', 'command -v firefox-esr').trim() });
}
