#include "commands/explore/explore.hpp"

#include <unistd.h>

#include <array>

#include "cli/commands.hpp"
#include "cli/grading.hpp"
#include "cli/output_files.hpp"
#include "commands/explore/render.hpp"
#include "runner/explore/schedule_file.hpp"
#include "support/files.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace reproof::cli {
namespace {

using ExploreFormat = OutputFormat<explore::CommandResult>;

constexpr std::array explore_formats{
    ExploreFormat{"--json", "Write the result as JSON", explore::render_json},
    ExploreFormat{"--html", "Write it as a web page, with a lane for each client", explore::render_html},
    ExploreFormat{"--junit", "Write it as JUnit XML", explore::render_junit},
    ExploreFormat{"--markdown", "Write it as Markdown, for a pull request", explore::render_markdown},
};

std::vector<relay::Upstream> upstreams_from(const Arguments& arguments) {
  const std::vector<std::string>& protocols = arguments.all("--protocol");
  const std::vector<std::string>& addresses = arguments.all("--upstream");
  if (protocols.size() != addresses.size()) throw Error("give one --protocol for each --upstream");
  std::vector<relay::Upstream> upstreams;
  for (size_t n = 0; n < protocols.size(); ++n) {
    upstreams.push_back({relay::parse_protocol(protocols[n]), addresses[n]});
    relay::validate(upstreams.back());
  }
  return upstreams;
}

explore::ExploreOptions explore_options(const Arguments& arguments) {
  explore::ExploreOptions options;
  const auto count = [&](const char* name, long long least, long long most, size_t otherwise) {
    return static_cast<size_t>(
        arguments.number(name, least, most).value_or(static_cast<long long>(otherwise)));
  };
  for (const std::string& list : arguments.all("--faults")) {
    for (const std::string_view name : split(list, ','))
      options.search.faults.push_back(explore::parse_fault(name));
  }
  if (arguments.has("--max-faults") && !arguments.has("--faults")) throw Error("--max-faults needs --faults");
  options.search.max_faults = count("--max-faults", 1, 100, options.search.max_faults);
  options.search.seed = count("--seed", 0, INT64_MAX, 0);
  options.runs = count("--runs", 1, most_count, options.runs);
  const bool shares_server = arguments.has("--upstream");
  options.jobs = count("--jobs", 1, 256, shares_server || arguments.has("--replay") ? 1 : usable_cores());
  if (shares_server && options.jobs > 1)
    throw Error("runs that share an --upstream cannot overlap; leave out --jobs");
  return options;
}

explore::CommandRequest explore_request(const Arguments& arguments) {
  std::vector<std::string> words = arguments.all("command");
  if (words.empty())
    throw Error(
        "give the test to run, as in: reproof explore --protocol redis --upstream HOST:PORT -- COMMAND");
  for (std::string& word : words) word = shell_quote(word);
  explore::CommandRequest request{.command = join(words, " "),
                                  .upstreams = upstreams_from(arguments),
                                  .options = explore_options(arguments)};
  if (const auto time = arguments.text("--timeout")) request.timeout = parse_duration(*time, "--timeout");
  if (const auto time = arguments.text("--budget"))
    request.deadline = WallClock::now() + parse_duration(*time, "--budget");
  if (const auto file = arguments.text("--replay")) {
    for (const char* name : {"--runs", "--budget", "--seed", "--faults"}) {
      if (arguments.has(name)) throw Error(std::string("--replay makes no search, so it takes no ") + name);
    }
    request.replay = explore::read_schedule(read_file(*file), *file);
  }
  if (const auto file = arguments.text("--save")) {
    if (file->empty() || fs::is_directory(*file)) throw Error("--save takes a file, not \"" + *file + "\"");
    request.replay_line = "reproof explore --replay " + shell_quote(*file);
    for (const relay::Upstream& upstream : request.upstreams)
      request.replay_line += " --protocol " + std::string(name_of(upstream.protocol)) + " --upstream " +
                             shell_quote(upstream.address);
    request.replay_line += " -- " + request.command;
  }
  return request;
}

ExitCode explore_orders(const Arguments& arguments) {
  const explore::CommandRequest request = explore_request(arguments);
  const OutputFiles files(arguments, flags_of(explore_formats));

  catch_stop_signals();
  TerminalProgress progress(STDERR_FILENO, Terminal::of(STDERR_FILENO));
  const explore::CommandResult result = explore::run_explore(request, progress);
  progress.close();
  files.publish([&](const Terminal& terminal) { return explore::render_text(result, terminal); },
                [&](std::size_t format) { return explore_formats.at(format).render(result); });
  if (const auto file = arguments.text("--save"); file && result.exploration.finding)
    write_file(fs::absolute(*file), explore::write_schedule(*result.exploration.finding));
  die_of_stop_signal();
  return explore::exit_code(result);
}

}  // namespace

Subcommand explore_command() {
  std::vector<Option> options{
      {"command", "WORD", "The test and its arguments, after --", true},
      {"--protocol",
       "NAME",
       "The protocol of an --upstream",
       true,
       {"nats", "mongodb", "redis", "postgres", "http", "lines"}},
      {"--upstream", "HOST:PORT", "A real server. The test finds its relay's port in REPROOF_RELAY_PORT",
       true},
      {"--runs", "N", "Stop the search after this many runs (default: 100)"},
      {"--budget", "TIME", "Stop the search after this long"},
      {"--seed", "N", "For the search's random runs (default: 0)"},
      {"--faults",
       "LIST",
       "Also try lost-request, lost-reply or both, with a comma",
       true,
       {"lost-request", "lost-reply"}},
      {"--max-faults", "N", "The most faults in one run (default: 1)"},
      {"--save", "FILE", "Write the schedule of a finding"},
      {"--replay", "FILE", "Run a saved schedule instead of a search"},
      {"--timeout", "TIME", "For one run, beyond its holds (default: five times the first run)"},
      {"-j,--jobs", "N", "Runs at a time, for a test with servers of its own (default: one for each core)"},
  };
  for (const ExploreFormat& format : explore_formats) options.push_back({format.flag, "FILE", format.help});
  return {"explore", "Run a test under the other orders and faults that the network allows",
          std::move(options), explore_orders};
}

}  // namespace reproof::cli
