// Does the work that its argument names, and prints how many milliseconds that took.
import { once } from 'node:events';
import { Agent, createServer, get } from 'node:http';

const CONNECTIONS = 8;

/** @type {Record<string, () => unknown>} */
const workloads = {
    nothing() {},
    objects() {
        const orders = Array.from({ length: 1000 }, (_, id) => ({ id, name: `order ${id}`, lines: [id, id / 2] }));
        for (let i = 0; i < 600; i++) JSON.parse(JSON.stringify(orders));
    },
    async promises() {
        for (let i = 0; i < 8e6; i++) await i;
    },
    async turns() {
        for (let i = 0; i < 2e5; i++) await new Promise(setImmediate);
    },
    measures() {
        for (let i = 0; i < 6e4; i++) {
            performance.mark('start');
            performance.measure('work', 'start');
            performance.clearMarks();
            performance.clearMeasures();
        }
    },
    async requests() {
        const server = createServer((_, response) => response.end('ok'));
        await once(server.listen(0, '127.0.0.1'), 'listening');
        const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
        const options = { host: '127.0.0.1', port, agent: new Agent({ keepAlive: true }) };
        const client = async () => {
            for (let i = 0; i < 1500; i++)
                await new Promise((done) =>
                    get({ ...options, path: `/orders/${i}` }, (reply) => reply.resume().on('end', done)),
                );
        };
        await Promise.all(Array.from({ length: CONNECTIONS }, client));
        options.agent.destroy();
        server.close();
    },
};

const start = performance.now();
await workloads[process.argv[2]]();
console.log(performance.now() - start);
