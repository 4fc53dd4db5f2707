// An MCP server on the official TypeScript SDK that lists one tool a page.
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";

const server = new Server({ name: "paged", version: "1" }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
  const page = Number(params?.cursor ?? 1);
  const inputSchema = z.toJSONSchema(z.object({ page: z.literal(page).meta({ "x-mcp-header": "Page" }) }));
  return { tools: [{ name: `tool_${page}`, inputSchema }], nextCursor: page < 3 ? String(page + 1) : undefined };
});
await server.connect(new StdioServerTransport());
