#include "mutator/languages/outline/changed_bodies.hpp"

#include <fmt/format.h>

#include <mutex>

namespace reproof::scan {
namespace {

std::vector<std::string_view> text_around_bodies(const Outline& outline) {
  std::vector<std::string_view> parts;
  std::size_t begin = 0;
  for (const Range& body : outline.bodies) {
    parts.push_back(outline.text({begin, body.begin}));
    begin = body.end;
  }
  parts.push_back(outline.text({begin, outline.source->bytes.size()}));
  return parts;
}

}  // namespace

void for_changed_bodies(const OutlinedLanguage& language, const ParseRequest& request,
                        const std::multimap<std::size_t, const FileChange*>& changes,
                        const std::function<void(const std::vector<ChangedBody>&)>& use) {
  std::set<std::shared_ptr<const Source>> files;
  std::map<const FileChange*, const Source*> mutants;
  for (const auto& [slot, change] : changes) {
    // A parser tells files apart by their names.
    const auto mutant = std::make_shared<const Source>(
        Source{fmt::format("{}/{}", slot, change->source->file), mutated_bytes(*change)});
    mutants[change] = mutant.get();
    files.insert({change->source, mutant});
  }
  std::mutex mutex;
  std::map<const Source*, Outline> outlines;
  const auto keep = [&](Outline all) {
    const std::scoped_lock lock(mutex);
    outlines[all.source.get()] = {.source = all.source,
                                  .prologue = all.prologue,
                                  .bodies = std::move(all.bodies),
                                  .uses = std::move(all.uses)};
  };
  language.outline({.project = request.project,
                    .files = {files.begin(), files.end()},
                    .jobs = request.jobs,
                    .skips_unparsed = true},
                   keep);

  for (const auto& [slot, change] : changes) {
    if (!outlines.contains(change->source.get()) || !outlines.contains(mutants[change])) continue;
    const Outline& original = outlines[change->source.get()];
    const Outline& mutated = outlines[mutants[change]];
    if (text_around_bodies(original) != text_around_bodies(mutated)) continue;
    std::vector<ChangedBody> bodies;
    for (std::size_t i = 0; i < original.bodies.size(); ++i) {
      if (original.text(original.bodies[i]) != mutated.text(mutated.bodies[i]))
        bodies.push_back({original, original.bodies[i], mutated, mutated.bodies[i], slot});
    }
    use(bodies);
  }
}

std::vector<std::string_view> uses_in(const Outline& outline, const Range& range) {
  std::vector<std::string_view> texts;
  for (const Range& token : outline.uses) {
    if (range.holds(token)) texts.push_back(outline.text(token));
  }
  return texts;
}

}  // namespace reproof::scan
