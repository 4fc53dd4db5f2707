// Imported before a server that would listen on every interface.
import { Server } from "node:net";

const listen = Server.prototype.listen;
Server.prototype.listen = function (port, done) {
  return listen.call(this, port, "127.0.0.1", done);
};
