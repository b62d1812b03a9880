// The ways out that make an `if` a guard.
package main

import (
	"go/ast"
	"go/token"
	"regexp"
)

var exits = regexp.MustCompile(`^(panic|os\.Exit|runtime\.Goexit|(\w+\.)+(Fatal|Panic)(f|ln)?)$`)

func (o *outliner) leaves(block ast.Stmt) bool {
	for _, statement := range statementsOf(block) {
		switch statement.(type) {
		case *ast.ReturnStmt, *ast.BranchStmt:
			return true
		}
		if o.calls(statement, exits) || o.ownExits[calleeOf(statement)] {
			return true
		}
	}
	return false
}

func (o *outliner) neverReturns(body *ast.BlockStmt) bool {
	ends := body != nil && len(body.List) > 0 && o.calls(body.List[len(body.List)-1], exits)
	if ends {
		ast.Inspect(body, func(node ast.Node) bool {
			switch node.(type) {
			case *ast.ReturnStmt, *ast.DeferStmt:
				ends = false
			}
			return ends
		})
	}
	return ends
}

func (o *outliner) learnExits() {
	for _, declaration := range o.syntax.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok && o.neverReturns(function.Body) {
			o.ownExits[function.Name.Pos()] = true
		}
	}
}

// Where the function is declared that a statement calls.
func calleeOf(statement ast.Stmt) token.Pos {
	if statement, ok := statement.(*ast.ExprStmt); ok {
		if call, ok := statement.X.(*ast.CallExpr); ok {
			name, _ := call.Fun.(*ast.Ident)
			if member, ok := call.Fun.(*ast.SelectorExpr); ok {
				name = member.Sel
			}
			if callee := typeInfo.Uses[name]; callee != nil {
				return callee.Pos()
			}
		}
	}
	return token.NoPos
}
