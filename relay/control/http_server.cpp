#include "relay/control/http_server.hpp"

#include <fmt/format.h>

#include "relay/net/listener.hpp"

#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>

namespace reproof::relay {
namespace {

namespace http = boost::beast::http;

constexpr size_t max_body_size = size_t{1} << 20;

class Session : public std::enable_shared_from_this<Session> {
 public:
  Session(Socket socket, HttpServer::Handler handler)
      : socket_(std::move(socket)), handler_(std::move(handler)) {}

  void read() {
    parser_.emplace();
    parser_->body_limit(max_body_size);
    http::async_read(socket_, buffer_, *parser_,
                     [self = shared_from_this()](ErrorCode error, size_t) { self->on_read(error); });
  }

 private:
  void on_read(ErrorCode error) {
    if (error == http::error::end_of_stream) return;
    if (error == http::error::body_limit) {
      return write({413, R"({"error":"the body is larger than 1 MiB","status":413})"}, false);
    }
    if (error) return write({400, R"({"error":"the request is not valid HTTP","status":400})"}, false);
    auto request = parser_->release();
    // No route takes HEAD, and its error has a body, after which the connection is out of step.
    const bool keep_alive = request.keep_alive() && request.method() != http::verb::head;
    handler_(
        {.method = std::string(request.method_string()),
         .target = std::string(request.target()),
         .user_agent = std::string(request[http::field::user_agent]),
         .body = std::move(request.body())},
        [self = shared_from_this(), keep_alive](const HttpReply& reply) { self->write(reply, keep_alive); });
  }

  void write(const HttpReply& reply, bool keep_alive) {
    text_ = fmt::format("HTTP/1.1 {} {}\r\nConnection: {}\r\n", reply.status,
                        std::string(http::obsolete_reason(static_cast<http::status>(reply.status))),
                        keep_alive ? "keep-alive" : "close");
    if (!reply.body.empty()) {
      text_ += fmt::format("Content-Type: application/json\r\nContent-Length: {}\r\n", reply.body.size());
    }
    text_ += "\r\n" + reply.body;
    asio::async_write(socket_, asio::buffer(text_),
                      [self = shared_from_this(), keep_alive](ErrorCode error, size_t) {
                        if (error) return;
                        if (keep_alive) return self->read();
                        std::ignore = self->socket_.shutdown(Socket::shutdown_send, error);
                        self->discard_rest();
                      });
  }

  /// Closing over unread input would reset the connection before the client has read the reply.
  void discard_rest() {
    text_.resize(4096);
    socket_.async_read_some(asio::buffer(text_), [self = shared_from_this()](ErrorCode error, size_t) {
      if (!error) self->discard_rest();
    });
  }

  Socket socket_;
  HttpServer::Handler handler_;
  boost::beast::flat_buffer buffer_;
  std::optional<http::request_parser<http::string_body>> parser_;
  std::string text_;
};

}  // namespace

HttpServer::HttpServer(Loop& loop, const Address& address, Handler handler)
    : listener_(std::make_unique<Listener>(loop, address, [handler = std::move(handler)](Socket socket) {
        std::make_shared<Session>(std::move(socket), handler)->read();
      })) {}

HttpServer::~HttpServer() = default;

Address HttpServer::address() const { return listener_->address(); }

}  // namespace reproof::relay
