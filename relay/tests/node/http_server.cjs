// A real HTTP server for the relay's tests. Prints its port when it is ready.
const http = require("node:http");

const server = http.createServer((request, response) => {
  if (request.url === "/echo") {
    request.pipe(response);
  } else if (request.url === "/chunked") {
    response.write("one\n");
    setImmediate(() => response.end("HTTP/1.1 500 only a body\r\n\r\n"));
  } else if (request.url === "/empty") {
    response.writeHead(204).end();
  } else {
    response.writeHead(200, { "Content-Length": 6 }).end("sized\n");
  }
});
// A slow machine must not lose the connection between two requests.
server.keepAliveTimeout = 0;
server.listen(0, "127.0.0.1", () => console.log(`port ${server.address().port}`));
