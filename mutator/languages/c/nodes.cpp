#include "mutator/languages/c/nodes.hpp"

#include <algorithm>

#include "mutator/languages/c/no_return.hpp"
#include "support/text.hpp"

namespace reproof::scan {
namespace {

NodeKind kind_of(CXCursor cursor) {
  switch (cursor.kind) {
    case CXCursor_VarDecl:
      return NodeKind::Variable;
    case CXCursor_CompoundStmt:
      return NodeKind::Block;
    case CXCursor_IfStmt:
      return NodeKind::If;
    case CXCursor_WhileStmt:
      return NodeKind::While;
    case CXCursor_DoStmt:
      return NodeKind::Do;
    case CXCursor_ForStmt:
      return NodeKind::For;
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
    case CXCursor_LabelStmt:
      return NodeKind::Label;
    case CXCursor_ReturnStmt:
    case CXCursor_BreakStmt:
    case CXCursor_ContinueStmt:
    case CXCursor_GotoStmt:
    case CXCursor_IndirectGotoStmt:
      return NodeKind::Jump;
    case CXCursor_LambdaExpr:
      return NodeKind::Lambda;
    case CXCursor_CXXThrowExpr:
      return NodeKind::Throw;
    case CXCursor_ParenExpr:
      return NodeKind::Parentheses;
    case CXCursor_UnaryOperator:
      return NodeKind::Unary;
    case CXCursor_BinaryOperator:
      return NodeKind::Binary;
    case CXCursor_ConditionalOperator:
      return NodeKind::Choice;
    case CXCursor_CallExpr:
      return NodeKind::Call;
    default:
      break;
  }
  if (is_function(cursor.kind)) return NodeKind::Function;
  if (libclang().isExpression(cursor.kind) != 0) return NodeKind::OtherExpression;
  return libclang().isStatement(cursor.kind) != 0 ? NodeKind::OtherStatement : NodeKind::OtherDeclaration;
}

ValueType value_type(CXTypeKind kind) {
  if (kind == CXType_Void) return ValueType::Void;
  if (kind >= CXType_Bool && kind <= CXType_UInt128) return ValueType::Unsigned;
  if (kind >= CXType_Char_S && kind <= CXType_Int128) return ValueType::Signed;
  if (kind == CXType_Enum) return ValueType::Enum;
  if (kind >= CXType_Float && kind <= CXType_LongDouble) return ValueType::Floating;
  if (kind == CXType_Pointer) return ValueType::Pointer;
  return kind == CXType_Dependent || kind == CXType_Unexposed ? ValueType::Dependent : ValueType::Other;
}

/// Printing sees through a macro that stands for the keyword.
bool is_constexpr(CXCursor function) {
  const Libclang& clang = libclang();
  CXPrintingPolicy policy = clang.getCursorPrintingPolicy(function);
  clang.PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
  const std::string declaration = " " + clang.take(clang.getCursorPrettyPrinted(function, policy));
  clang.PrintingPolicy_dispose(policy);
  return contains(declaration, " constexpr ") || contains(declaration, " consteval ");
}

bool names_a_constant(CXCursor reference) {
  const Libclang& clang = libclang();
  const CXCursor target = clang.getCursorReferenced(reference);
  if (target.kind == CXCursor_EnumConstantDecl || target.kind == CXCursor_NonTypeTemplateParameter)
    return true;
  if (target.kind != CXCursor_VarDecl) return false;
  const CXType type = clang.getCanonicalType(clang.getCursorType(target));
  const ValueType value = value_type(type.kind);
  const bool is_number = value >= ValueType::Signed && value <= ValueType::Floating;
  if (!is_number || clang.isConstQualifiedType(type) == 0 || clang.isVolatileQualifiedType(type) != 0)
    return false;
  CXEvalResult result = clang.Cursor_Evaluate(target);
  if (result != nullptr) clang.EvalResult_dispose(result);
  return result != nullptr;
}

/// What an expression does itself, its operands aside.
enum class Effect { Folds, Reads, Acts };

Effect effect_of(CXCursor cursor, const Node& node) {
  switch (cursor.kind) {
    case CXCursor_IntegerLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_CXXNullPtrLiteralExpr:
    case CXCursor_GNUNullExpr:
    case CXCursor_UnaryExpr:
    case CXCursor_SizeOfPackExpr:
    case CXCursor_ParenExpr:
    case CXCursor_ConditionalOperator:
    case CXCursor_CStyleCastExpr:
    case CXCursor_CXXStaticCastExpr:
    case CXCursor_CXXFunctionalCastExpr:
      return Effect::Folds;
    case CXCursor_DeclRefExpr:
      return names_a_constant(cursor) ? Effect::Folds : Effect::Reads;
    case CXCursor_MemberRefExpr:
    case CXCursor_ArraySubscriptExpr:
    case CXCursor_CXXThisExpr:
      return Effect::Reads;
    case CXCursor_UnaryOperator:
      if (node.name == "*" || node.name == "&") return Effect::Reads;
      return node.name == "++" || node.name == "--" ? Effect::Acts : Effect::Folds;
    case CXCursor_BinaryOperator:
      return node.name == "=" ? Effect::Acts : Effect::Folds;
    default:
      return node.kind == NodeKind::Implicit ? Effect::Folds : Effect::Acts;
  }
}

void classify_expression(CXCursor cursor, Node& node) {
  const Libclang& clang = libclang();
  const CXType type = clang.getCanonicalType(clang.getCursorType(cursor));
  node.type = value_type(type.kind);
  const Effect effect = effect_of(cursor, node);
  const bool may_change = clang.isVolatileQualifiedType(type) != 0 || type.kind == CXType_Atomic;
  node.is_constant = effect == Effect::Folds && std::ranges::all_of(node.children, &Node::is_constant);
  node.is_pure =
      node.is_constant || (effect != Effect::Acts && !may_change && node.type != ValueType::Dependent &&
                           std::ranges::all_of(node.children, &Node::is_pure));
}

/// "Outer::Inner::", or nothing outside a class.
std::string classes_around(CXCursor member) {
  const Libclang& clang = libclang();
  const CXCursor owner = clang.getCursorSemanticParent(member);
  const auto kinds = {CXCursor_StructDecl, CXCursor_ClassDecl, CXCursor_UnionDecl, CXCursor_ClassTemplate,
                      CXCursor_ClassTemplatePartialSpecialization};
  if (std::ranges::count(kinds, owner.kind) == 0) return "";
  // One with no name is spelled by its place.
  const std::string name = clang.take(clang.getCursorSpelling(owner));
  return classes_around(owner) + (name.empty() || name.starts_with('(') ? "" : name + "::");
}

std::string name_of(CXCursor cursor, NodeKind kind) {
  const Libclang& clang = libclang();
  if (kind == NodeKind::Function) return classes_around(cursor) + clang.take(clang.getCursorSpelling(cursor));
  if (kind == NodeKind::Binary)
    return clang.take(clang.getBinaryOperatorKindSpelling(clang.getCursorBinaryOperatorKind(cursor)));
  if (kind == NodeKind::Unary)
    return clang.take(clang.getUnaryOperatorKindSpelling(clang.getCursorUnaryOperatorKind(cursor)));
  const bool is_named = kind == NodeKind::Variable || kind == NodeKind::Call;
  return is_named ? clang.take(clang.getCursorSpelling(cursor)) : "";
}

/// For text from a macro's argument, where that argument has it.
std::size_t written_offset(CXSourceLocation location) {
  unsigned offset = 0;
  libclang().getFileLocation(location, nullptr, nullptr, nullptr, &offset);
  return offset;
}

std::optional<Range> range_of(CXSourceRange extent, CXFile file, const Syntax& syntax) {
  const Libclang& clang = libclang();
  const Place begin = place_of(clang.getRangeStart(extent));
  const Place end = place_of(clang.getRangeEnd(extent));
  if (begin.file != file || end.file != file) return std::nullopt;
  // An end inside a macro's argument is reported as the start of the call.
  const std::size_t written_end = written_offset(clang.getRangeEnd(extent));
  Range range{begin.offset, end.offset};
  if (syntax.hint_at(begin.offset) != nullptr) {
    range.begin = written_offset(clang.getRangeStart(extent));
    if (const Range* call = syntax.macro_at(range.begin)) range.begin = call->begin;
  }
  if (const Range* hint = syntax.hint_at(end.offset)) {
    const Range* call = written_end == hint->begin ? hint : syntax.macro_at(written_end);
    range.end = call != nullptr ? call->end : written_end;
  } else if (const Range* call = written_end != end.offset ? syntax.macro_at(end.offset) : nullptr) {
    range.end = call->end;
  }
  if (const Range* first = syntax.macro_at(range.begin)) range.end = std::max(range.end, first->end);
  if (range.begin >= range.end || range.end > syntax.source->bytes.size()) return std::nullopt;
  return range;
}

/// The first node below that does not span all of `hint`.
Node* argument_below(Node& node, const Range& hint) {
  for (Node& child : node.children) {
    if (Node* found = child.range != hint ? &child : argument_below(child, hint)) return found;
  }
  return nullptr;
}

/// What a hint adds changes no decision, so it counts as parentheses.
Node without_hint(Node node, const Syntax& syntax) {
  const Range* hint = syntax.hint_at(node.range.begin);
  Node* argument = hint != nullptr && *hint == node.range ? argument_below(node, *hint) : nullptr;
  if (argument == nullptr) return node;
  Node shell{.kind = NodeKind::Parentheses,
             .range = node.range,
             .type = node.type,
             .is_constant = argument->is_constant,
             .is_pure = argument->is_pure};
  shell.children.push_back(std::move(*argument));
  return shell;
}

}  // namespace

Place place_of(CXSourceLocation location) {
  Place place;
  libclang().getExpansionLocation(location, &place.file, nullptr, nullptr, &place.offset);
  return place;
}

std::vector<CXCursor> children_of(CXCursor cursor) {
  std::vector<CXCursor> children;
  libclang().visitChildren(
      cursor,
      [](CXCursor child, CXCursor, CXClientData list) {
        static_cast<std::vector<CXCursor>*>(list)->push_back(child);
        return CXChildVisit_Continue;
      },
      &children);
  return children;
}

bool is_function(CXCursorKind kind) {
  return kind == CXCursor_FunctionDecl || kind == CXCursor_CXXMethod || kind == CXCursor_Constructor ||
         kind == CXCursor_Destructor || kind == CXCursor_ConversionFunction ||
         kind == CXCursor_FunctionTemplate;
}

std::optional<Node> to_node(CXCursor cursor, CXFile file, const Syntax& syntax) {
  const Libclang& clang = libclang();
  const bool is_code = clang.isExpression(cursor.kind) != 0 || clang.isStatement(cursor.kind) != 0 ||
                       clang.isDeclaration(cursor.kind) != 0;
  // The body of a defaulted comparison is the compiler's own. Default arguments run in the caller.
  if (!is_code || cursor.kind == CXCursor_ParmDecl || clang.CXXMethod_isDefaulted(cursor) != 0)
    return std::nullopt;
  const CXSourceRange extent = clang.getCursorExtent(cursor);
  const auto range = range_of(extent, file, syntax);
  if (!range) return std::nullopt;

  Node node{.kind = kind_of(cursor), .range = *range};
  node.name = name_of(cursor, node.kind);
  // `sizeof` and `noexcept` do not run their operand.
  const auto children = cursor.kind == CXCursor_UnaryExpr ? std::vector<CXCursor>() : children_of(cursor);
  for (const CXCursor child : children) {
    if (auto converted = to_node(child, file, syntax)) node.children.push_back(std::move(*converted));
  }
  if (cursor.kind == CXCursor_UnexposedExpr && children.size() == 1 && node.children.size() == 1 &&
      clang.equalRanges(extent, clang.getCursorExtent(children.front())) != 0) {
    node.kind = NodeKind::Implicit;
  }
  if (node.kind == NodeKind::OtherStatement && syntax.text(syntax.token_after(range->begin)) == "co_return")
    node.kind = NodeKind::Jump;
  if (node.kind == NodeKind::Function) node.is_constant = is_constexpr(cursor);
  if (node.kind == NodeKind::Variable)
    node.type = value_type(clang.getCanonicalType(clang.getCursorType(cursor)).kind);
  if (!node.is_expression()) return node;
  classify_expression(cursor, node);
  const bool may_end =
      (node.kind == NodeKind::Call || cursor.kind == CXCursor_CStyleCastExpr) &&
      (node.type == ValueType::Void || node.type == ValueType::Signed || node.type == ValueType::Dependent);
  node.does_not_return = may_end && does_not_return(cursor);
  return without_hint(std::move(node), syntax);
}

}  // namespace reproof::scan
