#include "checks/repeated_records.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "checks/records/names.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

using output::ReportedTest;

/// Reported tests that all failed, or of which none did.
class ReportedGroup {
 public:
  void add(const ReportedTest& test) {
    const std::size_t index = has_record_.size();
    has_record_.push_back(false);
    // Python's frameworks print ids, which a script's own lines are not.
    const bool may_be_a_line = test.separator != "::" && test.separator != ".";
    const auto add_name = [&](std::string name) {
      by_name_[std::move(name)].push_back({index, may_be_a_line});
    };
    if (!test.names.empty()) add_name(test.names.back());
    add_name(std::string(output::last_component(id_of(test))));
    for (const char* separator : {" > ", " › ", " "}) add_name(join(test.names, separator));
    // A workspace's runner names a file from its own package.
    const std::string path = "/" + test.file;
    for (std::size_t slash = 0; slash != path.npos; slash = path.find('/', slash + 1))
      files_.insert(path.substr(slash + 1));
  }

  /// A console lists a failure several times, and any other result once.
  bool explains(const TestRecord& record) {
    const std::string& id = record.test.id;
    if (opens_with_a_file(id)) return true;
    for (const std::string& name : {id, std::string(output::last_component(id))}) {
      for (const auto [index, may_be_a_line] : by_name_[name]) {
        if (has_record_[index] || (record.form == TestRecord::Form::Line && !may_be_a_line)) continue;
        has_record_[index] = record.test.status != Status::Failed;
        return true;
      }
    }
    return false;
  }

 private:
  struct Named {
    std::size_t index;
    bool may_be_a_line;
  };

  /// A project's name may come first.
  [[nodiscard]] bool opens_with_a_file(std::string_view id) const {
    std::vector<std::string_view> words = split(id.substr(0, id.find("::")), ' ');
    words.resize(2);
    return std::ranges::any_of(words, [&](std::string_view word) {
      if (word.starts_with("./")) word.remove_prefix(2);
      return contains(word, ".") && files_.contains(std::string(word));
    });
  }

  std::vector<bool> has_record_;
  std::map<std::string, std::vector<Named>> by_name_;
  std::set<std::string> files_;
};

}  // namespace

void drop_records_of(const std::vector<ReportedTest>& tests, const std::string& folder,
                     std::vector<TestRecord>& records) {
  ReportedGroup failed;
  ReportedGroup others;
  std::string messages;
  for (const ReportedTest& test : tests) {
    const bool has_failed = test.outcome == output::Outcome::Failed;
    (has_failed ? failed : others).add(test);
    if (has_failed)
      messages += (folder.empty() ? test.message : replace_all(test.message, folder, ".")) + "\n";
  }
  std::erase_if(records, [&](const TestRecord& record) {
    // Either may have been shortened.
    constexpr std::size_t compared_bytes = 80;
    if (record.form == TestRecord::Form::Thrown)
      return !messages.empty() && contains(messages, record.test.id.substr(0, compared_bytes));
    return (record.test.status == Status::Failed ? failed : others).explains(record);
  });
}

}  // namespace reproof
