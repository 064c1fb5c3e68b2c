// Writes the npm packages, each as a folder and as a tarball.
//   node pack.mjs FOLDER VERSION NATIVE_BINARY [WINDOWS_FILE...]
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import { fileURLToPath, URL } from 'node:url';

const [folder, version, nativeBinary, ...windowsFiles] = process.argv.slice(2);
const root = fileURLToPath(new URL('../..', import.meta.url));

/**
 * @param {string} name
 * @param {object} fields the rest of its package.json
 * @param {Record<string, string>} files the source of each path in the package
 */
function pack(name, fields, files) {
  const own = path.resolve(folder, name);
  const legal = { LICENSE: path.join(root, 'LICENSE'), 'notices.txt': path.join(root, 'docs/notices.txt') };
  for (const [to, from] of Object.entries({ ...legal, ...files })) {
    fs.mkdirSync(path.dirname(path.join(own, to)), { recursive: true });
    fs.copyFileSync(from, path.join(own, to));
  }
  const manifest = { name, version, license: 'MIT', ...fields };
  fs.writeFileSync(path.join(own, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
  const tarball = execFileSync('npm', ['pack', '--silent', own], { cwd: folder, encoding: 'utf8' });
  process.stdout.write(`built ${path.join(folder, tarball)}`);
}

/**
 * @param {string} os
 * @param {string} cpu
 * @param {Record<string, string>} files
 * @returns {string} the name of the package
 */
function packPlatform(os, cpu, files) {
  const name = `@hotspan/${os}-${cpu}`;
  const description = `The hotspan binary for ${os} on ${cpu}`;
  // preferUnplugged has Yarn unpack the binary, which cannot run from inside a zip.
  pack(name, { description, os: [os], cpu: [cpu], preferUnplugged: true }, files);
  return name;
}

/**
 * @param {string} from a path in the source
 * @returns {string[]} the files at or beneath it
 */
function filesAt(from) {
  if (!fs.statSync(path.join(root, from)).isDirectory()) return [from];
  return fs.readdirSync(path.join(root, from)).flatMap((name) => filesAt(`${from}/${name}`));
}

const manual = ['README.md', 'SKILL.md', 'CHANGELOG.md', 'docs', 'include'].flatMap(filesAt);
fs.rmSync(folder, { recursive: true, force: true });
const platforms = [packPlatform(process.platform, process.arch, { 'bin/hotspan': nativeBinary })];
if (windowsFiles.length) {
  const files = windowsFiles.map((file) => [`bin/${path.basename(file)}`, file]);
  platforms.push(packPlatform('win32', 'x64', Object.fromEntries(files)));
}
pack('hotspan', {
  description: 'Says where the time went in a CPU profile or a trace of any size',
  keywords: ['cpuprofile', 'trace', 'devtools', 'perfetto', 'flamegraph', 'performance'],
  bin: { hotspan: 'bin/hotspan.mjs' },
  engines: { node: '>=18' },
  optionalDependencies: Object.fromEntries(platforms.map((name) => [name, version])),
}, {
  'bin/hotspan.mjs': path.join(root, 'scripts/npm/launcher.mjs'),
  ...Object.fromEntries(manual.map((file) => [file, path.join(root, file)])),
});
