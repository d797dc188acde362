package programs

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"crypto/sha512"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// fromRelease downloads a release, once. Its folder appears only when it is whole and checked.
func fromRelease(ctx context.Context, r release, cache, name string) (string, error) {
	folder := filepath.Join(cache, r.folder)
	program := filepath.Join(folder, name)
	return program, WithLock(folder+".lock", func() error {
		if exists(program) {
			return nil
		}
		fmt.Fprintf(os.Stderr, "Downloading %s into %s\n", r.url, folder)
		content, err := r.download(ctx)
		if err != nil {
			return fmt.Errorf("%w; or put %s in $KUBEBUILDER_ASSETS, or install micromamba", err, name)
		}
		partial := folder + ".partial"
		defer os.RemoveAll(partial)
		if err := r.unpack(content, partial); err != nil {
			return fmt.Errorf("unpacking %s: %w", r.url, err)
		}
		return errors.Join(os.RemoveAll(folder), os.Rename(partial, folder))
	})
}

func (r release) download(ctx context.Context) ([]byte, error) {
	want := r.sum
	if want == "" {
		published, err := get(ctx, r.sumURL)
		if err != nil {
			return nil, err
		}
		want, _, _ = strings.Cut(strings.TrimSpace(string(published)), " ")
	}
	content, err := get(ctx, r.url)
	if err != nil {
		return nil, err
	}
	got := fmt.Sprintf("%x", sha256.Sum256(content))
	if len(want) == 2*sha512.Size {
		got = fmt.Sprintf("%x", sha512.Sum512(content))
	}
	if got != want {
		return nil, fmt.Errorf("%s has the checksum %s, not %.128q: try again", r.url, got, want)
	}
	return content, nil
}

func get(ctx context.Context, url string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, fmt.Errorf("%w: check the network", err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s: try again", url, response.Status)
	}
	return io.ReadAll(response.Body)
}

// unpack writes the release's programs into folder, and nothing else that an archive holds.
func (r release) unpack(content []byte, folder string) error {
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return err
	}
	if !strings.HasSuffix(r.url, ".tar.gz") {
		return writeProgram(filepath.Join(folder, r.programs[0]), bytes.NewReader(content))
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(content))
	if err != nil {
		return err
	}
	archive := tar.NewReader(unzipped)
	for missing := slices.Clone(r.programs); len(missing) > 0; {
		header, err := archive.Next()
		if err != nil {
			return fmt.Errorf("looking for %s: %w", strings.Join(missing, ", "), err)
		}
		if i := slices.Index(missing, path.Base(header.Name)); i >= 0 && header.Typeflag == tar.TypeReg {
			if err := writeProgram(filepath.Join(folder, missing[i]), archive); err != nil {
				return err
			}
			missing = slices.Delete(missing, i, i+1)
		}
	}
	return nil
}

func writeProgram(path string, content io.Reader) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o750)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
