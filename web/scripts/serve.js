// Serves dist/ to this machine alone, on the port in PORT or on 8080.

import { createServer } from "node:http";
import { join } from "node:path";
import sirv from "sirv";

const files = sirv(join(import.meta.dirname, "../dist"), { dev: true, etag: true });
const server = createServer(files).listen(Number(process.env.PORT ?? 8080), "127.0.0.1", () => {
  console.log(`Yinzi is at http://127.0.0.1:${server.address().port}/`);
});
server.on("error", (error) => {
  console.error(`${error.message}. Name another port in PORT.`);
  process.exitCode = 1;
});
