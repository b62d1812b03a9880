#include "runner/execution/mutant_syntax.hpp"

#include "mutator/edit/syntax_check.hpp"

namespace reproof {

JobEnding check_syntax(const TrialSetup& setup, const TrialEnvironment& environment, SyntaxStage stage,
                       const StopTime& deadline, CellLog& log) {
  constexpr std::chrono::minutes limit(1);
  // A warm-up's mutant is instrumentation.
  if (setup.mutant == nullptr || setup.warm_up) return {};
  for (const FileChange& change : setup.mutant->changes) {
    const Source& source = *change.source;
    const auto check = syntax_check_for(source.file, source.bytes);
    if (!check || check->only_confirms != (stage == SyntaxStage::AfterCompileError)) continue;

    const fs::path mutated = environment.root / source.file;
    CellLog said;
    const auto parse = [&](const fs::path& file, const OutputSink& sink) {
      Job job{std::string(check->line), environment.root, environment.variables, limit};
      job.environment.merge(syntax_check_variables());
      job.environment.merge(Environment{{"f", file}, {"d", mutated.parent_path()}});
      return environment.supervisor.run(job, sink, deadline);
    };
    const JobEnding ending = parse(mutated, [&](std::string_view output) { said.append(output); });
    if (ending.success() || ending.kind != JobEnding::Kind::Exited || ending.status.signal != 0) continue;

    // The tool may be missing, or older than the project's language.
    const fs::path original = environment.wire_dir / "original" / mutated.filename();
    write_file(original, source.bytes);
    if (!parse(original, [](std::string_view) {}).success()) continue;
    log.append("[" + source.file + " does not parse with this mutant]\n" + said.text());
    return ending;
  }
  return {};
}

}  // namespace reproof
