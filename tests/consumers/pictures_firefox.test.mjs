// The main interactions with the pictures, in Debian's Firefox.
import { after } from 'node:test';
import { launchFirefox } from './firefox.mjs';
import { testMainInteractions } from './pictures_main.mjs';
import { visitorOf } from './pictures_support.mjs';

const browser = await launchFirefox();
after(() => browser.close());

testMainInteractions('in Firefox', visitorOf(browser, 'file'));
