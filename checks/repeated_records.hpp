#pragma once
// What a console says again of the tests that a plug-in reported.

#include "checks/records/reported.hpp"
#include "checks/test_list.hpp"

namespace reproof {

/// A command may also run tests that no plug-in sees. Their records stay, even under the name of a reported
/// test. `folder` is "." in the records.
void drop_records_of(const std::vector<output::ReportedTest>& tests, const std::string& folder,
                     std::vector<TestRecord>& records);

}  // namespace reproof
