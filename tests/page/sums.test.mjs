// What the page adds up and lays out by itself. Expected values follow from the bars and trees written here.
import assert from 'node:assert/strict';
import test from 'node:test';
import { A, ALL, B, C, COMPILE, LOAD, load } from './support.mjs';

const { addUpChart, barsOf, firstAfter, rowsOfChart } = await load('bars');
const { layOutGraph } = await load('graph_layout');
const { neighboursOf, outermost, panelOf } = await load('panels');
const { report } = await load('report');
const { GUTTER, Scale } = await load('scale');

// a runs from 10 to 100 and calls b from 20 to 60, which calls a from 30 to 40. Then c runs from 120 to 150.
const BARS = [[A, 2, 30, 40], [B, 1, 20, 60], [A, 0, 10, 100], [C, 0, 120, 150]];
const CHART = { numbers: [2, A, 30, 10, -1, B, 10, 20, -1, A, 10, 40, 0, C, 20, 30] };

// The stacks are a 20, a>b 30, a>b>a 10 and c>b 40.
const STORED = {
    tree: [[0, ALL, 100, 0], [1, A, 60, 20], [2, B, 40, 30], [3, A, 10, 10], [1, C, 40, 0], [2, B, 40, 40]],
    functions: [[A, 30, 60], [B, 70, 80], [C, 0, 40]],
};

test('bars are read from their gaps and lengths', () => {
    assert.deepEqual(barsOf(CHART).map(({ frame, depth, start, end }) => [frame, depth, start, end]), BARS);
});

test('the sums of every stretch are those of counting each microsecond', () => {
    for (let start = 0; start < 160; start += 5) {
        for (let end = start + 5; end <= 160; end += 5) {
            const expected = new Map();
            let busy = 0;
            for (let time = start; time < end; time++) {
                const stack = BARS.filter(([, , from, to]) => from <= time && time < to).map(([frame]) => frame);
                busy += Number(stack.length > 0);
                for (const frame of new Set(stack)) {
                    const [, self, total] = expected.get(frame) ?? [frame, 0, 0];
                    expected.set(frame, [frame, self + Number(frame === stack[0]), total + 1]);
                }
            }
            const { functions, tree } = addUpChart(CHART, { start, end });
            assert.deepEqual([functions.sort(), tree[0][2]], [[...expected.values()].sort(), busy], `${start}..${end}`);
        }
    }
});

test('a filler that the stretch cuts gives a lower bound, and the most that it may lack', () => {
    // It is busy for 70 of its 100, so any 50 of them hold from 20 to 50.
    const half = addUpChart({ numbers: [0, -1, 0, 100, 30] }, { start: 0, end: 50 });
    const { boxes: [root], whole, isTreeLow } = panelOf([half]);
    assert.deepEqual([root.total, whole, isTreeLow], [20, 50, true]);
});

test('folding gives a run of the module loader one row', () => {
    const chart = { numbers: [2, A, 2, 1, -1, COMPILE, 1, 1, -1, LOAD, 1, 1] };
    const frames = (folds) => rowsOfChart(chart, folds).rows.map(([bar]) => bar.frame);
    assert.deepEqual([frames(false), frames(true)], [[LOAD, COMPILE, A], [LOAD, A]]);
});

test('the search among stretches finds what a scan does', () => {
    const stretches = [1, 2, 5, 9, 10].map((end) => ({ end }));
    for (let time = 0; time < 12; time++) assert.equal(firstAfter(stretches, time), stretches.filter(({ end }) => end <= time).length);
});

test('panels add up by call path and by function, to the nanosecond', () => {
    const part = (us) => ({ tree: [[0, ALL, us, 0], [1, C, us, us]], functions: [[C, us, us]] });
    const { boxes, functions } = panelOf([STORED, part(5)]);
    assert.deepEqual(boxes.map(({ total, self }) => [total, self]), [[105, 0], [60, 20], [40, 30], [10, 10], [45, 5], [40, 40]]);
    assert.deepEqual(functions.map(({ self, total }) => [self, total]), [[30, 60], [70, 80], [5, 45]]);
    assert.equal(panelOf([part(0.1), part(0.2)]).whole, 0.3);
    assert.equal(panelOf([STORED], false).whole, NaN);
});

test('recursion counts once in a search, and among callers and callees', () => {
    const panel = panelOf([STORED]);
    assert.deepEqual(outermost(panel, ({ number }) => number === A).map(({ total }) => total), [60]);
    const twice = panelOf([{ tree: [[0, ALL, 9, 0], [1, A, 9, 1], [2, B, 8, 2], [3, A, 6, 1], [4, B, 5, 5]], functions: [] }]);
    const { callers, callees } = neighboursOf(twice, report.frames[B]);
    assert.deepEqual([callers, callees], [[[report.frames[A], 8]], [[report.frames[A], 6]]]);
});

test('a box is as wide as its share of the box zoomed to', () => {
    const { boxes } = panelOf([STORED]);
    const rows = (zoomed, pixels) => layOutGraph({ zoomed, byName: false }, pixels).rows
        .map((row) => row.map(({ box, x, width }) => `${box.frame.name} ${x}+${width}`).join(', '));
    assert.deepEqual(rows(boxes[0], 200), ['all 0+200', 'a 0+120, c 120+80', 'b 0+80, b 120+80', 'a 0+20']);
    assert.deepEqual(rows(boxes[1], 300), ['all 0+300', 'a 0+300', 'b 0+200', 'a 0+50']);
});

test('a scale maps times to pixels and back, and puts ticks on round times', () => {
    const scale = new Scale({ start: 1000, end: 9000 }, GUTTER + 400);
    assert.deepEqual([0, 1000, 3000, 9999].map((time) => scale.x(time) - GUTTER), [0, 0, 100, 400]);
    assert.equal(scale.time(GUTTER + 100), 3000);
    assert.deepEqual(scale.ticks().map(({ x, text }) => [x - GUTTER, text]),
        [[50, '0.002 s'], [150, '0.004 s'], [250, '0.006 s'], [350, '0.008 s']]);
});
