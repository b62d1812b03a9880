#include "relay/net/link.hpp"

#include <sys/ioctl.h>

#include <boost/asio/connect.hpp>

#include "relay/net/listener.hpp"

namespace reproof::relay {
namespace {

/// How much waits for a receiver that is merely slow. Only bytes that a rule or a toxic holds back may fill
/// the outbox, so that a thousand slow receivers cost little.
constexpr size_t slow_receiver_capacity = size_t{256} * 1024;
/// For all connections together. Past it, only those that hold less than `small_buffer` are read.
constexpr size_t buffer_budget = size_t{64} << 20;
constexpr size_t small_buffer = size_t{16} * 1024;
/// No event tells a connection that others have made room.
constexpr std::chrono::milliseconds budget_poll{50};
/// More than a socket's receive buffer can hold, so that only a sender that never pauses meets the bound.
constexpr int max_reads_at_once = 256;
/// No event tells that the kernel has delivered its last byte.
constexpr std::chrono::milliseconds delivery_poll{10};

constexpr Direction opposite(Direction direction) {
  return direction == Direction::Upstream ? Direction::Downstream : Direction::Upstream;
}

bool has_undelivered(Socket& socket) {
  int size = 0;
  return ::ioctl(socket.native_handle(), TIOCOUTQ, &size) == 0 && size > 0;
}

}  // namespace

Link::Link(Loop::Context& context, LinkHost& host, std::uint64_t id, Protocol protocol, Socket client)
    : context_(context),
      host_(host),
      id_(id),
      client_(std::move(client)),
      server_(context.io),
      conversation_(id, protocol, host.rules()),
      timer_(context.io) {}

void Link::connect(const Address& upstream) {
  const auto connected = [self = shared_from_this(), upstream](ErrorCode error, auto&&...) {
    self->on_connected(error, upstream);
  };
  ErrorCode is_name;
  const auto ip = asio::ip::make_address(upstream.host, is_name);
  if (is_name) {
    // Looked up for each connection, since a container's name may appear or move after the proxy is made.
    const auto resolver = std::make_shared<Tcp::resolver>(context_.io);
    resolver->async_resolve(
        upstream.host, std::to_string(upstream.port), Tcp::resolver::numeric_service,
        [this, resolver, connected](ErrorCode error, const Tcp::resolver::results_type& found) {
          if (error || dropped_) return connected(error);
          asio::async_connect(server_, found, connected);
        });
  } else {
    server_.async_connect({ip, upstream.port}, connected);
  }
  advance();
}

void Link::on_connected(ErrorCode error, const Address& upstream) {
  if (dropped_ || connected_) return;
  // The server may have accepted, spoken and reset before the event loop has noticed.
  flows_[Direction::Downstream].source_reset = error == asio::error::connection_reset && server_.is_open();
  if (error && !flows_[Direction::Downstream].source_reset) {
    host_.rules().warn("cannot connect to " + upstream.text() + ": " + error.message());
    return drop();
  }
  prepare(server_);
  connected_ = true;
  advance();
}

void Link::set_toxics(const std::vector<Toxic>& toxics) {
  for (const Direction direction : both_directions) {
    flows_[direction].toxics.update(toxics, direction, host_.random());
  }
}

void Link::catch_up() {
  if (!connected_) {
    // The server may have accepted, and spoken, before the event loop has noticed.
    ErrorCode not_yet;
    server_.remote_endpoint(not_yet);
    if (!not_yet) on_connected({}, {});
  }
  const Time now = Time::clock::now();
  for (const Direction direction : both_directions) {
    if (flows_[direction].paused) advance(now);
    for (int n = 0; n < max_reads_at_once && read(direction, now); ++n) advance(now);
  }
}

/// False if there was nothing to read, or no room for it.
bool Link::read(Direction direction, Time now) {
  Flow& flow = flows_[direction];
  if (dropped_ || flow.drained || flow.paused || (direction == Direction::Downstream && !connected_))
    return false;
  ErrorCode error;
  const size_t size = source(direction).read_some(asio::buffer(context_.read_buffer), error);
  if (error == asio::error::would_block || error == asio::error::interrupted) return false;
  if (error) {
    flow.drained = true;
    if (error != asio::error::eof) flows_[opposite(direction)].sink_gone = true;
    const bool reset = error == asio::error::connection_reset || flow.source_reset;
    conversation_.receive_end(direction, now, reset ? StreamEnd::Reset : StreamEnd::HalfClose);
  } else {
    conversation_.receive(direction, {context_.read_buffer.data(), size}, now);
  }
  host_.after_arrival();
  return true;
}

void Link::advance(Time now) {
  Moment moment{now};
  for (const Direction direction : both_directions) {
    if (connected_ && !dropped_) send(direction, moment);
  }
  if (dropped_) return;
  for (const Direction direction : both_directions) {
    // A peer that is gone needs nothing more, once all that it sent has been passed on.
    const Flow& back = flows_[opposite(direction)];
    const Flow& flow = flows_[direction];
    if (!flow.finished || !(back.finished || back.sink_gone)) continue;
    // A reply to a closed socket provokes a reset, which discards what the kernel has yet to deliver.
    if (back.finished || flow.sink_gone || !has_undelivered(sink(direction))) return drop();
    moment.wake = std::min(moment.wake, now + delivery_poll);
  }
  for (const Direction direction : both_directions) await_input(direction, moment);
  if (moment.wake < timer_due_) wake_at(moment.wake);
}

void Link::send(Direction direction, Moment& moment) {
  Flow& flow = flows_[direction];
  Outbox& bytes = outbox(direction);
  const Offer offer = flow.toxics.narrow(conversation_.offer(direction, moment), moment, host_.random());

  if (const std::string_view unsent = bytes.unsent(offer.position); !unsent.empty()) {
    if (!offer.discard && !flow.sink_gone) {
      if (flow.awaits_room) return;
      ErrorCode error;
      const size_t written = sink(direction).write_some(asio::buffer(unsent), error);
      flow.sink_gone = error && error != asio::error::would_block && error != asio::error::interrupted;
      if (error == asio::error::connection_reset) flows_[opposite(direction)].source_reset = true;
      if (!flow.sink_gone && written < unsent.size()) {
        bytes.consume(written);
        return await_room(direction);
      }
    }
    bytes.consume(unsent.size());
  }

  if (offer.ending == StreamEnd::Close) return drop();
  if (offer.ending == StreamEnd::Reset) {
    // A reset discards what the kernel has yet to deliver, and the peer sent those bytes before it.
    if (offer.discard || flow.sink_gone || !has_undelivered(sink(direction))) return drop(StreamEnd::Reset);
    moment.wake = std::min(moment.wake, moment.now + delivery_poll);
  }
  if (offer.ending == StreamEnd::HalfClose && !std::exchange(flow.finished, true)) {
    ErrorCode error;
    if (sink(direction).shutdown(Socket::shutdown_send, error)) flow.sink_gone = true;
  }
}

void Link::account(Flow& flow, size_t buffered) {
  context_.buffered += buffered - std::exchange(flow.buffered, buffered);
  if (buffered < small_buffer && context_.finishing == &flow) context_.finishing = nullptr;
}

bool Link::is_over_budget(Direction direction) {
  Flow& flow = flows_[direction];
  const size_t waiting = outbox(direction).memory();
  account(flow, waiting + conversation_.partial_size(direction));
  if (context_.buffered < buffer_budget || flow.buffered < small_buffer) return false;
  // Only more input can complete a frame, so unfinished ones would wait for each other for ever.
  if (waiting >= small_buffer) {
    if (context_.finishing == &flow) context_.finishing = nullptr;
  } else if (context_.finishing == nullptr) {
    context_.finishing = &flow;
  }
  return context_.finishing != &flow;
}

void Link::await_input(Direction direction, Moment& moment) {
  Flow& flow = flows_[direction];
  const Outbox& bytes = outbox(direction);
  const bool held_back = bytes.has_gates() || !flow.toxics.empty();
  const bool over_budget = is_over_budget(direction) && !flow.drained;
  if (over_budget) moment.wake = std::min(moment.wake, moment.now + budget_poll);
  const bool full =
      over_budget || (!flow.drained && (held_back ? bytes.full() : bytes.size() >= slow_receiver_capacity));
  if (full && held_back) {
    host_.rules().note_paused();
    host_.after_arrival();
  }
  flow.paused = full;
  if (flow.paused || flow.drained || flow.awaits_input) return;
  if (direction == Direction::Downstream && !connected_) return;
  flow.awaits_input = true;
  source(direction).async_wait(Socket::wait_read, [self = shared_from_this(), direction](ErrorCode) {
    self->flows_[direction].awaits_input = false;
    const Time now = Time::clock::now();
    self->read(direction, now);
    self->advance(now);
  });
}

void Link::await_room(Direction direction) {
  flows_[direction].awaits_room = true;
  sink(direction).async_wait(Socket::wait_write, [self = shared_from_this(), direction](ErrorCode) {
    self->flows_[direction].awaits_room = false;
    self->advance();
  });
}

void Link::wake_at(Time time) {
  timer_due_ = time;
  timer_.expires_at(time);
  timer_.async_wait([self = shared_from_this()](ErrorCode cancelled) {
    if (cancelled) return;
    self->timer_due_ = never;
    self->advance();
  });
}

/// Closing over unread input would also send a reset, which discards what the peer has not yet received.
void Link::count_unread(Direction direction) {
  Flow& flow = flows_[direction];
  outbox(direction).end(StreamEnd::Close);
  account(flow, 0);
  if (flow.drained || !source(direction).non_blocking()) return;
  ErrorCode error;
  for (int n = 0; n < max_reads_at_once && !error; ++n) {
    const size_t size = source(direction).read_some(asio::buffer(context_.read_buffer), error);
    if (size > 0) conversation_.receive(direction, {context_.read_buffer.data(), size}, Time::clock::now());
  }
  if (error == asio::error::eof) return conversation_.receive_end(direction, Time::clock::now());
  if (flow.paused || !error) {
    host_.rules().note_uncounted("connection " + std::to_string(id_) + " closed before all of it was read",
                                 direction);
  }
}

void Link::drop(StreamEnd how) {
  if (std::exchange(dropped_, true)) return;
  timer_.cancel();
  for (const Direction direction : both_directions) count_unread(direction);
  host_.after_arrival();
  for (Socket* socket : {&client_, &server_}) {
    ErrorCode error;
    if (how == StreamEnd::Reset) std::ignore = socket->set_option(asio::socket_base::linger(true, 0), error);
    std::ignore = socket->close(error);
  }
  host_.forget(id_);
}

}  // namespace reproof::relay
