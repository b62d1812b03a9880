#include "runner/workspace/supervisor_main.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "project/source_file.hpp"
#include "runner/supervisor/reaper.hpp"
#include "runner/supervisor/supervisor.hpp"
#include "runner/workspace/recovery.hpp"
#include "runner/workspace/run_token.hpp"
#include "support/files.hpp"

namespace reproof {
namespace {

enum class ServerExit { Goodbye = 0, RunnerDied = 1, Refused = 2 };

class Server {
 public:
  Server(Channel& channel, std::optional<Sandbox> sandbox)
      : channel_(channel), sandbox_(std::move(sandbox)) {}

  ServerExit serve() {
    channel_.send(FieldWriter().text(""));
    while (auto message = channel_.receive()) {
      const auto kind = static_cast<Request>(message->fields.number());
      if (kind == Request::Goodbye) return ServerExit::Goodbye;
      if (kind == Request::Cancel) continue;
      try {
        channel_.send(answer(kind, *message));
      } catch (const std::exception& error) {
        channel_.send(FieldWriter().text(error.what()));
      }
    }
    recover_guarded();
    return ServerExit::RunnerDied;
  }

 private:
  FieldWriter answer(Request kind, Message& message) {
    FieldReader& in = message.fields;
    FieldWriter out;
    out.text("");
    switch (kind) {
      case Request::Run:
        write_job_result(out, reaper_.run(read_job(in), *policy_, message.attached.get(), channel_.fd()));
        break;
      case Request::Enter:
        sandbox_.value().enter(read_view(in));
        break;
      case Request::Leave:
        sandbox_.value().leave();
        break;
      case Request::ChangeRules:
        write_observations(out, policy_->seen());
        policy_.emplace(read_rules(in), protected_files_);
        break;
      case Request::Protect:
        for (fs::path& file : read_paths(in)) protected_files_.insert(std::move(file));
        break;
      case Request::Write: {
        const fs::path file = in.text();
        const std::string bytes = in.text();
        policy_->before_change(file);
        overwrite_source(file, bytes, FileTime(FileTime::duration(in.number())), Durability::Cached);
        break;
      }
      case Request::SetMtime: {
        const fs::path file = in.text();
        set_mtime(file, FileTime(FileTime::duration(in.number())));
        break;
      }
      case Request::Remove: {
        const fs::path file = fs::path(in.text()).lexically_normal();
        policy_->before_change(file);
        fs::remove(file);
        break;
      }
      case Request::Read: {
        const auto bytes = try_read_file(in.text());
        out.number(bytes ? 1 : 0).text(bytes.value_or(""));
        break;
      }
      case Request::HoldLock:
        lock_ = std::move(message.attached);
        break;
      case Request::Guard:
        place_ = {.file = in.text(), .top = in.text()};
        journal_ = in.text();
        break;
      case Request::Cancel:
      case Request::Goodbye:
        break;
    }
    return out;
  }

  void recover_guarded() {
    if (journal_.empty()) return;
    try {
      policy_.emplace(JobRules(), protected_files_);
      const Journal journal = parse_journal(journal_);
      // Another worker's suite may still be running a program that is about to be put back.
      end_processes_of_run(journal.run_token);
      undo_changes(place_, {.redates = true});
      recover(place_, journal, [&](const Job& job) { return reaper_.run(job, *policy_, -1, -1); });
    } catch (const std::exception&) {
      return;  // The journal stays, so the next command meets the same trouble and can tell the user.
    }
  }

  Channel& channel_;
  std::optional<Sandbox> sandbox_;
  Reaper reaper_;
  std::set<fs::path> protected_files_;
  std::optional<CallPolicy> policy_{std::in_place, JobRules(), protected_files_};
  Descriptor lock_;
  JournalPlace place_;
  std::string journal_;
};

/// Serves from the init of a new pid namespace, whose end kills every process in it.
ServerExit serve_in_sandbox(Channel& channel) {
  const Privilege privilege = prepare_pid_namespace();
  const pid_t init = ::fork();
  if (init < 0) throw_errno("cannot start a pid namespace");
  if (init == 0) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    try {
      ::_exit(static_cast<int>(Server(channel, Sandbox(privilege)).serve()));
    } catch (const std::exception& error) {
      channel.send(FieldWriter().text(error.what()));
      ::_exit(static_cast<int>(ServerExit::Refused));
    }
  }
  channel.close();
  int status = 0;
  ::waitpid(init, &status, 0);
  return WIFEXITED(status) ? static_cast<ServerExit>(WEXITSTATUS(status)) : ServerExit::Refused;
}

}  // namespace

std::optional<int> run_as_supervisor(int argc, char** argv) {
  if (argc != 4 || argv[1] != supervisor_argument) return std::nullopt;
  ::prctl(PR_SET_NAME, "reproof-guard");
  // A CI job's time limit signals every process. This one must outlast the runner.
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXFSZ}) std::signal(number, SIG_IGN);

  Channel channel{Descriptor(STDIN_FILENO)};
  try {
    const bool sandboxed = std::string_view(argv[2]) == "sandbox";
    const ServerExit how = sandboxed ? serve_in_sandbox(channel) : Server(channel, std::nullopt).serve();
    if (how == ServerExit::RunnerDied) remove_tree(argv[3]);
    // Exit handlers may need a new process, which a finished pid namespace cannot give.
    ::_exit(0);
  } catch (const std::exception& error) {
    channel.send(FieldWriter().text(error.what()));
    return 1;
  }
}

}  // namespace reproof
