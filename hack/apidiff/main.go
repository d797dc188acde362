// Command apidiff fails if a program that compiled against the released public packages might no longer compile.
// It starts in the repository's root.
//
// It compares with the release's export data, which is committed, so that it needs no
// Git history and compiles nothing twice. To record a new release from its checkout:
//
//	go run ./hack/apidiff -record CHECKOUT
package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"flag"
	"fmt"
	"go/token"
	"go/types"
	"log"
	"os"
	"regexp"
	"strings"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"
)

const (
	module = "github.com/fission-tenancy/fission-tenancy"
	// released holds the public packages of commit 2c18efb.
	released = "hack/apidiff/released.export.gz"
)

// roots hold the public packages. All else in the module is a program, a test or internal.
var roots = []string{"./apis/...", "./client/...", "./controllers/...", "./generated/..."}

// announced matches the breaks that CHANGELOG.md tells of. Empty it with the next release.
var announced = regexp.MustCompile(`RouteTable.*: removed$|\.Previews(ApplyConfiguration)?: old is comparable, new is not$`)

func main() {
	log.SetFlags(0)
	checkout := flag.String("record", "", "record the public packages of this checkout as the release")
	flag.Parse()
	run := compare
	if *checkout != "" {
		run = func() error { return record(*checkout) }
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func compare() error {
	file, err := os.Open(released)
	if err != nil {
		return err
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return fmt.Errorf("reading %s: %w", released, err)
	}
	old, err := gcexportdata.ReadBundle(unpacked, token.NewFileSet(), map[string]*types.Package{})
	if err != nil {
		return fmt.Errorf("reading %s: %w", released, err)
	}
	current, err := load(&packages.Config{})
	if err != nil {
		return err
	}
	if broken := breaks(old, current); len(broken) > 0 {
		return fmt.Errorf("these changes break programs written against the release:\n%s", strings.Join(broken, "\n"))
	}
	fmt.Printf("The %d public packages of the release are compatible.\n", len(old))
	return nil
}

func record(checkout string) error {
	// Export data names source files, and must not name the folders that they were in.
	config := &packages.Config{Dir: checkout, Fset: token.NewFileSet(), BuildFlags: []string{"-trimpath"}}
	public, err := load(config)
	if err != nil {
		return err
	}
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	if err := errors.Join(gcexportdata.WriteBundle(writer, config.Fset, public), writer.Close()); err != nil {
		return err
	}
	return os.WriteFile(released, packed.Bytes(), 0o600)
}

// load returns the public packages of the module in config.Dir.
func load(config *packages.Config) (public []*types.Package, err error) {
	config.Mode = packages.NeedName | packages.NeedTypes
	loaded, err := packages.Load(config, roots...)
	if err != nil {
		return nil, fmt.Errorf("loading the packages: %w", err)
	}
	if packages.PrintErrors(loaded) > 0 || len(loaded) == 0 {
		return nil, errors.New("the packages do not compile")
	}
	for _, pkg := range loaded {
		if !strings.Contains(pkg.PkgPath+"/", "/internal/") {
			public = append(public, pkg.Types)
		}
	}
	return public, nil
}

// breaks returns the incompatible changes, but for a method added to a generated interface.
//
// Each new kind or subresource adds such methods, in client-go as well. That breaks
// only a type of somebody's own that implements the whole interface by hand, and
// not callers, the generated fakes, or a wrapper that embeds the interface.
func breaks(old, current []*types.Package) (messages []string) {
	report := apidiff.ModuleChanges(&apidiff.Module{Path: module, Packages: old}, &apidiff.Module{Path: module, Packages: current})
	for _, change := range report.Changes {
		grew := strings.HasPrefix(change.Message, "./generated/") && strings.HasSuffix(change.Message, ": added")
		if !change.Compatible && !grew && !announced.MatchString(change.Message) {
			messages = append(messages, change.Message)
		}
	}
	return messages
}
