package programs

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"crypto/sha512"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// archive packs files whose content is their own path.
func archive(t *testing.T, paths ...string) []byte {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	writer := tar.NewWriter(zipper)
	for _, path := range paths {
		must(t, writer.WriteHeader(&tar.Header{Name: path, Size: int64(len(path))}))
		_, err := writer.Write([]byte(path))
		must(t, err)
	}
	must(t, errors.Join(writer.Close(), zipper.Close()))
	return packed.Bytes()
}

func serve(t *testing.T, files map[string][]byte) (url string, requests *atomic.Int64) {
	requests = &atomic.Int64{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if content, found := files[r.URL.Path]; found {
			_, _ = w.Write(content)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

func TestAnArchiveIsDownloadedOnceForAllItsPrograms(t *testing.T) {
	packed := archive(t, "a/b/LICENSE", "a/b/etcd", "a/b/kubectl")
	url, requests := serve(t, map[string][]byte{"/all.tar.gz": packed})
	r := release{folder: "all", url: url + "/all.tar.gz", programs: []string{Etcd, Kubectl}, sum: fmt.Sprintf("%x", sha512.Sum512(packed))}
	cache := t.TempDir()

	var group sync.WaitGroup
	for _, name := range []string{Etcd, Kubectl, Etcd, Kubectl} {
		group.Go(func() {
			path, err := fromRelease(t.Context(), r, cache, name)
			if content, _ := os.ReadFile(path); err != nil || string(content) != "a/b/"+name {
				t.Errorf("%s holds %q: %v", name, content, err)
			}
		})
	}
	group.Wait()
	if files, _ := os.ReadDir(filepath.Join(cache, "all")); requests.Load() != 1 || len(files) != 2 {
		t.Errorf("%d requests left %v", requests.Load(), files)
	}
}

func TestAProgramIsCheckedAgainstThePublishedSum(t *testing.T) {
	content := []byte("#!/bin/sh\n")
	url, _ := serve(t, map[string][]byte{"/helm": content, "/helm.sha256": fmt.Appendf(nil, "%x  helm\n", sha256.Sum256(content))})
	path, err := fromRelease(t.Context(), release{folder: "one", url: url + "/helm", sumURL: url + "/helm.sha256", programs: []string{Helm}}, t.TempDir(), Helm)
	must(t, err)
	if info, err := os.Stat(path); err != nil || info.Mode()&0o100 == 0 {
		t.Errorf("%s cannot be run: %v", path, err)
	}
}

func TestABadDownloadLeavesNothing(t *testing.T) {
	packed := archive(t, "etcd")
	sum := fmt.Sprintf("%x", sha256.Sum256(packed))
	url, _ := serve(t, map[string][]byte{"/whole.tar.gz": packed, "/cut.tar.gz": packed[:20], "/empty": nil})
	for name, c := range map[string]struct{ path, sum, sumPath, want string }{
		"cut short":         {"/cut.tar.gz", sum, "", "has the checksum"},
		"not found":         {"/none.tar.gz", sum, "", "404"},
		"sum not found":     {"/whole.tar.gz", "", "/none", "404"},
		"sum empty":         {"/whole.tar.gz", "", "/empty", "has the checksum"},
		"a program missing": {"/whole.tar.gz", sum, "", "looking for kubectl"},
	} {
		t.Run(name, func(t *testing.T) {
			cache := t.TempDir()
			r := release{folder: "bad", url: url + c.path, sum: c.sum, sumURL: url + c.sumPath, programs: []string{Etcd, Kubectl}}
			if _, err := fromRelease(t.Context(), r, cache, Etcd); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want an error with %q", err, c.want)
			}
			if left, _ := filepath.Glob(filepath.Join(cache, "*", "*")); len(left) > 0 {
				t.Errorf("it left %v", left)
			}
		})
	}
}

func TestEveryProgramHasAReleaseOrAnExplanation(t *testing.T) {
	for platform := range envtestSums {
		for name := range condaPackages {
			if goPackages[name] != "" {
				continue
			}
			r, err := releaseOf(name, platform)
			if name == ControllerManager && strings.HasPrefix(platform, "darwin") {
				if !errors.Is(err, ErrNoRelease) {
					t.Errorf("%s for %s: got %v, want ErrNoRelease", name, platform, err)
				}
			} else if err != nil || !strings.HasPrefix(r.url, "https://") || r.sum == "" && r.sumURL == "" {
				t.Errorf("%s for %s: %+v, %v", name, platform, r, err)
			}
		}
	}
}

func TestFindPrefersTheAssetsAndThenCondaForge(t *testing.T) {
	assets, tools := t.TempDir(), t.TempDir()
	must(t, os.WriteFile(filepath.Join(assets, Etcd), nil, 0o600))
	const micromamba = "#!/bin/sh\nwhile [ $1 != --prefix ]; do shift; done\nmkdir -p $2/bin && touch $2/bin/helm\n"
	must(t, os.WriteFile(filepath.Join(tools, "micromamba"), []byte(micromamba), 0o700))
	t.Setenv("PATH", tools+":/usr/bin:/bin")
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
	t.Setenv("KUBEBUILDER_ASSETS", assets)

	if path, err := Find(t.Context(), Etcd); err != nil || path != filepath.Join(assets, Etcd) {
		t.Errorf("etcd is at %s: %v", path, err)
	}
	if path, err := Find(t.Context(), Helm); err != nil || !exists(path) || !strings.HasPrefix(path, os.Getenv("HOME")) {
		t.Errorf("helm is at %s: %v", path, err)
	}
	t.Setenv("KUBEBUILDER_ASSETS", filepath.Join(assets, "typo"))
	if _, err := Find(t.Context(), Etcd); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a folder that does not exist gave %v", err)
	}
}
