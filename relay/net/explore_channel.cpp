#include "relay/net/explore_channel.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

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
  ::fcntl(socket_.native_handle(), F_SETFD, FD_CLOEXEC);
  socket_.non_blocking(true);
}

void ExploreChannel::start(Handlers handlers) {
  handlers_ = std::move(handlers);
  read();
}

void ExploreChannel::close() {
  ErrorCode ignored;
  std::ignore = socket_.close(ignored);
}

void ExploreChannel::read() {
  socket_.async_read_some(
      asio::buffer(buffer_), [this, self = shared_from_this()](ErrorCode error, size_t size) {
        if (!socket_.is_open()) return;
        if (error) {
          close();
          return handlers_.on_end();
        }
        std::string_view lines = received_.append(buffer_.data(), size);
        for (size_t end = 0; (end = lines.find('\n')) != npos; lines.remove_prefix(end + 1))
          handlers_.on_line(lines.substr(0, end));
        received_.erase(0, received_.size() - lines.size());
        handlers_.on_pause();
        read();
      });
}

void ExploreChannel::send(std::string_view line) {
  if (!socket_.is_open()) return;
  unsent_.append(line).push_back('\n');
  if (!awaits_room_) write();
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
