// Run by trial-typescript, in a scratch folder: lists and calls the tool in every revision.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const commands = process.argv[2];
const project = "my project";
mkdirSync(project);
writeFileSync(join(project, "cart.ts"), "export function checkout(n: number) {\n  return n;\n}\n");
const text = execFileSync(join(commands, "slicegrep"), [".", "checkout", "--budget=800"], {
  cwd: project,
  encoding: "utf8",
});

for (const revision of ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"]) {
  const negotiation =
    revision >= "2026-07-28"
      ? { versionNegotiation: { mode: "auto" } }
      : { supportedProtocolVersions: [revision] };
  const client = new Client(
    { name: "trial", version: "1" },
    { capabilities: { roots: { listChanged: true } }, ...negotiation },
  );
  client.setRequestHandler("roots/list", () => ({ roots: [{ uri: pathToFileURL(project).href }] }));
  const env = { SLICEGREP_CACHE_DIR: process.env.SLICEGREP_CACHE_DIR };
  await client.connect(new StdioClientTransport({ command: join(commands, "slicegrep-mcp"), env }));
  assert.equal(client.getNegotiatedProtocolVersion(), revision);

  const [tool] = (await client.listTools()).tools;
  assert.equal(tool.name, "focused_read");
  const search = (path) =>
    client.callTool({ name: tool.name, arguments: { path, pattern: "checkout", budget: "800" } });
  assert.deepEqual((await search(".")).content, [{ type: "text", text }]);
  const missing = await search("missing");
  assert.ok(missing.isError && missing.content[0].text.includes(project));

  await client.close();
  console.log(`${revision}: listed, searched from the client's root, refused a missing path`);
}
