#include "relay/net/explore_channel.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/asio/post.hpp>

#include "relay/scanning.hpp"
#include "support/error.hpp"
#include "support/number.hpp"

namespace reproof::relay {

DirectorAddress::DirectorAddress(const std::filesystem::path& folder)
    : folder_(::open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)) {
  if (!folder_) throw_errno("cannot open " + folder.string());
}

// The name has the version of what is said.
Local::endpoint DirectorAddress::endpoint() const {
  return {fmt::format("/proc/self/fd/{}/director-1", folder_.get())};
}

ExploreChannel::ExploreChannel(Local::socket socket) : socket_(std::move(socket)) {
  if (!socket_.is_open()) return;
  ::fcntl(socket_.native_handle(), F_SETFD, FD_CLOEXEC);
  socket_.non_blocking(true);
}

std::shared_ptr<ExploreChannel> ExploreChannel::connect(asio::io_context& io,
                                                        const std::filesystem::path& folder) {
  Local::socket socket(io);
  ErrorCode error;
  if (socket.connect(DirectorAddress(folder).endpoint(), error)) {
    throw Error(fmt::format("the relay cannot reach `reproof explore` in {} ({}); are both of one version?",
                            folder.string(), error.message()));
  }
  return std::make_shared<ExploreChannel>(std::move(socket));
}

std::array<std::shared_ptr<ExploreChannel>, 2> ExploreChannel::pair(asio::io_context& io) {
  std::array ends{std::make_shared<ExploreChannel>(Local::socket(io)),
                  std::make_shared<ExploreChannel>(Local::socket(io))};
  ends[0]->peer_ = ends[1];
  ends[1]->peer_ = ends[0];
  return ends;
}

void ExploreChannel::start(Handlers handlers) {
  handlers_ = std::move(handlers);
  if (socket_.is_open()) read();
}

void ExploreChannel::close() {
  if (const auto peer = std::exchange(peer_, {}).lock()) peer->peer_.reset();
  ErrorCode ignored;
  std::ignore = socket_.close(ignored);
}

void ExploreChannel::read() {
  socket_.async_read_some(asio::buffer(buffer_),
                          [this, self = shared_from_this()](ErrorCode error, size_t size) {
                            if (!socket_.is_open()) return;
                            if (error) {
                              close();
                              return handlers_.on_end();
                            }
                            receive({buffer_.data(), size});
                            read();
                          });
}

void ExploreChannel::receive(std::string_view bytes) {
  std::string_view lines = received_.append(bytes);
  for (size_t end = 0; (end = lines.find('\n')) != npos; lines.remove_prefix(end + 1))
    handlers_.on_line(lines.substr(0, end));
  received_.erase(0, received_.size() - lines.size());
  handlers_.on_pause();
}

void ExploreChannel::send(std::string_view line) {
  if (!socket_.is_open() && peer_.expired()) return;
  unsent_.append(line).push_back('\n');
  if (socket_.is_open()) {
    if (!awaits_room_) write();
  } else if (!std::exchange(is_awaited_, true)) {
    // Later, since the sender may be in the middle of a frame.
    asio::post(socket_.get_executor(), [self = shared_from_this()] { self->hand_over(); });
  }
}

/// The peer's answer comes back at once.
void ExploreChannel::hand_over() {
  is_awaited_ = false;
  const auto peer = peer_.lock();
  if (!peer || unsent_.empty()) return;
  peer->is_awaited_ = true;
  peer->receive(std::exchange(unsent_, {}));
  peer->hand_over();
}

void ExploreChannel::write() {
  ErrorCode error;
  unsent_.erase(0, socket_.write_some(asio::buffer(unsent_), error));
  // Any other failure ends the reading too.
  awaits_room_ = !unsent_.empty() && (!error || error == asio::error::would_block);
  if (!awaits_room_) return unsent_.clear();
  socket_.async_wait(Local::socket::wait_write, [self = shared_from_this()](ErrorCode) { self->write(); });
}

std::uint64_t take_number(std::string_view& words) { return whole_number(take_word(words)).value_or(0); }

std::string encode_request(const explore::Request& request) {
  const auto& [reads, writes] = request.footprint;
  return fmt::format("{:d} {:d} {} {} {} {} {} |{}", request.may_block, request.has_reply, request.mark,
                     reads.size(), fmt::join(reads, " "), writes.size(), fmt::join(writes, " "),
                     request.text);
}

explore::Request decode_request(std::string_view words) {
  explore::Request request{.text = std::string(words.substr(words.find('|') + 1))};
  request.may_block = take_number(words) != 0;
  request.has_reply = take_number(words) != 0;
  request.mark = static_cast<std::uint8_t>(take_number(words));
  for (auto* keys : {&request.footprint.reads, &request.footprint.writes}) {
    for (std::uint64_t left = take_number(words); left > 0 && !words.empty(); --left)
      keys->push_back(take_number(words));
  }
  return request;
}

}  // namespace reproof::relay
