package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// constant is a documented string constant.
type constant struct{ name, value, doc string }

var (
	identifier = regexp.MustCompile(`\b[A-Z]\w+`)
	markName   = regexp.MustCompile(`^(Label|Annotation|Finalizer)`)
)

func printConstants(dir string) error {
	constants, err := readConstants(dir)
	if err != nil {
		return err
	}
	values := map[string]string{}
	for _, c := range constants {
		values[c.name] = code(c.value)
	}
	var conditions, marks [][]string
	var reasons []string
	for _, c := range constants {
		// A reader of YAML knows the values, and not the Go names.
		meaning := identifier.ReplaceAllStringFunc(sentence(c.doc, c.name), func(name string) string { return cmp.Or(values[name], name) })
		switch {
		case strings.HasPrefix(c.name, "Condition"):
			conditions = append(conditions, []string{code(c.value), meaning})
		case strings.HasPrefix(c.name, "Reason"):
			reasons = append(reasons, code(c.value))
		case markName.MatchString(c.name):
			marks = append(marks, []string{code(c.value), meaning})
		}
	}
	slices.Sort(reasons)

	fmt.Println("\n## Conditions")
	printTable([]string{"Type", "Meaning"}, conditions)
	fmt.Printf("\n## Reasons\n\n[Troubleshooting](../operators/troubleshooting.md) has the cause and the fix of each: %s.\n", strings.Join(slices.Compact(reasons), ", "))
	fmt.Println("\n## Labels, annotations and finalizers")
	printTable([]string{"Key", "Meaning"}, marks)
	return nil
}

func readConstants(dir string) (constants []constant, err error) {
	paths, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		for _, declaration := range file.Decls {
			if group, ok := declaration.(*ast.GenDecl); ok && group.Tok == token.CONST {
				constants = append(constants, constantsOf(group)...)
			}
		}
	}
	return constants, nil
}

func constantsOf(group *ast.GenDecl) (constants []constant) {
	for _, spec := range group.Specs {
		spec := spec.(*ast.ValueSpec)
		doc := spec.Doc
		if !group.Lparen.IsValid() {
			doc = group.Doc
		}
		if doc == nil || len(spec.Values) != 1 {
			continue
		}
		if text, ok := spec.Values[0].(*ast.BasicLit); ok {
			if value, err := strconv.Unquote(text.Value); err == nil {
				constants = append(constants, constant{spec.Names[0].Name, value, doc.Text()})
			}
		}
	}
	return constants
}
