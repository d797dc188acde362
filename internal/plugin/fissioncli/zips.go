package fissioncli

import (
	"archive/zip"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// inlineLimit is the size from which the CLI uploads an archive, and no longer writes it into the Package.
const inlineLimit = 256 << 10

// zips makes the same files give the same archive.
//
// spec apply zips them anew each time, in a random order and with their times, so that it would find nearly every
// Package changed. It leaves those zips in its temporary folder. Each gets a twin that is sorted and has no times.
// The cluster sees only the twin, and the CLI only its own.
type zips struct {
	folder string

	mu sync.Mutex
	// twins has the path of each twin, by the name of the CLI's zip.
	twins map[string]string
	// toCluster and toCLI translate the text by which a Package names a zip: its checksum, or all of a small one.
	toCluster, toCLI map[string]string
}

func newZips(folder string) *zips {
	return &zips{folder: folder, twins: map[string]string{}, toCluster: map[string]string{}, toCLI: map[string]string{}}
}

// scan gives each new zip its twin. The CLI has closed them all by the time that it lists Packages.
func (z *zips) scan() error {
	z.mu.Lock()
	defer z.mu.Unlock()
	entries, err := os.ReadDir(z.folder)
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasPrefix(name, "fission-archive-") || z.twins[name] != "" {
			continue
		}
		theirs, twin := filepath.Join(z.folder, name), filepath.Join(z.folder, "twin-of-"+name)
		info, err := entry.Info()
		if err = errors.Join(err, sortZip(theirs, twin)); err != nil {
			return fmt.Errorf("cannot read the CLI's archive %s: %w", name, err)
		}
		before, errBefore := textOf(theirs, info.Size() < inlineLimit)
		after, errAfter := textOf(twin, info.Size() < inlineLimit)
		if err := errors.Join(errBefore, errAfter); err != nil {
			return err
		}
		z.twins[name], z.toCluster[before], z.toCLI[after] = twin, after, before
	}
	return err
}

// twinOf returns the path of what is to be uploaded in the place of a file, or nothing.
func (z *zips) twinOf(name string) string {
	z.mu.Lock()
	defer z.mu.Unlock()
	return z.twins[filepath.Base(name)]
}

func (z *zips) forCluster(text json.RawMessage) (json.RawMessage, error) {
	return z.translate(text, z.toCluster), nil
}

func (z *zips) forCLI(text json.RawMessage) json.RawMessage { return z.translate(text, z.toCLI) }

func (z *zips) translate(text []byte, pairs map[string]string) []byte {
	z.mu.Lock()
	defer z.mu.Unlock()
	for from, to := range pairs {
		text = bytes.ReplaceAll(text, []byte(`"`+from+`"`), []byte(`"`+to+`"`))
	}
	return text
}

// textOf returns a file as a Package has it.
func textOf(path string, inline bool) (string, error) {
	if inline {
		whole, err := os.ReadFile(path)
		return base64.StdEncoding.EncodeToString(whole), err
	}
	sum := sha256.New()
	err := copyFile(sum, path)
	return hex.EncodeToString(sum.Sum(nil)), err
}

func copyFile(to io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(to, file)
	return err
}

// sortZip writes the files of one zip to another, in the order of their names, with their modes and the earliest time that a zip can hold.
func sortZip(from, to string) error {
	reader, err := zip.OpenReader(from)
	if err != nil {
		return err
	}
	defer reader.Close()
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	defer target.Close()
	slices.SortFunc(reader.File, func(a, b *zip.File) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.CRC32, b.CRC32)) })
	writer := zip.NewWriter(target)
	for _, file := range reader.File {
		header := &zip.FileHeader{Name: file.Name, Method: file.Method, Modified: time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)}
		header.SetMode(file.Mode())
		out, errOut := writer.CreateHeader(header)
		in, errIn := file.Open()
		if err := errors.Join(errOut, errIn); err != nil {
			return err
		}
		if _, err := io.CopyN(out, in, file.FileInfo().Size()); err != nil {
			return err
		}
	}
	return writer.Close()
}
