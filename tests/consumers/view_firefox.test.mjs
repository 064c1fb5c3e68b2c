// The main comparisons of `hotspan view` with the command line, in Debian's Firefox.
import { after } from 'node:test';
import { launchFirefox } from './firefox.mjs';
import { testMainViews } from './view_main.mjs';
import { viewerOf } from './view_support.mjs';

const browser = await launchFirefox();
after(() => browser.close());

testMainViews('in Firefox', viewerOf(browser));
