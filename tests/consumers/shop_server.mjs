// An HTTP server with planted faults: /report stalls the event loop, and /orders/N only waits.
// It prints its port, and ends when it is asked for /quit.
import { createServer } from 'node:http';

// This uses 150 ms of processor time, so a loaded machine still samples it. Other threads count towards that, so it
// watches the clock too. It sums integers, because Node 26 gives the caller half of a loop that stores fractions.
function buildReport() {
    const [used, now] = [process.cpuUsage().user, performance.now()];
    let seed = 0;
    while (process.cpuUsage().user < used + 150000 || performance.now() < now + 150) {
        for (let i = 0; i < 2e5; i++) seed = (seed * 31 + i) & 0xffff;
    }
    globalThis.seed = seed;
}

const server = createServer((request, response) => {
    const [, route] = request.url.split(/[/?]/);
    request.url = '/rewritten'; // as routers do
    if (route === 'orders') return setTimeout(() => response.end('order'), 80);
    if (route === 'report') buildReport();
    if (route === 'missing') response.statusCode = 404;
    if (route === 'quit') server.close();
    response.end('done');
});
server.listen(0, '127.0.0.1', () => {
    performance.mark('listening');
    console.log(server.address().port);
});
