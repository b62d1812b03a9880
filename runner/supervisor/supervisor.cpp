#include "runner/supervisor/supervisor.hpp"
#include "support/text.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>

namespace reproof {
namespace {

FieldWriter request(Request kind) { return FieldWriter().number(static_cast<int>(kind)); }

/// The size of one read, or 0 at the end.
size_t forward(int pipe, const OutputSink& sink) {
  std::array<char, 65536> buffer;
  const ssize_t count = ::read(pipe, buffer.data(), buffer.size());
  if (count <= 0) return 0;
  sink({buffer.data(), static_cast<size_t>(count)});
  return static_cast<size_t>(count);
}

/// Takes what the pipe holds now. It never waits for a writer that is beyond the supervisor's reach.
void drain(int pipe, const OutputSink& sink) {
  int waiting = 0;
  if (pipe < 0 || ::ioctl(pipe, FIONREAD, &waiting) != 0) return;
  for (size_t taken = 1; waiting > 0 && taken > 0; waiting -= static_cast<int>(taken))
    taken = forward(pipe, sink);
}

int poll_timeout(const StopTime& deadline) {
  if (!deadline) return -1;
  return static_cast<int>(
      std::clamp<long long>(std::chrono::ceil<Milliseconds>(*deadline - WallClock::now()).count(), 0, 1000));
}

}  // namespace

Supervisor::Supervisor(Kind kind, const std::filesystem::path& scratch) {
  SocketPair ends = make_socket_pair();
  channel_ = Channel(std::move(ends.ours));
  {
    const Descriptor theirs = std::move(ends.theirs);
    const Command command{.argv = {"/proc/self/exe", std::string(supervisor_argument),
                                   kind == Kind::Sandbox ? "sandbox" : "guardian", scratch.string()},
                          .directory = "/"};
    helper_.emplace(command, LaunchOptions{.input = theirs.get()});
  }
  reply();
}

Supervisor::~Supervisor() {
  if (!helper_) return;
  channel_.send(request(Request::Goodbye));
  helper_->wait_for(std::chrono::seconds(10));
}

FieldReader Supervisor::reply() {
  auto message = channel_.receive();
  if (!message) throw SupervisorLost();
  if (const std::string failure = message->fields.text(); !failure.empty()) throw Error(failure);
  return std::move(message->fields);
}

FieldReader Supervisor::call(const FieldWriter& request, int attached) {
  if (!channel_.send(request, attached)) throw SupervisorLost();
  return reply();
}

JobEnding Supervisor::run(const Job& job, const OutputSink& reader, const StopTime& deadline,
                          const std::function<bool()>& has_failed, int interrupt) {
  bool reports_no_space = false;
  const OutputSink sink = [&](std::string_view chunk) {
    reports_no_space = reports_no_space || contains(chunk, "o space left on device");
    reader(chunk);
  };
  if (should_stop(deadline)) return {.kind = JobEnding::Kind::Cancelled};
  Pipe output = make_pipe();
  FieldWriter fields = request(Request::Run);
  write_job(fields, job);
  if (!channel_.send(fields, output.write.get())) throw SupervisorLost();
  output.write.close();

  bool cancelled = false;
  bool failed = false;
  const auto cancel = [&] { cancelled = cancelled || channel_.send(request(Request::Cancel)); };
  try {
    for (bool answered = false; !answered;) {
      std::array<pollfd, 4> watched{{{.fd = output.read.get(), .events = POLLIN},
                                     {.fd = channel_.fd(), .events = POLLIN},
                                     {.fd = cancelled ? -1 : stop_signal_fd(), .events = POLLIN},
                                     {.fd = cancelled ? -1 : interrupt, .events = POLLIN}}};
      ::poll(watched.data(), watched.size(), cancelled ? -1 : poll_timeout(deadline));
      if (watched[0].revents != 0 && forward(output.read.get(), sink) == 0) output.read.close();
      answered = watched[1].revents != 0;
      failed = failed || (!cancelled && has_failed && has_failed());
      if (!answered && (failed || watched[3].revents != 0 || should_stop(deadline))) cancel();
    }
    drain(output.read.get(), sink);
  } catch (...) {
    cancel();
    channel_.receive();
    throw;
  }
  FieldReader answer = reply();
  // A signal sent to every process ends the suite too, and that ending is not the suite's own.
  if (stop_signal() != 0) return {.kind = JobEnding::Kind::Cancelled};
  JobEnding ending = read_job_result(answer);
  if (failed && ending.kind == JobEnding::Kind::Cancelled) ending.kind = JobEnding::Kind::StoppedAtFailure;
  if (reports_no_space && !ending.full_disk.empty() && ending.kind != JobEnding::Kind::Cancelled)
    ending.kind = JobEnding::Kind::OutOfSpace;
  return ending;
}

void Supervisor::enter(const View& view) {
  FieldWriter fields = request(Request::Enter);
  write_view(fields, view);
  call(fields);
}

void Supervisor::leave() { call(request(Request::Leave)); }

Observations Supervisor::change_rules(const JobRules& rules) {
  FieldWriter fields = request(Request::ChangeRules);
  write_rules(fields, rules);
  FieldReader answer = call(fields);
  return read_observations(answer);
}

void Supervisor::protect(const std::vector<fs::path>& files) {
  FieldWriter fields = request(Request::Protect);
  write_paths(fields, files);
  call(fields);
}

void Supervisor::write(const std::filesystem::path& file, std::string_view bytes,
                       WallClock::time_point mtime) {
  call(request(Request::Write).text(file.string()).text(bytes).number(mtime.time_since_epoch().count()));
}

void Supervisor::set_mtime(const std::filesystem::path& file, WallClock::time_point mtime) {
  call(request(Request::SetMtime).text(file.string()).number(mtime.time_since_epoch().count()));
}

void Supervisor::remove(const std::filesystem::path& file) {
  call(request(Request::Remove).text(file.string()));
}

std::optional<std::string> Supervisor::read(const std::filesystem::path& file) {
  FieldReader answer = call(request(Request::Read).text(file.string()));
  if (answer.number() == 0) return std::nullopt;
  return answer.text();
}

void Supervisor::hold_lock(int fd) { call(request(Request::HoldLock), fd); }

void Supervisor::guard(const std::filesystem::path& journal_file, const std::filesystem::path& top,
                       std::string_view journal) {
  call(request(Request::Guard).text(journal_file.string()).text(top.string()).text(journal));
}

bool Supervisor::hand_over(Milliseconds longest_wait) {
  channel_.close();
  const bool done = helper_->wait_for(longest_wait).has_value();
  if (!done) helper_->release();
  helper_.reset();
  return done;
}

}  // namespace reproof
