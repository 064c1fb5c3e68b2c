// Drives `hotspan mcp` with the client of the protocol's own TypeScript SDK. HOTSPAN may name the npm
// package's launcher, or a script that runs the Windows build.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { binary, hotspan, recorded } from './support.mjs';

process.chdir(recorded(''));
const files = ['chrome-planted.json.gz'];
const ENDLESS = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n';

for (const [version, mode] of [['2025-11-25', 'legacy'], ['2026-07-28', { pin: '2026-07-28' }]])
    test(`a session in version ${version}`, async (t) => {
        const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
        await client.connect(new StdioClientTransport({ command: binary, args: ['mcp'], env: process.env }));
        t.after(() => client.close());
        assert.equal(client.getNegotiatedProtocolVersion(), version);
        assert.match(client.getInstructions(), /Begin with report/);

        const { tools } = await client.listTools();
        assert.equal(tools.filter((tool) => tool.annotations.readOnlyHint).length, 10);

        const ask = async (name, question, options) => {
            const { content, isError } = await client.callTool({ name, arguments: { files, ...question } }, options);
            return { text: content[0].text, isError };
        };
        assert.deepEqual(await ask('report', {}), { text: hotspan(...files), isError: false });
        assert.match((await ask('top', { range: 'task@max', rows: 1 })).text, /cloneInventory/);

        const mistake = await ask('top', { by: 'evnt' });
        assert.ok(mistake.isError);
        assert.match(mistake.text, /did you mean 'event'/);
        assert.match((await ask('top', { files: ['../runs/base'] })).text, /reads only beneath/);
        await assert.rejects(ask('save', {}), /no tool 'save'/);

        // The client cancels a call that takes too long, and the next one must not wait for it.
        await assert.rejects(ask('sql', { query: ENDLESS }, { timeout: 300 }), /timed out/i);
        const { text } = await ask('list', { kind: 'events', thread: ['all'], rows: 0 });
        assert.ok(Buffer.byteLength(text) <= 25000);
        assert.match(text, /lines .* were left out/);
    });
