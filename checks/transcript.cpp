#include "checks/transcript.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "checks/frameworks/parser.hpp"
#include "checks/marks.hpp"
#include "checks/plugins/result_line.hpp"
#include "support/descriptor.hpp"
#include "support/error.hpp"

namespace reproof {

using namespace output;

namespace {

/// Within one tick of the clock, a later file has the higher number in its name.
std::vector<fs::path> newest_first(const fs::path& folder) {
  std::error_code gone;
  std::vector<fs::path> files;
  for (fs::directory_iterator entry(folder, gone), end; !gone && entry != end; entry.increment(gone))
    files.push_back(entry->path());
  std::ranges::sort(files, std::greater(), [&](const fs::path& file) {
    return std::tuple(fs::last_write_time(file, gone), file.native().size(), file);
  });
  return files;
}

}  // namespace

void validate_progress_pattern(const std::string& pattern) { MarkCounter{pattern}.finish(); }

void stream_regular_file(const fs::path& file, const std::function<void(std::string_view)>& take) {
  const Descriptor input(::open(file.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  struct stat status{};
  if (!input || ::fstat(input.get(), &status) != 0 || !S_ISREG(status.st_mode)) return;
  std::array<char, std::size_t{64} * 1024> buffer{};
  for (ssize_t size = 0; (size = ::read(input.get(), buffer.data(), buffer.size())) > 0;)
    take({buffer.data(), static_cast<std::size_t>(size)});
}

Environment result_file_variables(const fs::path& folder, const Environment& own) {
  Environment variables;
  for (const Framework* framework : all_frameworks()) {
    if (framework->results == nullptr) continue;
    const std::string name(framework->results->variable);
    const fs::path place = folder / name;
    remove_tree(place);
    if (own.contains(name) || !environment_variable(name).empty()) continue;
    fs::create_directory(place);
    // The suite may run as another user.
    fs::permissions(place, fs::perms::all);
    variables[name] = std::string(framework->results->prefix) + place.string() + "/";
  }
  return variables;
}

struct TranscriptReader::State {
  explicit State(const OutputQuery& query)
      : builder(query.labels),
        marks(query.progress_pattern),
        markers(query.completion_markers),
        has_pattern(query.progress_pattern.has_value()) {}

  void read(const LinePiece& piece) {
    marks.add(piece);
    if (parser.read(piece) != LineUse::Source) markers.add(piece);
  }

  void end_console() {
    splitter.finish();
    parser.finish();
  }

  TranscriptBuilder builder;
  MarkCounter marks;
  MarkerFinder markers;
  bool has_pattern;
  Parser parser{builder, Parser::Stream::Whole};
  LineSplitter splitter{[this](const LinePiece& piece) { read(piece); }};
};

TranscriptReader::TranscriptReader(const OutputQuery& query) : state_(std::make_unique<State>(query)) {}

TranscriptReader::~TranscriptReader() = default;

void TranscriptReader::feed(std::string_view chunk) { state_->splitter.feed(chunk); }

void TranscriptReader::set_time(std::int64_t time) { state_->builder.set_time(time); }

void TranscriptReader::feed_junit(const FileSource& file) {
  state_->end_console();
  state_->builder.set_time(Period().end);
  read_junit(file, state_->builder);
}

void TranscriptReader::feed_plugin_results(const FileSource& file, const std::string& root) {
  LineSplitter lines([&](const LinePiece& piece) {
    if (!piece.opens_line || !piece.ends_line) return;
    if (const auto test = parse_result_line(piece.text, root)) state_->builder.add_reported(*test);
  });
  file([&](std::string_view chunk) { lines.feed(chunk); });
}

void TranscriptReader::feed_result_files(const fs::path& folder) {
  state_->end_console();
  state_->builder.set_time(Period().end);
  const bool is_console_silent = so_far().failed.empty();
  CheckRecorder recorder(state_->builder);
  FrameworkNumber number = 0;
  for (const Framework* framework : all_frameworks()) {
    recorder.set_reader(++number);
    if (framework->results == nullptr) continue;
    for (const fs::path& file : newest_first(folder / framework->results->variable)) {
      try {
        for_each_test_case(
            [&](const auto& take) { stream_regular_file(file, take); },
            [&](const auto& test) { framework->results->read(test, is_console_silent, recorder); });
      } catch (const Error&) {
        continue;  // Its program was ended as it wrote.
      }
    }
  }
}

void TranscriptReader::add_refusal(std::string rule, std::int64_t time) {
  state_->builder.add_refusal({std::move(rule), time});
}

void TranscriptReader::settle_doubts(const TrialAccess& access) {
  state_->end_console();
  output::settle_doubts(state_->builder, access);
}

const Transcript& TranscriptReader::so_far() const { return state_->builder.so_far(); }

std::shared_ptr<const Transcript> TranscriptReader::finish() {
  state_->end_console();
  auto transcript = std::make_shared<Transcript>(state_->builder.take());
  transcript->marks = state_->marks.finish();
  // A framework's own ticks vary with its reporter, and Vitest's with how long each test took.
  if (!state_->has_pattern) transcript->marks = std::max(transcript->marks, transcript->reported.passes);
  transcript->markers_seen = state_->markers.seen();
  return transcript;
}

}  // namespace reproof
