// How the page writes and reads times, shares and flags.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import test from 'node:test';
import { load } from './support.mjs';

const { formatBytes, formatShare, formatTime, matcherFor } = await load('common');
const { asTimes, formatAmount, formatChange, formatMoment, formatStretch, parseTimes, rangeFlag, rounded } = await load('wording');
const { report } = await load('report');

function quoted(word, windows) {
    report.windows = windows;
    return rangeFlag(word).slice(' -r '.length);
}

const cases = readFileSync(new URL('../../testdata/wording.tsv', import.meta.url), 'utf8').split('\n').map((line) => line.split('\t'));
for (const [kind, worded] of Object.entries({
    time: (ns) => formatTime(ns / 1000),
    bytes: (count) => formatBytes(Number(count)),
    moment: (ns) => formatMoment(ns / 1000),
    posix: (word) => quoted(word, false),
    windows: (word) => quoted(word, true),
})) {
    test(`the cases shared with C hold: ${kind}`, () => {
        const own = cases.filter((fields) => fields[0] === kind && fields[3] !== 'js');
        assert.ok(own.length);
        for (const [, input, expected] of own) assert.equal(worded(input), expected);
    });
}

test('shares have one decimal, and changes a sign', () => {
    assert.deepEqual([formatShare(2, 3), formatShare(5, 0)], ['66.7%', '0.0%']);
    assert.deepEqual([1500, 0, -1500].map(formatChange), ['+1.50 ms', '0', '-1.50 ms']);
    assert.equal(formatAmount(250, 1000, false), '250 us, 25.0%');
    assert.equal(formatAmount(250, NaN, true), 'at least 250 us');
});

test('a stretch has the decimals to tell a twentieth of it', () => {
    assert.equal(formatStretch({ start: 1e6, end: 3e6 }), '1.000 s to 3.000 s');
    assert.equal(formatStretch({ start: 1e6, end: 1e6 + 200 }), '1.00000 s to 1.00020 s');
});

test('times in a range are exact to the nanosecond, both ways', () => {
    assert.equal(asTimes({ start: 0, end: 100000 }), '0ms..100ms');
    assert.equal(asTimes({ start: -1500, end: 0.001 }), '-1.5ms..0.000001ms');
    assert.deepEqual(parseTimes('250us..1.1s'), { start: 250, end: 1100000 });
    for (let ns = 1; ns < 1e13; ns = ns * 7 + 3) {
        const stretch = { start: ns / 1000, end: (ns + 1) / 1000 };
        assert.deepEqual(parseTimes(asTimes(stretch)), stretch);
    }
    for (const text of ['', '1ms', '1..2', '2ms..1ms', '1ms..1ms', '1ms..2ms..3ms', 'a..b']) assert.equal(parseTimes(text), undefined, text);
});

test('rounding widens a stretch to the power of ten below a 500th of it', () => {
    assert.deepEqual(rounded({ start: 12345, end: 98765 }), { start: 12300, end: 98800 });
    assert.deepEqual(rounded({ start: 12300, end: 98800 }), { start: 12300, end: 98800 });
});

test('a search is plain text or an expression, in any case', () => {
    const found = (search) => ['operator[]', 'Layout', 'relayout'].filter(matcherFor(search));
    assert.deepEqual(['R[', '^lay', 'LAYOUT', ''].map(found), [['operator[]'], ['Layout'], ['Layout', 'relayout'], []]);
});
