#include "checks/records/load_errors.hpp"

#include "checks/records/line_steps.hpp"
#include "checks/records/names.hpp"

namespace reproof::output {

bool names_a_script(std::string_view name) {
  name = without_timing(name);
  return ends_with_any(name, {".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx"}) &&
         (!contains(name, " ") || (name.starts_with('/') && !contains(name, " > ")));
}

bool is_failed_vitest_file(std::string_view name) {
  const size_t open = name.rfind(" [ ");
  if (open == npos || !name.ends_with(" ]") || open + 5 > name.size()) return false;
  const std::string_view file = name.substr(open + 3, name.size() - open - 5);
  return names_a_script(file) && name.substr(0, open).ends_with(file);
}

bool is_load_error(std::string_view line) {
  eat_any(line, {"at ", "● ", "Error: ", "Error [ERR_MODULE_NOT_FOUND]: "});
  // Vite's, whose first words a test may well use too.
  if (eat(line, "Transform failed with ")) return eat_digits(line) && line.starts_with(" error");
  if (line.starts_with("Failed to load url ")) return contains(line, " (resolved id: ");
  return starts_with_any(
      line, {"Cannot find module '", "Cannot find package '",
             // The frames in which node compiles a file.
             "wrapSafe (node:", "compileSourceTextModule (node:", "ModuleLoader.moduleStrategy (node:",
             // Jest, and then Vitest.
             "Test suite failed to run", "Failed to parse source for import analysis"});
}

bool is_fatal_load_error(std::string_view line) {
  if (!starts_with_any(line, {"SyntaxError: ", "SyntaxError ["})) return is_load_error(line);
  // JSON.parse throws one too, in a script that is running.
  return !contains(line, "JSON") || contains(line, ".json: ");
}

}  // namespace reproof::output
