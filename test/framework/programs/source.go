package programs

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// goPackages are the programs that Go builds, and checks against its database of checksums.
var goPackages = map[string]string{
	Ko:         "github.com/google/ko@v0.18.1",
	GoReleaser: "github.com/goreleaser/goreleaser/v2@v2.11.2",
	Actionlint: "github.com/rhysd/actionlint/cmd/actionlint@v1.7.12",
}

// fromSource installs a program into a folder of its own, once.
func fromSource(ctx context.Context, source, cache, name string) (string, error) {
	_, version, _ := strings.Cut(source, "@")
	program := filepath.Join(cache, name+"-"+version, name)
	return program, WithLock(filepath.Join(cache, "source.lock"), func() error {
		if exists(program) {
			return nil
		}
		fmt.Fprintf(os.Stderr, "Building %s into %s\n", source, filepath.Dir(program))
		install := exec.CommandContext(ctx, "go", "install", source)
		install.Env = append(os.Environ(), "GOFLAGS=", "GOBIN="+filepath.Dir(program))
		if output, err := install.CombinedOutput(); err != nil {
			return fmt.Errorf("go install %s: %w\n%s", source, err, output)
		}
		return nil
	})
}
