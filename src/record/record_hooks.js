// The two ways in which the scripts of `hotspan record` reach into a program.
'use strict';

/**
 * Puts `around` in the place of a method, without adding a key that a program could list.
 * @param {any} owner
 * @param {string} name
 * @param {(original: (args: any[]) => any, args: any[], self: any) => any} around
 */
function wrap(owner, name, around) {
    const own = Object.getOwnPropertyDescriptor(owner, name)?.value;
    /**
     * @this {unknown}
     * @param {any[]} args
     */
    function wrapper(...args) {
        // An inherited method is looked up each time, since node:domain replaces emit().
        return around((passed) => (own ?? Object.getPrototypeOf(owner)[name]).apply(this, passed), args, this);
    }
    const original = own ?? owner[name];
    Object.defineProperties(wrapper, { name: { value: original.name }, length: { value: original.length } });
    Object.defineProperty(owner, name, { value: wrapper, writable: true, configurable: true });
    return wrapper;
}

/**
 * Lets other threads call a function here. They go through the inspector, which interrupts even
 * code that never returns to the event loop.
 * @param {string} name
 * @param {Function} value
 */
function offer(name, value) {
    Object.defineProperty(process, Symbol.for(`hotspan.${name}`), { value });
}

/**
 * The parameters of Runtime.evaluate that call what another thread offers.
 * @param {string} name
 * @param {number | null} argument
 */
function callOf(name, argument = null) {
    return { expression: `process[Symbol.for('hotspan.${name}')]?.(${argument})` };
}

module.exports = { wrap, offer, callOf };
