// What a written mutant needs to share a build: `bodies` and `uses` in ../outline/outline.hpp.
package main

import (
	"go/ast"
	"go/token"
)

// The names that a statement of a function's outermost block declares, or assigns with `:=`.
func declaredBy(statement ast.Stmt) (names []*ast.Ident) {
	switch node := statement.(type) {
	case *ast.AssignStmt:
		for _, target := range node.Lhs {
			if name, ok := target.(*ast.Ident); ok && node.Tok == token.DEFINE {
				names = append(names, name)
			}
		}
	case *ast.DeclStmt:
		for _, spec := range node.Decl.(*ast.GenDecl).Specs {
			switch spec := spec.(type) {
			case *ast.ValueSpec:
				names = append(names, spec.Names...)
			case *ast.TypeSpec:
				names = append(names, spec.Name)
			}
		}
	}
	return names
}

// That block shares its scope with the signature. In an inner one, `n, err :=` would hide the result `err`.
func redeclaresSignature(function *ast.FuncDecl) bool {
	inSignature := map[string]bool{}
	ast.Inspect(function, func(node ast.Node) bool {
		if field, ok := node.(*ast.Field); ok {
			for _, name := range field.Names {
				inSignature[name.Name] = name.Name != "_"
			}
		}
		return node != function.Body
	})
	for _, statement := range function.Body.List {
		for _, name := range declaredBy(statement) {
			if inSignature[name.Name] {
				return true
			}
		}
	}
	return false
}

// A function may define a label only once.
func hasLabel(body *ast.BlockStmt) (found bool) {
	ast.Inspect(body, func(node ast.Node) bool {
		_, isLabel := node.(*ast.LabeledStmt)
		found = found || isLabel
		return !found
	})
	return found
}

func bodiesOf(file *ast.File) [][2]int {
	bodies := [][2]int{}
	for _, spec := range file.Imports {
		// Nothing shows which names keep such an import in use.
		if spec.Name != nil && spec.Name.Name == "." {
			return bodies
		}
	}
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok && function.Body != nil &&
			!redeclaresSignature(function) && !hasLabel(function.Body) {
			bodies = append(bodies, span(function.Body))
		}
	}
	return bodies
}

// Each name before a dot that the file does not declare, and so may be an import's.
func usesOf(file *ast.File) [][2]int {
	uses := [][2]int{}
	ast.Inspect(file, func(node ast.Node) bool {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok && name.Obj == nil {
				uses = append(uses, span(name))
			}
		}
		return true
	})
	return uses
}
