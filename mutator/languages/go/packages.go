// Prints the outline of each Go file that is named. ../outline/outline.hpp has the format.
// The arguments are a -tags flag or -untyped, and then each file's path in the project and that of its text.
// A module's own version of Go may apply to this program, so it uses no newer syntax than 1.12 has.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
)

// What `go list` says of a package.
type listedPackage struct {
	Dir, ImportPath, Export string
	GoFiles, CgoFiles       []string
	ImportMap               map[string]string
	DepOnly                 bool
}

type sourceFile struct {
	text   []byte
	syntax *ast.File
	fault  error
	// Nil if the build leaves the file out.
	pkg *types.Package
}

var positions = token.NewFileSet()

var typeInfo = &types.Info{
	Types: map[ast.Expr]types.TypeAndValue{},
	Defs:  map[*ast.Ident]types.Object{},
	Uses:  map[*ast.Ident]types.Object{},
}

func parse(path, textPath string) *sourceFile {
	text, fault := os.ReadFile(textPath)
	if fault != nil {
		return &sourceFile{fault: fault}
	}
	// The scanner drops a CR from a comment or a raw string, which would then seem to end early.
	syntax, fault := parser.ParseFile(positions, filepath.Base(path),
		bytes.ReplaceAll(text, []byte("\r"), []byte(" ")), parser.ParseComments)
	return &sourceFile{text: text, syntax: syntax, fault: fault}
}

// The packages of these files and all that they import, compiled so that their types can be read.
func listPackages(tags string, files map[string]*sourceFile) []listedPackage {
	arguments := []string{"list", "-e", "-export", "-deps", "-json"}
	if tags != "-tags" {
		arguments = append(arguments, tags)
	}
	folders := map[string]bool{}
	for path := range files {
		if folder := filepath.Dir(path); !folders[folder] {
			folders[folder] = true
			arguments = append(arguments, folder)
		}
	}
	command := exec.Command("go", arguments...)
	command.Stderr = os.Stderr
	output, fault := command.Output()
	if fault != nil {
		os.Exit(1)
	}
	var packages []listedPackage
	for decoder := json.NewDecoder(bytes.NewReader(output)); ; {
		var next listedPackage
		if decoder.Decode(&next) != nil {
			return packages
		}
		packages = append(packages, next)
	}
}

// What does not check has no type, and is left alone.
func checkTypes(packages []listedPackage, files map[string]*sourceFile) {
	exports := map[string]string{}
	for _, listed := range packages {
		exports[listed.ImportPath] = listed.Export
		for written, resolved := range listed.ImportMap {
			exports[written] = exports[resolved]
		}
	}
	open := func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) }
	config := types.Config{Importer: importer.ForCompiler(positions, "gc", open), FakeImportC: true, Error: func(error) {}}
	for _, listed := range packages {
		if listed.DepOnly {
			continue
		}
		var own []*sourceFile
		var syntax []*ast.File
		for _, name := range append(listed.GoFiles, listed.CgoFiles...) {
			path := filepath.Join(listed.Dir, name)
			file := files[path]
			if file == nil {
				file = parse(path, path)
			}
			if file.fault == nil {
				own, syntax = append(own, file), append(syntax, file.syntax)
			}
		}
		checked, _ := config.Check(listed.ImportPath, positions, syntax, typeInfo)
		for _, file := range own {
			file.pkg = checked
		}
	}
}

func isInModule() bool {
	files, _ := exec.Command("go", "env", "GOMOD", "GOWORK").Output()
	return bytes.Contains(files, []byte("/go."))
}

func main() {
	// A shell may have reached the folder through a link, and the files' paths have none.
	os.Unsetenv("PWD")
	names := os.Args[2:]
	files := map[string]*sourceFile{}
	for at := 0; at < len(names); at += 2 {
		files[names[at]] = parse(names[at], names[at+1])
	}
	if os.Args[1] != "-untyped" && isInModule() {
		checkTypes(listPackages(os.Args[1], files), files)
	}
	encoder := json.NewEncoder(os.Stdout)
	for at := 0; at < len(names); at += 2 {
		if file := files[names[at]]; file.fault != nil {
			encoder.Encode(object{"error": fmt.Sprint(file.fault)})
		} else {
			encoder.Encode(outlineOf(file))
		}
	}
}
