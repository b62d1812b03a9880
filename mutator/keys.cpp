#include "mutator/keys.hpp"

#include <array>

namespace reproof {
namespace {

using enum Shape;

constexpr auto of_fixture = std::to_array<Key>({
    {"command", Command},  {"mutations", List},        {"build", Step},       {"setup", Step},
    {"suite", Paths},      {"progressPattern", Text},  {"minTicks", Count},   {"completionMarker", Text},
    {"timeoutMs", Amount}, {"buildTimeoutMs", Amount}, {"memoryMb", Amount},  {"network", NetworkName},
    {"junit", Path},       {"outputs", Paths},         {"$schema", Text},     {"guard", Prose},
    {"why", Prose},        {"proveWith", Prose},       {"_note", Prose},      {"grades", Prose},
    {"kind", Prose},       {"unkillable", Prose},      {"ungradable", Prose}, {"resolved", Prose},
    {"redundant", Prose},  {"assembles", Prose},       {"executes", Prose},
});

/// A cell may hold one edit in place, so an edit's keys come first.
constexpr size_t keys_of_an_edit = 4;
constexpr auto of_cell = std::to_array<Key>({
    {"file", Path},
    {"find", Anchor},
    {"replace", Text},
    {"allowMultiple", Flag},
    {"edits", List},
    {"name", Text},
    {"expectRed", Label},
    {"expect", VerdictName},
    {"command", Command},
    {"build", Step},
    {"completionMarker", Text},
    {"afterRestore", Step},
    {"cell", Prose},
    {"cellTemplate", Prose},
    {"note", Prose},
});

}  // namespace

std::span<const Key> fixture_keys() { return of_fixture; }
std::span<const Key> cell_keys() { return of_cell; }
std::span<const Key> edit_keys() { return cell_keys().first(keys_of_an_edit); }

const std::vector<std::string>& expectable_verdicts() {
  static const std::vector<std::string> names = {"KILLED",    "SURVIVED",     "UNGRADABLE", "UNREACHED",
                                                 "WRONG-RED", "INCONCLUSIVE", "ERROR"};
  return names;
}

}  // namespace reproof
