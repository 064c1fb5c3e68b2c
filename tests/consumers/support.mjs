// What the tests that need Node share. HOTSPAN names the binary, and CHROMIUM the browser.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

export const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const recorded = (name) => inRepository(`testdata/recorded/${name}`);
export const binary = resolve(process.env.HOTSPAN ?? inRepository('build/hotspan'));

export const run = (program, ...args) => execFileSync(program, args, { encoding: 'utf8', maxBuffer: 1 << 28 });
export const hotspan = (...args) => run(binary, ...args);

/** It is removed when the process ends. */
export function scratchFolder() {
    const folder = mkdtempSync(join(tmpdir(), 'hotspan-'));
    process.on('exit', () => rmSync(folder, { recursive: true }));
    return folder;
}

export function launchChromium(args = []) {
    return chromium.launch({ executablePath: process.env.CHROMIUM ?? run('sh', '-c', 'command -v chromium').trim(), args });
}
