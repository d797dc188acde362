package testenv

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/dynamic"
)

// Install applies deploy/install.yaml. Its admission policies take effect about a second later.
func (e *Env) Install(t testing.TB) {
	t.Helper()
	e.ApplyFile(t, "deploy/install.yaml")
}

// ApplyFile applies the manifests that ReadManifests finds at path.
func (e *Env) ApplyFile(t testing.TB, path string) {
	t.Helper()
	e.Apply(t, ReadManifests(t, path)...)
}

// ApplyYAML applies one or more YAML documents.
func (e *Env) ApplyYAML(t testing.TB, documents string) {
	t.Helper()
	e.Apply(t, ParseManifests(t, documents)...)
}

// Apply applies objects in order, on the server side, and waits until the CRDs
// among them are served. An object that needs a namespace and names none goes to default.
func (e *Env) Apply(t testing.TB, objects ...*unstructured.Unstructured) {
	t.Helper()
	options := metav1.ApplyOptions{FieldManager: "testenv", Force: true}
	for _, object := range objects {
		client := e.Resource(t, object.GroupVersionKind(), object.GetNamespace())
		if _, err := client.Apply(context.Background(), object.GetName(), object, options); err != nil {
			t.Fatalf("applying %s %s: %v", object.GetKind(), object.GetName(), err)
		}
	}
	for _, object := range objects {
		if object.GetKind() == "CustomResourceDefinition" {
			e.waitServed(t, object)
		}
	}
}

// Resource returns a dynamic client for a kind, once the API server knows that kind.
func (e *Env) Resource(t testing.TB, kind schema.GroupVersionKind, namespace string) dynamic.ResourceInterface {
	t.Helper()
	mapping := e.mapping(t, kind)
	if mapping.Scope.Name() == meta.RESTScopeNameRoot {
		return e.Dynamic.Resource(mapping.Resource)
	}
	return e.Dynamic.Resource(mapping.Resource).Namespace(cmp.Or(namespace, metav1.NamespaceDefault))
}

func (e *Env) mapping(t testing.TB, kind schema.GroupVersionKind) (mapping *meta.RESTMapping) {
	t.Helper()
	Eventually(t, "the API server to know "+kind.String(), func() (err error) {
		if mapping, err = e.mapper.RESTMapping(kind.GroupKind(), kind.Version); err != nil {
			e.mapper.Reset()
		}
		return err
	})
	return mapping
}

func (e *Env) waitServed(t testing.TB, crd *unstructured.Unstructured) {
	t.Helper()
	group, _, _ := unstructured.NestedString(crd.Object, "spec", "group")
	kind, _, _ := unstructured.NestedString(crd.Object, "spec", "names", "kind")
	client := e.Resource(t, schema.GroupVersionKind{Group: group, Kind: kind}, "")
	Eventually(t, crd.GetName()+" to be served", func() error {
		_, err := client.List(context.Background(), metav1.ListOptions{Limit: 1})
		return err
	})
}

// ReadManifests reads a YAML file, gzipped if it ends in .gz, or every .yaml
// file of a folder. A relative path starts at the repository's root.
func ReadManifests(t testing.TB, path string) (objects []*unstructured.Unstructured) {
	t.Helper()
	if !filepath.IsAbs(path) {
		path = Path(path)
	}
	files := []string{path}
	if inside, _ := filepath.Glob(filepath.Join(path, "*.yaml")); len(inside) > 0 {
		files = inside
	}
	for _, file := range files {
		content, err := readFile(file)
		Must(t, err)
		objects = append(objects, ParseManifests(t, string(content))...)
	}
	return objects
}

// ParseManifests reads one or more YAML documents, and skips empty ones.
func ParseManifests(t testing.TB, documents string) (objects []*unstructured.Unstructured) {
	t.Helper()
	decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(documents))
	for {
		var object *unstructured.Unstructured
		err := decoder.Decode(&object)
		if errors.Is(err, io.EOF) {
			return objects
		}
		Must(t, err)
		if object != nil {
			objects = append(objects, object)
		}
	}
}

func readFile(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if err != nil || filepath.Ext(path) != ".gz" {
		return content, err
	}
	reader, err := gzip.NewReader(bytes.NewReader(content))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return io.ReadAll(reader)
}
