#!/usr/bin/env node
// Runs the hotspan binary of this platform's package, with this process's streams and signals, and
// ends as it does.
import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { constants } from 'node:os';
import process from 'node:process';

const require = createRequire(import.meta.url);
const platform = `${process.platform}-${process.arch}`;
const isWindows = process.platform === 'win32';
const words = process.argv.slice(2);

/** @type {NodeJS.Signals[]} */
const signals = isWindows
  ? ['SIGINT', 'SIGBREAK', 'SIGHUP']
  : ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR1', 'SIGUSR2'];

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  process.stderr.write(`hotspan: ${message}\n`);
  return process.exit(2);
}

/** @returns {string} */
function findBinary() {
  const name = `@hotspan/${platform}`;
  try {
    return process.env.HOTSPAN_BINARY || require.resolve(`${name}/bin/hotspan${isWindows ? '.exe' : ''}`);
  } catch {
    const cause = name in require('../package.json').optionalDependencies
      ? `the optional package ${name} is not installed. Install it, or build the binary`
      : `this package has no binary for ${platform}. Build one`;
    const steps = isWindows ? 'make windows    (on Debian)' : 'scripts/setup.sh build && make';
    return fail(`${cause} in hotspan's source:\n    ${steps}\nand set HOTSPAN_BINARY to its path.`);
  }
}

/**
 * The standard streams, and those that the words name, as a shell's <(command) does.
 * @returns {('ignore' | number)[]}
 */
function descriptors() {
  const named = words.flatMap((word) => /\/dev\/fd\/(\d{1,4})$/.exec(word)?.[1] ?? []).map(Number);
  return Array.from({ length: Math.max(2, ...named) + 1 }, (_, fd) => (fd <= 2 || named.includes(fd) ? fd : 'ignore'));
}

const binary = findBinary();
// On Windows the console tells the child itself, and kill() would give it no time to clean up.
for (const signal of signals) process.on(signal, () => isWindows || child.kill(signal));
const child = spawn(binary, words, { stdio: descriptors() });
child.on('error', (error) => fail(`cannot run ${binary}: ${error.message}`));
child.on('exit', (status, signal) => {
  process.exitCode = signal ? 128 + constants.signals[signal] : status ?? 2;
  if (!signal) return;
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
});
