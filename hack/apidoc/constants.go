package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// constant is a documented string constant.
type constant struct{ name, value, doc string }

var identifier = regexp.MustCompile(`\b[A-Z]\w+`)

func printConstants(dir string) error {
	constants, err := readConstants(dir)
	if err != nil {
		return err
	}
	values := map[string]string{}
	for _, c := range constants {
		values[c.name] = code(c.value)
	}
	for _, section := range []struct{ title, heading, names string }{
		{"Conditions", "Type", "^Condition"},
		{"Reasons", "Reason", "^Reason"},
		{"Labels, annotations and the finalizer", "Key", "^(Label|Annotation|Finalizer)"},
	} {
		var rows [][]string
		belongs := regexp.MustCompile(section.names).MatchString
		for _, c := range constants {
			if belongs(c.name) {
				rows = append(rows, []string{code(c.value), meaning(c, values)})
			}
		}
		fmt.Printf("\n## %s\n", section.title)
		printTable([]string{section.heading, "Meaning"}, rows)
	}
	return nil
}

// meaning words a comment for a reader of YAML: without its subject, and with values in place of Go names.
func meaning(c constant, values map[string]string) string {
	text := prose(c.doc)
	for _, opening := range []string{c.name + " ", "means that ", "is "} {
		text = strings.TrimPrefix(text, opening)
	}
	text = identifier.ReplaceAllStringFunc(text, func(name string) string {
		if value, known := values[name]; known {
			return value
		}
		return name
	})
	return strings.ToUpper(text[:1]) + text[1:]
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
