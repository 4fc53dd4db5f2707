// The official TypeScript client. It makes the calls in its first argument to the server that the rest start.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [calls, command, ...args] = process.argv.slice(2);
const client = new Client({ name: "test", version: "1" });
await client.connect(new StdioClientTransport({ command, args, stderr: "ignore" }));
const tools = (await client.listTools()).tools.map(({ inputSchema, ...rest }) => rest);
const results = [];
for (const [name, values] of JSON.parse(calls)) results.push(await client.callTool({ name, arguments: values }));
console.log(JSON.stringify({ server: client.getServerVersion(), tools, results }));
await client.close();
