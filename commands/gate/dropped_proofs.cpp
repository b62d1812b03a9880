#include "commands/gate/dropped_proofs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/ascii.hpp"
#include "support/text.hpp"

namespace reproof {

std::set<std::string> retired_in(std::string_view messages) {
  constexpr std::string_view key = "retires-proof:";
  std::set<std::string> names;
  for (const std::string_view line : split_lines(messages)) {
    if (lower_case(std::string(line.substr(0, key.size()))) == key)
      names.emplace(trim(line.substr(key.size())));
  }
  return names;
}

std::set<std::string> reinstate(std::span<const DroppedProof> dropped, const std::set<std::string>& retired,
                                std::vector<Fixture>& head, std::vector<ProofChange>& changes) {
  std::set<std::string> ids;
  for (const DroppedProof& proof : dropped) {
    if (retired.contains(proof.cell.name) || retired.contains(proof.cell.id) ||
        retired.contains(proof.settings->path)) {
      changes.push_back({"retired", proof.fixture, proof.cell.name, "a commit message gives up this proof"});
      continue;
    }
    auto fixture = std::ranges::find(head, proof.fixture, &Fixture::path);
    if (fixture == head.end()) {
      fixture = head.insert(fixture, *proof.settings);
      fixture->min_ticks.reset();
    }
    if (proof.is_kept) {
      std::ranges::find(fixture->mutations, proof.cell.id, &Mutation::id)->expect = "KILLED";
    } else {
      fixture->mutations.push_back(proof.cell);
    }
    ids.insert(proof.cell.id);
  }
  return ids;
}

std::string advice_on_dropped(const std::string& name) {
  return fmt::format(
      "\nthe change drops this proof; if that is meant, add this line to one of its commit messages:\n"
      "Retires-Proof: {}",
      name);
}

}  // namespace reproof
