#include "relay/recording/refusals.hpp"

#include "relay/recording/wire_tally.hpp"
#include "support/environment.hpp"
#include "support/error.hpp"

namespace reproof {
namespace {

constexpr RecordFormat refusal_format{"reproof-refusal 1", ".refusal", "record of a refused call"};

}  // namespace

void note_refusal(std::string_view rule) {
  const std::string dir = environment_variable(wire_dir_variable);
  if (dir.empty()) return;
  const auto now =
      std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now().time_since_epoch());
  std::string line = "refused\t";
  append_field(line, rule);
  RecordFile(dir, refusal_format).replace(line + std::to_string(now.count()) + "\n");
}

std::vector<Refusal> read_refusals(const std::filesystem::path& dir) {
  std::vector<Refusal> refusals;
  for (const std::filesystem::path& file : record_files(dir, refusal_format)) {
    Refusal& refusal = refusals.emplace_back();
    try {
      read_records(file, refusal_format, [&](RecordLine& record) {
        if (!record.is("refused", 1, 1)) return false;
        refusal = {record.word(0), std::chrono::milliseconds(record.number(0))};
        return true;
      });
    } catch (const Error&) {
      refusal = {};
    }
  }
  return refusals;
}

}  // namespace reproof
