#include "runner/execution/warm_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <thread>
#include <utility>

#include "checks/plugins/plugins.hpp"
#include "checks/plugins/warm_frameworks.hpp"
#include "relay/recording/timeline_file.hpp"
#include "runner/execution/suite_results.hpp"
#include "support/deadlock.hpp"
#include "support/process_tree.hpp"

namespace reproof {
namespace {

using SteadyClock = std::chrono::steady_clock;

/// Open at both ends, so that neither side waits for the other to open it.
Descriptor make_named_pipe(const fs::path& path) {
  if (::mkfifo(path.c_str(), 0666) != 0) throw_errno("cannot create " + path.string());
  Descriptor pipe(::open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC));
  if (!pipe) throw_errno("cannot open " + path.string());
  return pipe;
}

/// False if the reader has stopped reading.
bool send_request(const Descriptor& pipe, std::string_view request) {
  constexpr int longest_wait_ms = 10'000;
  while (!request.empty()) {
    pollfd writable{.fd = pipe.get(), .events = POLLOUT};
    if (::poll(&writable, 1, longest_wait_ms) != 1) return false;
    const ssize_t count = ::write(pipe.get(), request.data(), request.size());
    if (count > 0) request.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

Milliseconds time_since(SteadyClock::time_point start) {
  return std::chrono::ceil<Milliseconds>(SteadyClock::now() - start);
}

}  // namespace

WarmProcess::WarmProcess(const TrialRunner& runner, unsigned worker, const TrialSetup& setup,
                         std::string framework, Milliseconds limit)
    : runner_(runner), setup_(setup), framework_(std::move(framework)), limit_(limit) {
  std::promise<void> is_placed;
  std::future<void> placed = is_placed.get_future();
  trial_ = std::async(std::launch::async, [this, worker, promised = std::move(is_placed)]() mutable {
    // If no command runs, the end of these two wakes the worker.
    std::promise<void> promise = std::move(promised);
    const Descriptor end = std::move(ended_.write);
    CellLog log;
    runner_.workspace.run_trial(worker, setup_, log, [&](const TrialEnvironment& environment) {
      return run_command(environment, promise);
    });
  });
  placed.wait();
}

WarmProcess::~WarmProcess() {
  cancel_.write.close();
  if (trial_.valid()) trial_.wait();
}

JobEnding WarmProcess::run_command(const TrialEnvironment& environment, std::promise<void>& is_placed) {
  constexpr std::chrono::hours endless(24 * 365);
  Supervisor& supervisor = environment.supervisor;
  supervisor.write(environment.switch_table, runner_.table, WallClock::now());
  Job job{environment.relocation.apply(setup_.suite.command), environment.root, environment.variables,
          endless, setup_.limits};
  if (setup_.suite.memory_mb > 0) job.limits.memory = setup_.suite.memory_mb << 20;
  job.environment[wire_dir_variable] = environment.wire_dir;
  job.environment["REPROOF_WARM"] = framework_;
  if (!runner_.workspace.abilities().has_closed_outside) job.environment["REPROOF_WARM_MUST_CLEAN_UP"] = "1";
  attach_to_frameworks(setup_, environment, job);

  const fs::path folder = plugin_folder(environment);
  if (framework_ == whole_command) job.line = line_for_node_runners(job.line, folder);
  fs::create_directories(folder);
  fs::create_symlink(environment.switch_table, folder / "switch");
  requests_ = make_named_pipe(folder / "requests");
  answers_ = make_named_pipe(folder / "answers");
  place_ = {environment.root, folder, environment.switch_table, environment.written, supervisor.pid()};
  is_placed.set_value();

  const JobEnding ending =
      supervisor.run(job, [](std::string_view) {}, runner_.deadline, {}, cancel_.read.get());
  supervisor.remove(environment.switch_table);
  return ending;
}

std::vector<pid_t> WarmProcess::processes() const {
  std::vector<pid_t> all = descendants_of(place_.supervisor);
  std::ranges::sort(all);
  return all;
}

std::optional<std::string> WarmProcess::next_line(Milliseconds longest_wait) {
  std::array<pollfd, 2> watched{
      {{.fd = answers_.get(), .events = POLLIN}, {.fd = ended_.read.get(), .events = POLLIN}}};
  ::poll(watched.data(), watched.size(), static_cast<int>(longest_wait.count()));
  if (watched[0].revents != 0) {
    std::array<char, 65536> buffer;
    const ssize_t count = ::read(answers_.get(), buffer.data(), buffer.size());
    if (count > 0) unread_.append(buffer.data(), static_cast<std::size_t>(count));
  } else if (watched[1].revents != 0) {
    has_ended_ = true;
    if (trial_.valid()) trial_.get();  // Throws what the workspace threw.
  }
  if (!unread_.ends_with('\n')) return std::nullopt;
  return std::exchange(unread_, "");
}

WarmAnswer WarmProcess::ask(const std::string& request, const RoundLimits& limits, JobEnding* ending) {
  constexpr Milliseconds glance(50);
  const auto start = SteadyClock::now();
  std::optional<std::string> line;
  // Most rounds end before the first glance, and so their processes are never looked at.
  std::optional<Milliseconds> cpu_before;
  bool has_spun = false;
  bool is_deadlocked = false;
  const bool is_sent = !requests_ || send_request(requests_, request);
  while (is_sent && !has_ended_ && !has_spun && !is_deadlocked && time_since(start) <= limits.clock) {
    line = next_line(glance);
    if (line) break;
    if (ending == nullptr) continue;
    const std::vector<pid_t> all = processes();
    std::vector<pid_t> of_round;
    std::ranges::set_difference(all, processes_, std::back_inserter(of_round));
    is_deadlocked = forks_ && are_deadlocked(of_round);
    if (limits.cpu.count() == 0) continue;
    const Milliseconds cpu = cpu_time(all);
    if (!cpu_before) cpu_before = cpu;
    has_spun = cpu - *cpu_before > limits.cpu;
  }
  if (ending != nullptr) ending->duration = time_since(start);
  if (!line && is_sent && !has_ended_ && ending != nullptr) {
    ending->kind = JobEnding::Kind::TimedOut;
    ending->spun = has_spun;
    ending->is_endless = is_deadlocked && !has_spun;
    if (send_request(requests_, stop_request())) line = next_line(2 * glance);
    WarmAnswer answer = line ? parse_warm_answer(*line) : WarmAnswer{.is_spent = true};
    is_spent_ = answer.is_spent;
    return answer;
  }
  WarmAnswer answer =
      line ? parse_warm_answer(*line)
           : WarmAnswer{.doubt = has_ended_ ? "the command ended" : "it did not answer", .is_spent = true};
  is_spent_ = answer.is_spent;
  return answer;
}

bool WarmProcess::note_files() {
  // A file that changes again within a tick of the kernel's clock keeps its date.
  constexpr Milliseconds longest_tick(10);
  if (const auto earlier = std::exchange(files_, list_written_files(place_.written, ignored_));
      earlier != files_)
    std::this_thread::sleep_for(longest_tick);
  return files_.has_value();
}

WarmAnswer WarmProcess::move_to(std::size_t start) {
  if (files_ && start == position_) return {};
  WarmAnswer answer = ask(prepare_request(start, {}), {limit_});
  if (answer.ends_itself && trial_.valid()) trial_.wait_for(limit_);
  if (!answer.doubt.empty()) return answer;
  position_ = start;
  passed_.clear();
  forks_ = answer.forks;
  ignored_ = answer.caches;
  ignored_.push_back(place_.switch_table);
  if (!note_files()) answer.doubt = "its files cannot be listed";
  processes_ = processes();
  return answer;
}

WarmAnswer WarmProcess::write(const EditedFiles& edited) {
  if (setup_.mutant == nullptr || edited_ == edited) return {};
  std::vector<TextToCopy> texts;
  for (const FileChange& change : setup_.mutant->changes) {
    const Source& source = *change.source;
    const auto own = edited.find(source.file);
    const bool is_mutant = own != edited.end();
    if (!is_mutant && edited_ && !edited_->contains(source.file)) continue;
    texts.push_back(
        {place_.plugins / ("text" + std::to_string(texts.size())), place_.root / source.file, is_mutant});
    // The suite can write there too, and must not lead this write elsewhere.
    fs::remove(texts.back().from);
    const Descriptor file(::open(texts.back().from.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644));
    if (!file || !write_all(file.get(), is_mutant ? own->second : source.bytes))
      throw_errno("cannot write " + texts.back().from.string());
  }
  edited_ = edited;
  WarmAnswer answer = ask(write_request(texts), {limit_});
  if (!note_files()) answer.doubt = "its files cannot be listed";
  return answer;
}

bool WarmProcess::has_passed(const Round& round) const {
  return std::ranges::any_of(passed_, [&](const Round& passed) { return passed.covers(round); });
}

bool WarmProcess::clean_up() {
  const auto left_files = [&]() -> std::optional<std::vector<fs::path>> {
    const auto now = list_written_files(place_.written, ignored_);
    return now && files_ ? files_to_remove(place_.written, *files_, *now) : std::nullopt;
  };
  auto left = left_files();
  const bool has_written = !left || !left->empty();
  if (is_spent_) return has_written;
  if (left && !left->empty() && ask(prepare_request(position_, *left), {limit_}).doubt.empty())
    left = left_files();
  if (!left || !left->empty() || !std::ranges::includes(processes_, processes())) is_spent_ = true;
  return has_written;
}

RoundResult WarmProcess::probe() {
  RoundResult result{.answer = move_to(0)};
  if (!result.answer.doubt.empty()) return result;
  result.answer = ask(probe_request(), {limit_});
  result.wrote_files = clean_up();
  return result;
}

RoundResult WarmProcess::run(const Round& round, const EditedFiles& edited, const RoundLimits& limits) {
  constexpr std::size_t most_reported = std::size_t{16} << 20U;
  const fs::path results = plugin_results(place_.plugins);
  RoundResult result{.answer = move_to(round.start), .root = place_.root};
  if (result.answer.doubt.empty()) result.answer = write(edited);
  if (result.answer.doubt.empty() && ::truncate(results.c_str(), 0) != 0)
    result.answer.doubt = "its results file is gone";
  if (!result.answer.doubt.empty()) {
    is_spent_ = true;
    return result;
  }
  result.answer = ask(round_request(round, limits.step_cpu), limits, &result.ending);
  result.ending.status = {.code = result.answer.exit_code};
  if (result.answer.was_cut) {
    result.ending.kind = JobEnding::Kind::TimedOut;
    result.ending.spun = true;
  }
  if (!result.ending.success() || round.runs_on) {
    stream_regular_file(results, [&](std::string_view chunk) {
      result.reported += chunk.substr(0, most_reported - result.reported.size());
    });
  }
  result.wrote_files = clean_up();
  if (forks_ && !round.slot && edited.empty() && result.answer.doubt.empty() && result.ending.success())
    passed_.push_back(round);
  return result;
}

}  // namespace reproof
