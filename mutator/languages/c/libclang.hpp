#pragma once
// libclang is opened on first use: linking it would add 30 ms to every start, and tie every user to it.

#include <clang-c/Index.h>

#include <string>

namespace reproof::scan {

// clang-format off
#define REPROOF_LIBCLANG_FUNCTIONS(X)                                                                       \
  X(CXXMethod_isDefaulted) X(Cursor_Evaluate) X(EvalResult_dispose) X(Location_isInSystemHeader)            \
  X(PrintingPolicy_dispose) X(PrintingPolicy_setProperty) X(createIndex) X(disposeDiagnostic)               \
  X(disposeIndex) X(disposeSourceRangeList) X(disposeString) X(disposeTokens) X(disposeTranslationUnit)     \
  X(equalRanges) X(formatDiagnostic) X(getBinaryOperatorKindSpelling) X(getCString) X(getCanonicalType)     \
  X(getCursorBinaryOperatorKind) X(getCursorExtent) X(getCursorLocation) X(getCursorPrettyPrinted)          \
  X(getCursorPrintingPolicy) X(getCursorReferenced) X(getCursorSpelling) X(getCursorType)                   \
  X(getCursorUnaryOperatorKind) X(getDiagnostic) X(getDiagnosticSeverity) X(getExpansionLocation)           \
  X(getFileLocation) X(getFileName) X(getInclusions) X(getLocationForOffset) X(getNumDiagnostics)           \
  X(getRange) X(getRangeEnd) X(getRangeStart) X(getSkippedRanges) X(getTokenExtent) X(getTokenKind)         \
  X(getTranslationUnitCursor) X(getUnaryOperatorKindSpelling) X(isConstQualifiedType)                       \
  X(isCursorDefinition) X(isDeclaration) X(isExpression) X(isStatement) X(isVolatileQualifiedType)          \
  X(getClangVersion) X(parseTranslationUnit2FullArgv) X(tokenize) X(visitChildren)                          \
  X(IndexAction_create) X(IndexAction_dispose) X(indexSourceFileFullArgv) X(CXXMethod_isVirtual)           \
  X(Cursor_getTranslationUnit) X(getCanonicalCursor) X(getCursorDefinition) X(getFileContents)              \
  X(getTokenSpelling) X(getSpecializedCursorTemplate)                                                       \
  X(getTypeSpelling) X(getFile) X(getNumOverloadedDecls) X(getOverloadedDecl) X(getCursorSemanticParent)
// clang-format on

/// Each member is the function `clang_NAME`.
struct Libclang {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a member's name.
#define REPROOF_MEMBER(name) decltype(&clang_##name) name = nullptr;
  REPROOF_LIBCLANG_FUNCTIONS(REPROOF_MEMBER)
#undef REPROOF_MEMBER

  /// The name by which it was opened.
  std::string file;
  /// The folder of its own headers' `include`, if that lies beside it. Debian's build knows its own.
  std::string resource_dir;

  /// Copies the string and frees it.
  [[nodiscard]] std::string take(CXString text) const;
};

/// Throws an Error that says what to install. Thread-safe.
const Libclang& libclang();

}  // namespace reproof::scan
