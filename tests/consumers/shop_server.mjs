// An HTTP server with planted faults: /report stalls the event loop, and /orders/N only waits.
// It prints its port, and ends when it is asked for /quit.
import { createServer } from 'node:http';

// These use that much processor time, so a loaded machine still samples them.
function buildReport() {
    const end = process.cpuUsage().user + 150000;
    while (process.cpuUsage().user < end) for (let i = 0; i < 2e5; i++) globalThis.root = Math.sqrt(i);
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
