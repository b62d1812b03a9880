#pragma once

#include <functional>
#include <memory>
#include <string>

#include "relay/address.hpp"
#include "relay/net/loop.hpp"

namespace reproof::relay {

struct HttpRequest {
  std::string method;
  std::string target;
  std::string user_agent;
  std::string body;
};

struct HttpReply {
  int status = 200;
  /// JSON, or empty.
  std::string body;
};

/// Called once for each request, at once or later.
using Respond = std::function<void(HttpReply)>;

/// A small HTTP/1.1 server for JSON. Its handler may be called until the loop stops.
class HttpServer {
 public:
  using Handler = std::function<void(const HttpRequest&, Respond)>;

  HttpServer(Loop& loop, const Address& address, Handler handler);
  ~HttpServer();

  /// With the real port.
  [[nodiscard]] Address address() const;

 private:
  std::unique_ptr<class Listener> listener_;
};

}  // namespace reproof::relay
