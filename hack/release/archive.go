package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"os"
	"time"
)

type file struct {
	name    string
	mode    int64
	content []byte
}

// readTrees reads files, and all that is in folders, below the working directory.
func readTrees(roots ...string) ([]file, error) {
	var files []file
	tree := os.DirFS(".")
	for _, root := range roots {
		err := fs.WalkDir(tree, root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := fs.ReadFile(tree, path)
			files = append(files, file{name: path, mode: 0o644, content: content})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// tarGz packs files with no owner and a fixed time, so that the same source gives the same bytes.
func tarGz(files []file, quick bool) ([]byte, error) {
	level := gzip.DefaultCompression
	if quick {
		level = gzip.NoCompression
	}
	var packed bytes.Buffer
	compressor, err := gzip.NewWriterLevel(&packed, level)
	if err != nil {
		return nil, err
	}
	archive := tar.NewWriter(compressor)
	for _, f := range files {
		header := &tar.Header{Name: f.name, Mode: f.mode, Size: int64(len(f.content)), ModTime: fixedTime}
		if err := archive.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(f.content); err != nil {
			return nil, err
		}
	}
	err = errors.Join(archive.Close(), compressor.Close())
	return packed.Bytes(), err
}

// fixedTime is not the epoch, which GNU tar warns of.
var fixedTime = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)
