// Command apidoc prints the API reference, from the CRDs in crds/ and the
// constants in apis/. It starts in the repository's root.
package main

import (
	"fmt"
	"log"
	"path/filepath"
	"slices"
	"strings"
)

const header = `<!-- Written by make generate, from the comments in apis/. Do not edit. -->

# API reference

Group ` + "`tenancy.fission.io`, version `v1alpha1`. `kubectl explain tns.spec`" + ` gives the same text in a cluster.
`

func main() {
	log.SetFlags(0)
	fmt.Print(header)
	crds, _ := filepath.Glob("crds/*.yaml")
	if len(crds) == 0 {
		log.Fatal("no CRD in crds/")
	}
	// The kinds that a reader meets first lead, and a new one comes last.
	first := []string{"tenantnamespaces", "tenantprofiles", "tenantteams"}
	for _, plural := range slices.Backward(first) {
		path := "crds/tenancy.fission.io_" + plural + ".yaml"
		crds = slices.Insert(slices.DeleteFunc(crds, func(other string) bool { return other == path }), 0, path)
	}
	fields := fieldPrinter{}
	for _, path := range crds {
		if err := fields.printCRD(path); err != nil {
			log.Fatalf("%s: %v", path, err)
		}
	}
	if err := printConstants("apis/tenancy/v1alpha1"); err != nil {
		log.Fatal(err)
	}
}

func printTable(headings []string, rows [][]string) {
	fmt.Printf("\n| %s |\n|%s\n", strings.Join(headings, " | "), strings.Repeat("---|", len(headings)))
	for _, row := range rows {
		for _, cell := range row {
			fmt.Printf("| %s ", strings.ReplaceAll(cell, "|", `\|`))
		}
		fmt.Println("|")
	}
}

var markdown = strings.NewReplacer("*", `\*`, "_", `\_`, "<", "&lt;")

// prose turns a comment into one line of Markdown that shows as written.
func prose(text string) string { return markdown.Replace(strings.Join(strings.Fields(text), " ")) }

// sentence words a Go comment for a table, whose first column has the comment's subject already.
func sentence(comment, subject string) string {
	text, named := strings.CutPrefix(prose(comment), prose(subject)+" ")
	if !named {
		return text
	}
	for _, verb := range []string{"is ", "are "} {
		text = strings.TrimPrefix(text, verb)
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

func code(text string) string { return "`" + text + "`" }
