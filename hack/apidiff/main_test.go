package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"testing"
)

func moduleWith(t *testing.T, folder, declarations string) []*types.Package {
	t.Helper()
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "p.go", "package p\n"+declarations, 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := new(types.Config).Check(module+"/"+folder, files, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return []*types.Package{pkg}
}

func TestOnlyAGeneratedInterfaceMayGrow(t *testing.T) {
	const old = "type Client interface{ Tenants() }"
	for _, tc := range []struct {
		folder, current string
		breaks          bool
	}{
		{"client", old + "; func New() {}", false},
		{"client", "type Client interface{ Tenants(); Teams() }", true},
		{"generated/clientset", "type Client interface{ Tenants(); Teams() }", false},
		{"generated/clientset", "type Client interface{ Teams() }", true},
		{"generated/clientset", "type Client interface{ Tenants(string) }", true},
	} {
		if got := breaks(moduleWith(t, tc.folder, old), moduleWith(t, tc.folder, tc.current)); (len(got) > 0) != tc.breaks {
			t.Errorf("%s in %s: got %q", tc.current, tc.folder, got)
		}
	}
}
