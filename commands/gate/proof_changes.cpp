#include "commands/gate/proof_changes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "mutator/fixture/suite_files.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

constexpr std::size_t longest_quote = 120;

std::string quote(std::string_view text) {
  return text.empty() ? "nothing" : "\"" + shortened(text, longest_quote) + "\"";
}

struct Proof {
  const Fixture* fixture;
  const Mutation* cell;
  /// The same proof on the other side of the change.
  const Proof* partner = nullptr;

  /// Of the edits in any order.
  [[nodiscard]] std::string edits(bool with_files = true) const {
    std::multiset<std::string> digests;
    for (const Edit& edit : cell->edits) {
      digests.insert(sha256_of_fields(
          {with_files ? edit.file : "", edit.find, edit.replace, edit.allow_multiple ? "all" : "one"}));
    }
    return join({digests.begin(), digests.end()}, "");
  }
};

std::vector<Proof> proofs_of(std::span<const Fixture> fixtures) {
  std::vector<Proof> proofs;
  for (const Fixture& fixture : fixtures) {
    for (const Mutation& cell : fixture.mutations) proofs.push_back({&fixture, &cell});
  }
  return proofs;
}

/// Pairs each old cell with at most one new one, from the surest likeness to the weakest.
class Pairing {
 public:
  Pairing(std::span<const Fixture> before, std::span<const Fixture> after, const HeadSources& head)
      : old(proofs_of(before)), fresh_(proofs_of(after)), head_(head) {
    using P = const Proof&;
    pair_by([](P p) { return Key{p.cell->id, p.cell->expect}; });
    pair_by([](P p) { return Key{p.edits(), p.cell->expect_red, p.cell->command, p.cell->expect}; });
    pair_by([](P p) { return Key{p.edits(), p.cell->expect_red, p.cell->command}; });
    pair_by([](P p) { return Key{p.edits(), p.cell->expect_red}; });
    pair_by([&](P p) { return Key{head.mutant_of(*p.cell).value_or(p.edits()), p.cell->expect_red}; });
    pair_by([](P p) { return Key{p.edits(), p.cell->name}; });
    pair_by([](P p) { return Key{p.edits()}; });
    pair_by([](P p) { return Key{p.fixture->path, p.cell->name, p.cell->expect_red}; });
    pair_by([](P p) { return Key{p.cell->name, p.cell->expect_red}; });
    pair_by([](P p) { return Key{p.fixture->path, p.cell->name}; });
    follow_dead_anchors();
  }
  Pairing(const Pairing&) = delete;
  Pairing& operator=(const Pairing&) = delete;
  ~Pairing() = default;

  std::vector<Proof> old;

 private:
  using Key = std::vector<std::string>;

  static void link(Proof& a, Proof& b) {
    a.partner = &b;
    b.partner = &a;
  }

  void pair_by(const std::function<Key(const Proof&)>& key_of) {
    std::map<Key, std::deque<Proof*>> free;
    for (Proof& proof : fresh_) {
      if (proof.partner == nullptr) free[key_of(proof)].push_back(&proof);
    }
    if (free.empty()) return;
    for (Proof& proof : old) {
      if (proof.partner != nullptr) continue;
      std::deque<Proof*>& alike = free[key_of(proof)];
      if (alike.empty()) continue;
      link(proof, *alike.front());
      alike.pop_front();
    }
  }

  /// An anchor that still holds had no code to follow, so another cell for the same check does not replace
  /// it.
  void follow_dead_anchors() {
    constexpr std::size_t compared = 400;
    const auto anchor = [](const Proof& p) { return p.cell->edits.front().find.substr(0, compared); };
    for (Proof& proof : old) {
      if (proof.partner != nullptr || head_.mutant_of(*proof.cell)) continue;
      Proof* nearest = nullptr;
      std::size_t least = 0;
      for (Proof& other : fresh_) {
        if (other.partner != nullptr || other.cell->expect_red != proof.cell->expect_red) continue;
        const std::size_t distance = edit_distance(anchor(proof), anchor(other));
        const bool is_alike = 2 * distance <= std::max(anchor(proof).size(), anchor(other).size());
        if (!is_alike || (nearest != nullptr && distance >= least)) continue;
        nearest = &other;
        least = distance;
      }
      if (nearest != nullptr) link(proof, *nearest);
    }
  }

  std::vector<Proof> fresh_;
  const HeadSources& head_;
};

struct Difference {
  std::string kind;
  std::string detail;
  auto operator<=>(const Difference&) const = default;
};

void note(std::vector<Difference>& differences, std::string kind, std::string_view key,
          std::string_view before, std::string_view after) {
  if (before != after)
    differences.push_back(
        {std::move(kind), fmt::format("{} was {}, and is now {}", key, quote(before), quote(after))});
}

std::vector<Difference> own_differences(const Proof& before, const Proof& after, const HeadSources& head) {
  std::vector<Difference> found;
  note(found, "relabelled", "expectRed", before.cell->expect_red, after.cell->expect_red);
  if (after.cell->expect != "KILLED")
    note(found, "loosened", "expect", before.cell->expect, after.cell->expect);
  if (before.edits() == after.edits()) return found;
  const auto old_mutant = head.mutant_of(*before.cell);
  if (old_mutant && old_mutant != head.mutant_of(*after.cell)) {
    const auto describe = [](const Mutation& cell) {
      const Edit& edit = cell.edits.front();
      return fmt::format("{} to {} in {}{}", quote(edit.find), quote(edit.replace), edit.file,
                         cell.edits.size() > 1 ? " (" + counted(cell.edits.size(), "edit") + ")" : "");
    };
    found.push_back({"rewritten", fmt::format("it changed {}, and now changes {}", describe(*before.cell),
                                              describe(*after.cell))});
  }
  return found;
}

/// Of what a cell usually takes from the top of its fixture.
std::vector<Difference> setting_differences(const Proof& before, const Proof& after,
                                            const HeadSources& head) {
  const Fixture& old = *before.fixture;
  const Fixture& fresh = *after.fixture;
  std::vector<Difference> found;
  note(found, "redirected", "command", before.cell->command, after.cell->command);
  note(found, "redirected", "build", before.cell->build, after.cell->build);
  note(found, "redirected", "junit", old.junit, fresh.junit);
  note(found, "redirected", "progressPattern", old.progress_pattern.value_or(""),
       fresh.progress_pattern.value_or(""));
  if (const std::string& marker = after.cell->completion_marker; !before.cell->completion_marker.empty())
    note(found, marker.empty() ? "loosened" : "redirected", "completionMarker",
         before.cell->completion_marker, marker);
  if (fresh.min_ticks.value_or(0) < old.min_ticks.value_or(0)) {
    found.push_back({"loosened", fmt::format("minTicks was {}, and is now {}", old.min_ticks.value_or(0),
                                             fresh.min_ticks.value_or(0))});
  }
  const auto is_watched = [&](const std::string& file) {
    return std::ranges::any_of(fresh.suite,
                               [&](const std::string& entry) { return suite_entry_covers(entry, file); });
  };
  for (const std::string& entry : old.suite) {
    if (std::ranges::count(fresh.suite, entry) == 0 && !std::ranges::all_of(head.files_of(entry), is_watched))
      found.push_back({"unwatched", fmt::format("suite no longer names {}", quote(entry))});
  }
  return found;
}

/// `proofs` are those of one old fixture. What befell all of them alike is said once.
void describe_fixture(std::span<const Proof> proofs, bool is_gone, const HeadSources& head,
                      std::vector<ProofChange>& changes) {
  const std::string& path = proofs.front().fixture->path;
  const auto is_kept = [](const Proof& proof) { return proof.partner != nullptr; };
  const auto kept = static_cast<std::size_t>(std::ranges::count_if(proofs, is_kept));
  if (kept == 0 && is_gone) {
    changes.push_back(
        {"removed", path, "", "the fixture is gone, with its " + counted(proofs.size(), "cell")});
    return;
  }
  std::map<std::pair<std::string, Difference>, std::vector<std::string>> settings;
  for (const Proof& proof : proofs) {
    if (proof.partner == nullptr) {
      changes.push_back(
          {"removed", path, proof.cell->name,
           fmt::format("the cell that expected {} to go red is gone", quote(proof.cell->expect_red))});
      continue;
    }
    const Proof& now = *proof.partner;
    for (const Difference& difference : own_differences(proof, now, head))
      changes.push_back({difference.kind, now.fixture->path, now.cell->name, difference.detail});
    for (const Difference& difference : setting_differences(proof, now, head))
      settings[{now.fixture->path, difference}].push_back(now.cell->name);
  }
  for (auto& [where, names] : settings) {
    if (names.size() == kept && kept > 1) names = {""};
    for (const std::string& name : names)
      changes.push_back({where.second.kind, where.first, name, where.second.detail});
  }
}

/// The old cell, with the lines that took the place of its own. `proofs` share its fixture.
Mutation brought_up_to_date(const Proof& proof, std::span<const Proof> proofs) {
  Mutation cell = *proof.cell;
  const auto ran_alike = [&](const Proof& other) {
    return other.partner != nullptr && other.cell->command == cell.command && other.cell->build == cell.build;
  };
  const auto sibling = std::ranges::find_if(proofs, ran_alike);
  const Proof* model = proof.partner != nullptr  ? proof.partner
                       : sibling != proofs.end() ? sibling->partner
                                                 : nullptr;
  // Nothing says that the suite still prints the old marker.
  cell.completion_marker = model != nullptr ? model->cell->completion_marker : "";
  if (model == nullptr) return cell;
  cell.command = model->cell->command;
  cell.build = model->cell->build;
  return cell;
}

void find_dropped(std::span<const Proof> proofs, const HeadSources& head,
                  std::vector<DroppedProof>& dropped) {
  auto settings = std::make_shared<Fixture>(*proofs.front().fixture);
  settings->mutations = {};
  for (const Proof& proof : proofs) {
    const Proof* now = proof.partner;
    if (proof.cell->expect != "KILLED") continue;
    const bool has_same_edits = now != nullptr && now->edits() == proof.edits();
    const auto mutant = has_same_edits ? std::nullopt : head.mutant_of(*proof.cell);
    if (mutant && (now == nullptr || mutant != head.mutant_of(*now->cell))) {
      dropped.push_back(
          {settings, brought_up_to_date(proof, proofs), (now != nullptr ? *now : proof).fixture->path});
    } else if (now != nullptr && now->cell->expect != "KILLED") {
      dropped.push_back({settings, *now->cell, now->fixture->path, true});
    }
  }
}

}  // namespace

ProofComparison compare_proofs(std::span<const Fixture> before, std::span<const Fixture> after,
                               const HeadSources& head) {
  const Pairing pairing(before, after, head);
  ProofComparison comparison;
  std::span<const Proof> rest = pairing.old;
  for (const Fixture& fixture : before) {
    if (fixture.mutations.empty()) continue;
    const std::span<const Proof> own = rest.first(fixture.mutations.size());
    describe_fixture(own, std::ranges::count(after, fixture.path, &Fixture::path) == 0, head,
                     comparison.changes);
    find_dropped(own, head, comparison.dropped);
    rest = rest.subspan(own.size());
  }
  return comparison;
}

}  // namespace reproof
