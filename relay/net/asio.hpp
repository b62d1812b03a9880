#pragma once

#include <array>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>

#include "relay/net/loop.hpp"

namespace reproof::relay {

namespace asio = boost::asio;
using Tcp = asio::ip::tcp;
using ErrorCode = boost::system::error_code;
/// With the executor's own type, which spares every operation a polymorphic call.
using Socket = asio::basic_stream_socket<Tcp, asio::io_context::executor_type>;

struct Loop::Context {
  /// The hint says that one thread does all its I/O. Others may still post.
  asio::io_context io{BOOST_ASIO_CONCURRENCY_HINT_UNSAFE_IO};
  /// Every read lands here, so that an idle connection holds no buffer.
  std::array<char, 64 * 1024> read_buffer{};
  /// What all the loop's connections hold in their buffers.
  size_t buffered = 0;
  /// The one flow that may read on to the end of a large frame while the buffers are over their budget.
  const void* finishing = nullptr;
};

}  // namespace reproof::relay
