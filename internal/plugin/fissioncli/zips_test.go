package fissioncli

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
)

// zipped is what the cluster gets of one run of the CLI, which zips files that are given as NAME=CONTENT.
func zipped(t *testing.T, at time.Time, mode fs.FileMode, files ...string) string {
	t.Helper()
	z := newZips(t.TempDir())
	path := filepath.Join(z.folder, "fission-archive-code-1.zip")
	target, err := os.Create(path)
	expect.Equal(t, nil, err)
	defer target.Close()
	writer := zip.NewWriter(target)
	for _, file := range files {
		name, content, _ := strings.Cut(file, "=")
		header := &zip.FileHeader{Name: name, Modified: at}
		header.SetMode(mode)
		out, _ := writer.CreateHeader(header)
		_, _ = out.Write([]byte(content))
	}
	expect.Equal(t, nil, writer.Close())
	expect.Equal(t, nil, z.scan())

	theirs, _ := textOf(path, len(strings.Join(files, "")) < inlineLimit)
	stored, _ := z.forCluster([]byte(`"` + theirs + `"`))
	expect.Equal(t, `"`+theirs+`"`, string(z.forCLI(stored)))
	return string(stored)
}

func TestTheSameFilesGiveTheSameArchive(t *testing.T) {
	then, now := time.Unix(1e9, 0), time.Unix(2e9, 0)
	for _, other := range []string{"b=small", "b=" + strings.Repeat("x", inlineLimit)} {
		first := zipped(t, then, 0o644, "a=1", other)
		expect.Equal(t, first, zipped(t, now, 0o644, other, "a=1"))
		for _, changed := range []string{zipped(t, then, 0o644, "a=2", other), zipped(t, then, 0o755, "a=1", other), zipped(t, then, 0o644, "c=1", other)} {
			if changed == first {
				t.Error("a change is lost")
			}
		}
	}
}
