package main

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"strconv"
	"strings"
)

type object map[string]interface{}

// As `switch_test` in ../outline/outline.hpp.
const isOn = "\x01"

var logs = regexp.MustCompile(`^(\w+\.)?(?i:s?log|logger|klog)\.(Print|Debug|Info|Warn|Error)(f|ln|Context)?$`)
var swappedArithmetic = map[token.Token]string{
	token.ADD: "-", token.SUB: "+", token.MUL: "/", token.QUO: "*", token.REM: "/"}

type outliner struct {
	*sourceFile
	sites, points, ifs []object
	conditions         map[ast.Expr]bool
	// Where the file names its functions that never return.
	ownExits map[token.Pos]bool
}

// A visitor: what holds for all the code below a node.
type context struct {
	*outliner
	parent   ast.Node
	function string
	results  *types.Tuple
	inGuard  bool
	skipped  string
}

func offset(position token.Pos) int { return positions.File(position).Offset(position) }

func span(node ast.Node) [2]int { return [2]int{offset(node.Pos()), offset(node.End())} }

func tokenSpan(position token.Pos, kind token.Token) [2]int {
	return [2]int{offset(position), offset(position) + len(kind.String())}
}

func unparenthesised(node ast.Expr) ast.Expr {
	if inner, ok := node.(*ast.ParenExpr); ok {
		return unparenthesised(inner.X)
	}
	return node
}

func isConstant(node ast.Expr) bool { return typeInfo.Types[node].Value != nil }

func isZero(node ast.Expr) bool {
	value := typeInfo.Types[node].Value
	return value != nil && value.Kind() > constant.String && constant.Sign(value) == 0
}

func isKind(of types.Type, kinds types.BasicInfo) bool {
	if of == nil {
		return false
	}
	basic, ok := of.Underlying().(*types.Basic)
	return ok && basic.Info()&kinds != 0
}

func isPure(node ast.Expr) bool {
	switch node := unparenthesised(node).(type) {
	case *ast.Ident:
		return true
	case *ast.SelectorExpr:
		return isPure(node.X)
	case *ast.CallExpr:
		name, ok := node.Fun.(*ast.Ident)
		return ok && typeInfo.Uses[name] == types.Universe.Lookup("len") && isPure(node.Args[0])
	}
	return isConstant(node)
}

func isLogical(node *ast.BinaryExpr) bool { return node.Op == token.LAND || node.Op == token.LOR }

func statementsOf(node ast.Node) []ast.Stmt {
	switch node := node.(type) {
	case *ast.BlockStmt:
		return node.List
	case *ast.CaseClause:
		return node.Body
	case *ast.CommClause:
		return node.Body
	}
	return nil
}

func (o *outliner) source(node ast.Node) string {
	return string(o.text[offset(node.Pos()):offset(node.End())])
}

// The text of `node` with `text` in place of `part`.
func (o *outliner) with(node ast.Node, part [2]int, text string) string {
	return string(o.text[offset(node.Pos()):part[0]]) + text + string(o.text[part[1]:offset(node.End())])
}

func (o *outliner) calls(statement ast.Stmt, names *regexp.Regexp) bool {
	if statement, ok := statement.(*ast.ExprStmt); ok {
		call, ok := statement.X.(*ast.CallExpr)
		return ok && names.MatchString(o.source(call.Fun))
	}
	return false
}

// With its receiver's type, as in `List.Push`.
func (o *outliner) nameOf(function *ast.FuncDecl) string {
	if function.Recv == nil || len(function.Recv.List) == 0 {
		return function.Name.Name
	}
	receiver := strings.SplitN(o.source(function.Recv.List[0].Type), "[", 2)[0]
	return strings.Trim(receiver, "*() ") + "." + function.Name.Name
}

func (o *outliner) onlyLogs(statement ast.Stmt) bool {
	branch, ok := statement.(*ast.IfStmt)
	if !ok {
		return o.calls(statement, logs)
	}
	for _, inner := range branch.Body.List {
		if !o.onlyLogs(inner) {
			return false
		}
	}
	return branch.Else == nil && branch.Init == nil && len(branch.Body.List) > 0
}

// How the file writes a type at this place. Empty if it cannot.
func (o *outliner) typeName(of types.Type, at token.Pos) string {
	if of == nil || o.pkg == nil {
		return ""
	}
	of = types.Default(of)
	name := types.TypeString(of, func(other *types.Package) string {
		if other == o.pkg {
			return ""
		}
		for _, spec := range o.syntax.Imports {
			if spec.Name != nil && spec.Path.Value == strconv.Quote(other.Path()) {
				return strings.TrimSuffix(spec.Name.Name, ".")
			}
		}
		return other.Name()
	})
	if named, fault := types.Eval(positions, o.pkg, at, name); fault != nil || !types.Identical(named.Type, of) {
		return ""
	}
	return name
}

func (c context) site(target string, node ast.Node, site object) {
	expression, _ := node.(ast.Expr)
	site["target"], site["range"], site["isCondition"] = target, span(node), c.conditions[expression]
	site["function"], site["inGuard"] = c.function, c.inGuard
	if c.skipped != "" {
		site["skipped"] = c.skipped
	}
	c.sites = append(c.sites, site)
}

func (c context) takesTest(function *ast.FuncType) bool {
	for _, parameter := range function.Params.List {
		switch c.source(parameter.Type) {
		case "*testing.T", "*testing.B", "*testing.F", "testing.TB":
			return true
		}
	}
	return false
}

// A site whose value is no plain bool, so that its switch is a function that must name the type.
func (c context) typedSite(target string, node ast.Expr, other string, site object) {
	name := c.typeName(typeInfo.TypeOf(node), node.Pos())
	if name == "" {
		site["skipped"] = "a type that its file cannot name"
	} else if strings.Contains(c.source(node), "recover()") {
		site["skipped"] = "calls recover"
	}
	site["before"] = "(func() " + name + " { if " + isOn + " { return " + other + " }; return "
	site["after"] = " }())"
	c.site(target, node, site)
}

func (c context) booleanSite(target string, node ast.Expr, other string, site object) {
	if of, ok := typeInfo.TypeOf(node).(*types.Named); ok && !c.conditions[node] {
		name := c.typeName(of, node.Pos())
		site["before"], site["after"] = name+"("+isOn+" && ("+other+") == true || !"+isOn+" && (", ") == true)"
	}
	c.site(target, node, site)
}

func (c context) condition(node ast.Expr, firesOn bool) {
	if node != nil && !isConstant(node) {
		c.conditions[unparenthesised(node)] = true
		c.site("condition", node, object{"value": firesOn})
		c.operands(node)
	}
}

func (c context) operands(node ast.Expr) {
	switch node := unparenthesised(node).(type) {
	case *ast.UnaryExpr:
		c.operands(node.X)
	case *ast.BinaryExpr:
		if !isLogical(node) {
			return
		}
		for _, operand := range []ast.Expr{node.X, node.Y} {
			if inner, ok := operand.(*ast.BinaryExpr); !isConstant(operand) && (!ok || inner.Op != node.Op) {
				c.site("operand", operand, object{"value": node.Op == token.LAND})
			}
			c.operands(operand)
		}
	}
}

func (c context) ifStatement(node *ast.IfStmt) {
	c.ifs = append(c.ifs, object{
		"header": [2]int{offset(node.If), offset(node.Body.Lbrace) + 1}, "condition": span(node.Cond)})
	if _, followsElse := c.parent.(*ast.IfStmt); followsElse && node.Init == nil {
		c.points = append(c.points, object{"form": "expression", "extent": span(node), "range": span(node.Cond)})
	}
	c.parent = node
	ofCondition := c
	ofCondition.inGuard = c.leaves(node.Body) || c.leaves(node.Else)
	ofCondition.condition(node.Cond, !ofCondition.inGuard || c.leaves(node.Body))
	ast.Walk(ofCondition, node.Cond)
	for _, part := range []ast.Stmt{node.Init, node.Body, node.Else} {
		if part != nil {
			ast.Walk(c, part)
		}
	}
}

func (c context) binary(node *ast.BinaryExpr) {
	at := tokenSpan(node.OpPos, node.Op)
	site := object{"token": at, "op": node.Op.String(), "left": span(node.X), "right": span(node.Y)}
	swapped, isArithmetic := swappedArithmetic[node.Op]
	switch {
	case isLogical(node):
		other := map[token.Token]string{token.LAND: "||", token.LOR: "&&"}[node.Op]
		c.booleanSite("logical", node, "("+c.source(node.X)+") "+other+" ("+c.source(node.Y)+")", site)
	case !isArithmetic:
		site["isPure"] = isPure(node.X) && isPure(node.Y)
		c.site("binary", node, site)
	case !isKind(typeInfo.TypeOf(node), types.IsString) && !isZero(node.Y):
		c.typedSite("binary", node, c.with(node, at, " "+swapped+" "), site)
	}
}

func (c context) unary(node *ast.UnaryExpr) {
	site := object{"token": tokenSpan(node.OpPos, node.Op), "op": node.Op.String()}
	if node.Op == token.NOT {
		c.booleanSite("prefix", node, c.source(node.X), site)
	} else if node.Op == token.SUB {
		c.typedSite("prefix", node, c.source(node.X), site)
	}
}

// Where the compiler or vet needs a constant, or looks for twins, a literal stays as it is.
func (c context) needsConstant(node ast.Expr) bool {
	switch parent := c.parent.(type) {
	case *ast.CaseClause:
		return true
	case *ast.KeyValueExpr:
		return parent.Key == node
	case *ast.CallExpr:
		return strings.HasSuffix(c.source(parent.Fun), "f") && parent.Args[len(parent.Args)-1] == node
	}
	return false
}

func (c context) literal(node ast.Expr) {
	if c.needsConstant(node) {
		return
	}
	if text := c.source(node); text == "true" || text == "false" {
		c.booleanSite("boolean", node, "!"+text, object{})
	} else if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
		c.typedSite("string", node, map[bool]string{true: `""`, false: `"reproof"`}[len(text) > 2],
			object{"value": len(text) > 2})
	}
}

func (c context) zeroOf(of types.Type, at token.Pos) string {
	switch of.Underlying().(type) {
	case *types.Basic:
		for kinds, zero := range map[types.BasicInfo]string{
			types.IsNumeric: "0", types.IsString: `""`, types.IsBoolean: "false"} {
			if isKind(of, kinds) {
				return zero
			}
		}
	case *types.Struct, *types.Array:
		if name := c.typeName(of, at); name != "" {
			return name + "{}"
		}
	default:
		if _, isParameter := of.(*types.TypeParam); !isParameter {
			return "nil"
		}
	}
	return ""
}

// What a mutant leaves out stays in its text, since an unused variable or import is an error.
func (c context) returnStatement(node *ast.ReturnStmt) {
	if c.results == nil || c.results.Len() != len(node.Results) {
		return
	}
	for at, value := range node.Results {
		zero := c.zeroOf(c.results.At(at).Type(), node.Pos())
		isOtherConstant := isConstant(value) && (isZero(value) || zero != "0" && zero != "nil")
		if zero != "" && zero != c.source(value) && !isOtherConstant {
			early := " { " + c.with(node, span(value), zero) + " }; "
			c.site("return", node, object{
				"token": span(value), "replacement": "if true" + early + c.source(node), "before": "if " + isOn + early})
		}
	}
}

// For a statement of a list, and not of a header.
func (c context) listed(statement ast.Stmt) {
	removed := object{
		"replacement": "if false { " + c.source(statement) + " }", "before": "if !" + isOn + " { ", "after": " }"}
	switch node := statement.(type) {
	case *ast.CaseClause, *ast.CommClause, *ast.LabeledStmt, *ast.EmptyStmt:
		return
	case *ast.ExprStmt:
		if _, isCall := node.X.(*ast.CallExpr); isCall && !c.calls(node, exits) {
			c.site("call", node, removed)
		}
	case *ast.AssignStmt:
		if node.Tok != token.DEFINE && c.source(node.Lhs[0]) != "_" {
			c.site("assignment", node, removed)
		}
	case *ast.ReturnStmt:
		c.returnStatement(node)
	}
	c.points = append(c.points, object{"form": "statement", "extent": span(statement), "range": span(statement)})
}

func (c context) enter(of types.Type) context {
	c.results, c.inGuard = nil, false
	if signature, ok := of.(*types.Signature); ok {
		c.results = signature.Results()
	}
	return c
}

func (c context) Visit(node ast.Node) ast.Visitor {
	if expression, ok := node.(ast.Expr); ok && (isConstant(expression) || typeInfo.Types[expression].IsType()) {
		c.literal(expression)
		return nil
	}
	if statement, ok := node.(ast.Stmt); ok {
		if c.skipped == "" && c.onlyLogs(statement) {
			c.skipped = "only logs"
		}
		if list := statementsOf(c.parent); len(list) > 0 && list[0].Pos() <= node.Pos() {
			c.listed(statement)
		}
	}
	switch node := node.(type) {
	case *ast.GenDecl:
		if node.Tok != token.VAR {
			return nil
		}
	case *ast.FuncDecl:
		c = c.enter(typeInfo.TypeOf(node.Name))
		c.function = c.nameOf(node)
		if c.skipped == "" && c.takesTest(node.Type) {
			c.skipped = "a helper of tests"
		}
	case *ast.FuncLit:
		c = c.enter(typeInfo.TypeOf(node))
	case *ast.IfStmt:
		c.ifStatement(node)
		return nil
	case *ast.ForStmt:
		c.condition(node.Cond, true)
	case *ast.SwitchStmt:
		for _, clause := range node.Body.List {
			for _, test := range clause.(*ast.CaseClause).List {
				if node.Tag == nil {
					c.condition(test, true)
				}
			}
		}
	case *ast.IncDecStmt:
		c.site("postfix", node, object{"token": tokenSpan(node.TokPos, node.Tok), "op": node.Tok.String(),
			"before": "(func() { if " + isOn + " { " + c.source(node.X) + "-- } else { ", "after": " } })()"})
	case *ast.BinaryExpr:
		c.binary(node)
	case *ast.UnaryExpr:
		c.unary(node)
	}
	c.parent = node
	return c
}

func outlineOf(file *sourceFile) object {
	o := &outliner{file, []object{}, []object{}, []object{}, map[ast.Expr]bool{}, map[token.Pos]bool{}}
	o.learnExits()
	top := context{outliner: o}
	if file.pkg == nil {
		top.skipped = "left out of the build"
	}
	ast.Walk(top, file.syntax)
	comments := [][2]int{}
	for _, group := range file.syntax.Comments {
		for _, comment := range group.List {
			comments = append(comments, span(comment))
		}
	}
	return object{
		"prologue": offset(file.syntax.Name.End()), "comments": comments, "sites": o.sites, "points": o.points, "ifs": o.ifs,
		"bodies": bodiesOf(file.syntax), "uses": usesOf(file.syntax)}
}
