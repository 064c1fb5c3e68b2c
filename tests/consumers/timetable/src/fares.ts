// Vite removes the types and the comments, so the lines that run are not those of this file.
export interface Tariff {
    base: number;
    tickets: number;
}

type Cents = number;

const TARIFF: Tariff = { base: 150, tickets: 6_000_000 };

/** Tries every ticket, which is the planted cost. */
export function cheapestFare(day: number): Cents {
    let seed: number = day;

    for (let ticket = 0; ticket < TARIFF.tickets; ticket++) {
        seed = (Math.imul(seed, 48271) + ticket) % 2147483587 % 1000033 % 999979; // the hot line
    }
    return TARIFF.base + (Math.abs(seed) % 100);
}
