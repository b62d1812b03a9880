// PostgreSQL's frontend/backend protocol, version 3.

#include <span>
#include <utility>

#include "relay/protocols/framer.hpp"
#include "relay/protocols/postgres_statements.hpp"
#include "relay/scanning.hpp"

namespace reproof::relay {
namespace {

/// A type byte, then the name that the protocol's documentation gives it.
constexpr std::array<std::string_view, 14> frontend_types{
    "BBind",  "CClose", "DDescribe",  "EExecute",  "FFunctionCall", "HFlush",    "PParse",
    "QQuery", "SSync",  "XTerminate", "cCopyDone", "dCopyData",     "fCopyFail", "pPasswordMessage"};
constexpr std::array<std::string_view, 24> backend_types{"1ParseComplete",
                                                         "2BindComplete",
                                                         "3CloseComplete",
                                                         "ANotificationResponse",
                                                         "CCommandComplete",
                                                         "DDataRow",
                                                         "EErrorResponse",
                                                         "GCopyInResponse",
                                                         "HCopyOutResponse",
                                                         "IEmptyQueryResponse",
                                                         "KBackendKeyData",
                                                         "NNoticeResponse",
                                                         "RAuthentication",
                                                         "SParameterStatus",
                                                         "TRowDescription",
                                                         "VFunctionCallResponse",
                                                         "WCopyBothResponse",
                                                         "ZReadyForQuery",
                                                         "cCopyDone",
                                                         "dCopyData",
                                                         "nNoData",
                                                         "sPortalSuspended",
                                                         "tParameterDescription",
                                                         "vNegotiateProtocolVersion"};

constexpr std::uint32_t cancel_request = 80877102;
constexpr std::uint32_t ssl_request = 80877103;
constexpr std::uint32_t gss_request = 80877104;
/// The server's own limit, which leaves out the length field.
constexpr size_t max_startup_size = 4 + 10'000;

class PostgresFramer final : public Framer {
 public:
  FrameCut cut(Direction direction, std::string_view bytes) override {
    if (encrypted_)
      return FrameCut::unframeable("the stream is encrypted; use sslmode=disable gssencmode=disable");
    if (direction == Direction::Upstream) return started_ ? frontend_message(bytes) : opening_message(bytes);
    // The answer to a request for encryption is one byte, unless it is an error.
    if (std::exchange(negotiating_, false) && bytes.front() != 'E') {
      encrypted_ = bytes.front() == 'S' || bytes.front() == 'G';
      if (!encrypted_ && bytes.front() != 'N') return not_postgres();
      return {.kind = FrameCut::Kind::Frame, .size = 1, .verb = "EncryptionResponse"};
    }
    const FrameCut frame = typed_message(backend_types, bytes);
    if (frame.kind == FrameCut::Kind::Frame) statements_.from_server(bytes.front());
    return frame;
  }

  void expect_replies(size_t copies) override {
    if (started_) statements_.repeat_last(copies);
  }

 private:
  static FrameCut not_postgres() {
    return FrameCut::unframeable("the bytes are not a PostgreSQL message (TLS?)");
  }

  static FrameCut typed_message(std::span<const std::string_view> types, std::string_view bytes) {
    const auto type = std::ranges::find_if(types, [&](std::string_view t) { return t[0] == bytes[0]; });
    if (type == types.end()) return not_postgres();
    if (bytes.size() < 5) return {};
    const size_t size = size_t{1} + big_endian32(bytes, 1);
    if (size < 5) return not_postgres();
    if (size > max_frame_size) return FrameCut::too_large();
    if (bytes.size() < size) return {};
    return {.kind = FrameCut::Kind::Frame, .letter = type->front(), .size = size, .verb = type->substr(1)};
  }

  /// These have no type byte.
  FrameCut opening_message(std::string_view bytes) {
    if (bytes.front() != 0) return not_postgres();
    if (bytes.size() < 8) return {};
    const size_t size = big_endian32(bytes, 0);
    const std::uint32_t code = big_endian32(bytes, 4);
    const std::string_view verb = code == ssl_request      ? "SSLRequest"
                                  : code == gss_request    ? "GSSENCRequest"
                                  : code == cancel_request ? "CancelRequest"
                                  : code >> 16 == 3        ? "StartupMessage"
                                                           : "";
    if (verb.empty() || size < 8 || size > max_startup_size) return not_postgres();
    if (bytes.size() < size) return {};
    negotiating_ = code == ssl_request || code == gss_request;
    started_ = !negotiating_;
    return {.kind = FrameCut::Kind::Frame, .size = size, .verb = verb};
  }

  FrameCut frontend_message(std::string_view bytes) {
    FrameCut frame = typed_message(frontend_types, bytes);
    if (frame.kind != FrameCut::Kind::Frame) return frame;
    if (statements_.full()) return FrameCut::unframeable("too many statements are prepared");
    const auto sql = statements_.from_client(bytes.front(), bytes.substr(5, frame.size - 5));
    frame.subject = sql.value_or("");
    frame.subject_unknown = !sql;
    return frame;
  }

  bool started_ = false;
  bool negotiating_ = false;
  bool encrypted_ = false;
  PreparedStatements statements_;
};

}  // namespace

std::unique_ptr<Framer> make_postgres_framer() { return std::make_unique<PostgresFramer>(); }

}  // namespace reproof::relay
