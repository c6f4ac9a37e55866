// Wine 8 lacks the socket option for the delay of keep-alive, and so every `fetch` would fail to connect.
require("node:net").Socket.prototype.setKeepAlive = function () {
  return this;
};
