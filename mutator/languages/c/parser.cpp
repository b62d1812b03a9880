#include "mutator/languages/c/parser.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "mutator/generate/guard_purpose.hpp"
#include "mutator/languages/c/macro_guards.hpp"
#include "mutator/languages/c/macro_table.hpp"
#include "mutator/languages/c/nodes.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace reproof::scan {
namespace {

using Index = std::unique_ptr<void, void (*)(CXIndex)>;
using TranslationUnit = std::unique_ptr<CXTranslationUnitImpl, void (*)(CXTranslationUnit)>;

Index make_index() {
  // The first index registers LLVM's targets, which two threads must not do at once.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  return {libclang().createIndex(0, 0), libclang().disposeIndex};
}

/// `None` also opens no header.
enum class Bodies { All, OutsideSystemHeaders, None };

/// Most of a parse goes into the standard library's function bodies, and only the indexer can skip those.
int parse_without_system_bodies(const Index& index, const std::vector<const char*>& argv,
                                CXTranslationUnit* parsed) {
  const std::unique_ptr<void, void (*)(CXIndexAction)> session(libclang().IndexAction_create(index.get()),
                                                               libclang().IndexAction_dispose);
  IndexerCallbacks none{};
  return libclang().indexSourceFileFullArgv(
      session.get(), nullptr, &none, sizeof none, CXIndexOpt_SkipParsedBodiesInSession, nullptr, argv.data(),
      static_cast<int>(argv.size()), nullptr, 0, parsed, CXTranslationUnit_DetailedPreprocessingRecord);
}

/// `copies` are read in place of their files. They need `Bodies::All`, since the indexer frees them too
/// early.
TranslationUnit compile(const Index& index, const Unit& unit, Bodies bodies,
                        std::span<CXUnsavedFile> copies = {}) {
  std::vector<const char*> argv;
  argv.reserve(unit.arguments.size());
  for (const std::string& argument : unit.arguments) argv.push_back(argument.c_str());
  if (const std::string& resources = libclang().resource_dir; !resources.empty())
    argv.insert(argv.end(), {"-resource-dir", resources.c_str()});
  // Some of clang's warnings are errors by default, where GCC accepts the code.
  argv.insert(argv.end(), {"-w", "-Wno-everything", unit.file.c_str()});
  CXTranslationUnit parsed = nullptr;
  const unsigned options = bodies == Bodies::None
                               ? CXTranslationUnit_SingleFileParse | CXTranslationUnit_SkipFunctionBodies
                               : CXTranslationUnit_DetailedPreprocessingRecord;
  const int code = bodies == Bodies::OutsideSystemHeaders
                       ? parse_without_system_bodies(index, argv, &parsed)
                       : libclang().parseTranslationUnit2FullArgv(
                             index.get(), nullptr, argv.data(), static_cast<int>(argv.size()), copies.data(),
                             static_cast<unsigned>(copies.size()), options, &parsed);
  if (code != CXError_Success || parsed == nullptr) {
    throw Error("libclang " + std::string(code == CXError_Crashed ? "crashed on " : "cannot parse ") +
                unit.file.string() + " as `" + join(unit.arguments, " ") + "`");
  }
  return {parsed, libclang().disposeTranslationUnit};
}

/// libclang reports success despite errors.
std::vector<std::string> first_errors(CXTranslationUnit parsed) {
  constexpr std::size_t most_shown = 5;
  const Libclang& clang = libclang();
  std::vector<std::string> errors;
  for (unsigned i = 0; i < clang.getNumDiagnostics(parsed) && errors.size() < most_shown; ++i) {
    CXDiagnostic diagnostic = clang.getDiagnostic(parsed, i);
    if (clang.getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
      errors.push_back(printable(clang.take(clang.formatDiagnostic(
          diagnostic, CXDiagnostic_DisplaySourceLocation | CXDiagnostic_DisplayColumn))));
    }
    clang.disposeDiagnostic(diagnostic);
  }
  return errors;
}

bool has_if_init(const Unit& unit) {
  bool has = true;
  for (const std::string& argument : unit.arguments) {
    if (argument == "-ansi") has = false;
    if (!contains(argument, "std=")) continue;
    has = std::ranges::none_of(std::vector{"98", "03", "0x", "11", "1y", "14"},
                               [&](const char* year) { return argument.ends_with(year); });
  }
  return has;
}

Range offsets_of(CXSourceRange extent) {
  return {place_of(libclang().getRangeStart(extent)).offset, place_of(libclang().getRangeEnd(extent)).offset};
}

void read_text(CXTranslationUnit parsed, CXFile file, Syntax& syntax) {
  const Libclang& clang = libclang();
  const std::string& bytes = syntax.source->bytes;
  syntax.line_starts = {0};
  for (std::size_t at = bytes.find('\n'); at != std::string::npos; at = bytes.find('\n', at + 1))
    syntax.line_starts.push_back(at + 1);

  CXToken* tokens = nullptr;
  unsigned count = 0;
  clang.tokenize(
      parsed,
      clang.getRange(clang.getLocationForOffset(parsed, file, 0),
                     clang.getLocationForOffset(parsed, file, static_cast<unsigned>(bytes.size()))),
      &tokens, &count);
  for (const CXToken& token : std::span(tokens, count)) {
    const Range range = offsets_of(clang.getTokenExtent(parsed, token));
    if (range.end > bytes.size()) break;
    (clang.getTokenKind(token) == CXToken_Comment ? syntax.comments : syntax.tokens).push_back(range);
  }
  clang.disposeTokens(parsed, tokens, count);

  CXSourceRangeList* skipped = clang.getSkippedRanges(parsed, file);
  for (const CXSourceRange& range : std::span(skipped->ranges, skipped->count))
    syntax.inactive.push_back(offsets_of(range));
  clang.disposeSourceRangeList(skipped);
}

/// Each macro call of a file, with its point in the unit.
using MacroCalls = std::map<Range, std::size_t>;

void sort_out_macros(const MacroCalls& calls, MacroTable& table, Syntax& syntax) {
  const auto allocates = [](const std::string& word) {
    return names_an_allocator(word) || names_a_lack_of_memory(word);
  };
  for (const auto& [call, point] : calls) {
    if (syntax.macro_at(call.begin) != nullptr) continue;
    const std::string name(syntax.text(syntax.token_after(call.begin)));
    const MacroLookup macros = table.at(point);
    (syntax.hint_at(call.begin) == nullptr && is_hint(name, macros) ? syntax.hints : syntax.macro_calls)
        .push_back(call);
    if (macro_mentions(name, macros, allocates)) syntax.allocations.push_back(call);
  }
}

std::vector<CallToWriteOut> calls_to_write_out(const Syntax& syntax, const MacroCalls& calls,
                                               MacroTable& table) {
  std::vector<CallToWriteOut> chosen;
  for (const Range& call : calls_with_guards(syntax)) {
    const std::size_t point = calls.at(call);
    auto expanded = expand_guards(tokens_of_call(syntax, call), table.at(point));
    if (!expanded) continue;
    const auto varies = [&](const std::string& name) { return table.varies(name, point); };
    chosen.push_back({call, std::move(expanded->tokens), std::ranges::any_of(expanded->names, varies)});
  }
  return chosen;
}

using Files = std::map<CXFile, Syntax>;

std::vector<CXFile> included_files(CXTranslationUnit parsed) {
  std::vector<CXFile> included;
  libclang().getInclusions(
      parsed,
      [](CXFile file, CXSourceLocation*, unsigned, CXClientData list) {
        static_cast<std::vector<CXFile>*>(list)->push_back(file);
      },
      &included);
  return included;
}

Files wanted_files(CXTranslationUnit parsed, const WantedSource& wanted) {
  Files files;
  for (CXFile file : included_files(parsed)) {
    std::error_code absent;
    const fs::path path = fs::canonical(libclang().take(libclang().getFileName(file)), absent);
    if (auto source = absent ? nullptr : wanted(path)) files[file].source = std::move(source);
  }
  return files;
}

/// By its end, a `#pragma GCC system_header` has taken effect too.
bool is_system_header(CXTranslationUnit parsed, const Files::value_type& file) {
  const auto end = static_cast<unsigned>(file.second.source->bytes.size());
  return libclang().Location_isInSystemHeader(libclang().getLocationForOffset(parsed, file.first, end)) != 0;
}

void collect_functions(const std::vector<CXCursor>& cursors, Files& files) {
  const Libclang& clang = libclang();
  for (const CXCursor cursor : cursors) {
    if (clang.isDeclaration(cursor.kind) == 0 && clang.isExpression(cursor.kind) == 0) continue;
    const CXSourceLocation location = clang.getCursorLocation(cursor);
    const auto file = files.find(place_of(location).file);
    if (!is_function(cursor.kind) && cursor.kind != CXCursor_LambdaExpr) {
      // A wanted file may be included in the middle of another's namespace or class.
      if (file != files.end() || clang.Location_isInSystemHeader(location) == 0)
        collect_functions(children_of(cursor), files);
    } else if (file != files.end() &&
               (cursor.kind == CXCursor_LambdaExpr || clang.isCursorDefinition(cursor) != 0)) {
      if (auto node = to_node(cursor, file->first, file->second))
        file->second.functions.push_back(std::move(*node));
    }
  }
}

/// Fills in each file's syntax. Returns the copies that are yet to be parsed, by the names that the unit has
/// for their files.
std::map<std::string, Syntax> read_files(CXTranslationUnit parsed, const Unit& unit, Files& files,
                                         GuardMacros macros) {
  const Libclang& clang = libclang();
  const std::vector<CXCursor> top = children_of(clang.getTranslationUnitCursor(parsed));
  std::map<CXFile, MacroCalls> calls;
  for (std::size_t point = 0; point < top.size(); ++point) {
    if (top[point].kind != CXCursor_MacroExpansion) continue;
    CXFile file = place_of(clang.getCursorLocation(top[point])).file;
    if (files.contains(file)) calls[file].emplace(offsets_of(clang.getCursorExtent(top[point])), point);
  }
  MacroTable table(parsed, top);
  for (auto& [file, syntax] : files) {
    read_text(parsed, file, syntax);
    sort_out_macros(calls[file], table, syntax);
    syntax.has_if_init = has_if_init(unit);
  }
  collect_functions(top, files);

  std::map<std::string, Syntax> copies;
  if (macros == GuardMacros::LeftAlone) return copies;
  for (const auto& [file, syntax] : files) {
    if (const auto chosen = calls_to_write_out(syntax, calls[file], table); !chosen.empty())
      copies[clang.take(clang.getFileName(file))] = with_calls_written_out(syntax, chosen);
  }
  return copies;
}

/// If the copies do not parse, their guards are skipped like any other code in a macro.
void attach_copies(std::map<std::string, Syntax> copies, const Unit& unit, std::vector<Syntax>& originals) {
  std::vector<CXUnsavedFile> texts;
  texts.reserve(copies.size());
  for (const auto& [name, copy] : copies)
    texts.push_back({name.c_str(), copy.source->bytes.data(), copy.source->bytes.size()});
  const Index index = make_index();
  const TranslationUnit parsed = compile(index, unit, Bodies::All, texts);
  if (!first_errors(parsed.get()).empty()) return;
  Files files;
  for (auto& [name, copy] : copies) {
    if (CXFile file = libclang().getFile(parsed.get(), name.c_str())) files[file] = std::move(copy);
  }
  read_files(parsed.get(), unit, files, GuardMacros::LeftAlone);
  for (auto& [file, copy] : files) {
    const std::string name = copy.source->file;
    const auto original =
        std::ranges::find(originals, name, [](const Syntax& one) { return one.source->file; });
    original->expanded = std::make_shared<const Syntax>(std::move(copy));
  }
}

}  // namespace

std::vector<Syntax> parse(const Unit& unit, const WantedSource& wanted, GuardMacros macros,
                          std::vector<std::string>* opened) {
  if (!fs::exists(unit.file)) {
    throw Error(unit.file.string() +
                " is in the compile database but does not exist; configure and build the project first");
  }
  const Index index = make_index();
  TranslationUnit parsed = compile(index, unit, Bodies::OutsideSystemHeaders);
  Files files = wanted_files(parsed.get(), wanted);
  if (std::ranges::any_of(files, [&](const auto& file) { return is_system_header(parsed.get(), file); })) {
    parsed = compile(index, unit, Bodies::All);
    files = wanted_files(parsed.get(), wanted);
  }
  if (const auto errors = first_errors(parsed.get()); !errors.empty())
    throw Error(unit.file.string() + " does not parse:\n  " + join(errors, "\n  "));
  if (opened != nullptr) {
    for (CXFile file : included_files(parsed.get()))
      opened->push_back(libclang().take(libclang().getFileName(file)));
  }
  std::map<std::string, Syntax> copies = read_files(parsed.get(), unit, files, macros);
  parsed.reset();

  std::vector<Syntax> result;
  for (auto& [file, syntax] : files) result.push_back(std::move(syntax));
  if (!copies.empty()) attach_copies(std::move(copies), unit, result);
  return result;
}

std::vector<Range> tokens_of(const std::shared_ptr<const Source>& source) {
  // C++ has every token of C, and raw strings too.
  const Unit unit{"/tokens.cpp", {"cc", "-std=gnu++20"}};
  CXUnsavedFile text{unit.file.c_str(), source->bytes.data(), source->bytes.size()};
  const Index index = make_index();
  const TranslationUnit parsed = compile(index, unit, Bodies::None, {&text, 1});
  Syntax syntax{source};
  read_text(parsed.get(), libclang().getFile(parsed.get(), unit.file.c_str()), syntax);
  return std::move(syntax.tokens);
}

std::string describe_libclang() {
  const Libclang& clang = libclang();
  return clang.take(clang.getClangVersion()) + ", from " + clang.file;
}

}  // namespace reproof::scan
