// The program of the tutorial. It imports orders in batches, and is slower than it should be.

function fetchBatch(number) {
    const orders = [];
    for (let i = number * 6000; i < (number + 1) * 6000; i++)
        orders.push({ id: (i * 7919) % 45007, cents: 100 + (i % 9000) });
    return JSON.stringify(orders);
}

const seen = [];

function dropRepeats(orders) {
    const fresh = [];
    for (const order of orders) {
        if (seen.includes(order.id))
            continue;
        seen.push(order.id);
        fresh.push(order);
    }
    return fresh;
}

function formatInvoice(orders) {
    return orders.map(order => `${order.id}\t${(order.cents / 100).toFixed(2)}`).join('\n');
}

let invoices = '';

function importBatch(number) {
    const start = performance.now();
    invoices += formatInvoice(dropRepeats(JSON.parse(fetchBatch(number))));
    performance.measure('import', { start });
    if (number < 7)
        setTimeout(importBatch, 40, number + 1);
    else
        console.log(`${invoices.length} characters of invoices`);
}

setTimeout(importBatch, 40, 0);
