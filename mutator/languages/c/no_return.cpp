#include "mutator/languages/c/no_return.hpp"

#include <algorithm>

#include "mutator/languages/c/nodes.hpp"
#include "support/text.hpp"

namespace reproof::scan {
namespace {

/// GCC's attribute is part of the type. Within parentheses, it is a parameter's.
bool type_says_so(CXCursor callee) {
  const Libclang& clang = libclang();
  const std::string type =
      clang.take(clang.getTypeSpelling(clang.getCanonicalType(clang.getCursorType(callee))));
  const std::size_t at = type.rfind("__attribute__((noreturn))");
  const std::string_view before = std::string_view(type).substr(0, at);
  return at != type.npos && std::ranges::count(before, '(') == std::ranges::count(before, ')');
}

/// libclang has no kind for it. A token is read where it is spelled, so a macro hides nothing.
bool is_no_return_attribute(CXCursor attribute) {
  const Libclang& clang = libclang();
  if (attribute.kind != CXCursor_UnexposedAttr) return false;
  CXTranslationUnit unit = clang.Cursor_getTranslationUnit(attribute);
  const CXSourceLocation place = clang.getCursorLocation(attribute);
  CXToken* tokens = nullptr;
  unsigned count = 0;
  clang.tokenize(unit, clang.getRange(place, place), &tokens, &count);
  const bool is_it = count > 0 && contains(clang.take(clang.getTokenSpelling(unit, *tokens)), "oreturn");
  clang.disposeTokens(unit, tokens, count);
  return is_it;
}

bool holds_statement(CXCursor cursor, CXCursorKind kind) {
  return cursor.kind == kind || std::ranges::any_of(children_of(cursor), [&](CXCursor child) {
           return holds_statement(child, kind);
         });
}

/// In a template, a call may not be resolved yet. Then these are all that its name may mean.
std::vector<CXCursor> callees_of(CXCursor call) {
  const Libclang& clang = libclang();
  const CXCursor callee = clang.getCursorReferenced(call);
  if (clang.isDeclaration(callee.kind) != 0) return {callee};
  const std::vector<CXCursor> parts = children_of(call);
  const CXCursor name = parts.empty() ? callee : clang.getCursorReferenced(parts.front());
  if (is_function(name.kind)) return {name};
  std::vector<CXCursor> overloads(clang.getNumOverloadedDecls(name));
  for (unsigned i = 0; i < overloads.size(); ++i) overloads[i] = clang.getOverloadedDecl(name, i);
  return overloads;
}

bool ends_for_good(CXCursor code, int depth);

bool callee_ends(CXCursor callee, int depth) {
  const Libclang& clang = libclang();
  const auto has_attribute = [](CXCursor one) {
    return std::ranges::any_of(children_of(one), is_no_return_attribute);
  };
  if (type_says_so(callee) || has_attribute(callee) || has_attribute(clang.getCanonicalCursor(callee)))
    return true;
  const CXCursor definition = clang.getCursorDefinition(callee);
  // What a using-declaration names.
  if (definition.kind == CXCursor_OverloadedDeclRef && clang.getNumOverloadedDecls(definition) == 1)
    return depth > 0 && callee_ends(clang.getOverloadedDecl(definition, 0), depth - 1);
  if (depth == 0 || !is_function(callee.kind) || clang.CXXMethod_isVirtual(callee) != 0) return false;
  const std::vector<CXCursor> parts = children_of(definition);
  if (!parts.empty() && parts.back().kind == CXCursor_CompoundStmt)
    return ends_for_good(parts.back(), depth - 1) && !holds_statement(parts.back(), CXCursor_ReturnStmt);
  // An instance of a template shows no body.
  const CXCursor pattern = clang.getSpecializedCursorTemplate(callee);
  return is_function(pattern.kind) && callee_ends(pattern, depth - 1);
}

/// `depth` is how many more bodies may be looked into.
bool ends_for_good(CXCursor code, int depth) {
  const auto ends = [&](CXCursor part) { return ends_for_good(part, depth); };
  const std::vector<CXCursor> parts = children_of(code);
  switch (code.kind) {
    case CXCursor_CXXThrowExpr:
      return true;
    case CXCursor_CompoundStmt:
    case CXCursor_UnexposedExpr:
    case CXCursor_ParenExpr:
    case CXCursor_CStyleCastExpr:
      return !parts.empty() && ends(parts.back());
    case CXCursor_DoStmt:
      return ends(parts.front()) && !holds_statement(code, CXCursor_BreakStmt) &&
             !holds_statement(code, CXCursor_ContinueStmt);
    case CXCursor_IfStmt:
      return parts.size() >= 3 && ends(parts.back()) && ends(parts.end()[-2]);
    case CXCursor_CallExpr: {
      const std::vector<CXCursor> callees = callees_of(code);
      return !callees.empty() &&
             std::ranges::all_of(callees, [&](CXCursor callee) { return callee_ends(callee, depth); });
    }
    default:
      return false;
  }
}

}  // namespace

bool does_not_return(CXCursor call) { return ends_for_good(call, 3); }

}  // namespace reproof::scan
