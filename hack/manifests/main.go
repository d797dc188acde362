// Command manifests turns the output of `helm template`, on standard input, into
// install.yaml and uninstall.yaml in the folder that it is given.
//
// It parses, orders and prints the objects itself, since Helm's versions differ
// in order, comments and white space.
package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"
)

const (
	header = "# Generated from deploy/chart by hack/update-manifests.sh. DO NOT EDIT.\n"

	uninstallUsage = "# For `kubectl delete -f`. The CRDs, and the ClusterRoles that tenants are bound to, stay.\n"
)

// installOrder confines the account before it has rights, and starts the controller last.
var installOrder = []string{
	"Namespace", "CustomResourceDefinition",
	"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding",
	"ServiceAccount", "ClusterRole", "Role", "ClusterRoleBinding", "RoleBinding",
	"Service", "PodDisruptionBudget", "Deployment",
}

type object = *unstructured.Unstructured

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: helm template ... | manifests FOLDER")
	}
	if err := run(os.Stdin, os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(rendered io.Reader, folder string) error {
	objects, err := read(rendered)
	if err != nil {
		return err
	}
	slices.SortFunc(objects, func(a, b object) int {
		return cmp.Or(
			cmp.Compare(slices.Index(installOrder, a.GetKind()), slices.Index(installOrder, b.GetKind())),
			cmp.Compare(a.GetName(), b.GetName()),
			cmp.Compare(a.GetNamespace(), b.GetNamespace()),
		)
	})
	if err := write(filepath.Join(folder, "install.yaml"), header, objects); err != nil {
		return err
	}
	return write(filepath.Join(folder, "uninstall.yaml"), header+uninstallUsage, toDelete(objects))
}

func read(rendered io.Reader) ([]object, error) {
	var objects []object
	decoder := utilyaml.NewYAMLToJSONDecoder(rendered)
	for {
		next := &unstructured.Unstructured{}
		switch err := decoder.Decode(&next.Object); {
		case errors.Is(err, io.EOF):
			return objects, nil
		case err != nil:
			return nil, fmt.Errorf("read the rendered chart: %w", err)
		case len(next.Object) == 0:
			continue
		case !slices.Contains(installOrder, next.GetKind()):
			return nil, fmt.Errorf("kind %q has no place in installOrder", next.GetKind())
		}
		objects = append(objects, next)
	}
}

// toDelete names what an uninstall removes, last installed first.
func toDelete(installed []object) []object {
	var names []object
	for _, full := range slices.Backward(installed) {
		if full.GetAnnotations()["helm.sh/resource-policy"] == "keep" {
			continue
		}
		name := &unstructured.Unstructured{}
		name.SetGroupVersionKind(full.GroupVersionKind())
		name.SetNamespace(full.GetNamespace())
		name.SetName(full.GetName())
		names = append(names, name)
	}
	return names
}

func write(path, comment string, objects []object) error {
	out := bytes.NewBufferString(comment)
	for _, o := range objects {
		text, err := yaml.Marshal(o.Object)
		if err != nil {
			return fmt.Errorf("print %s %s: %w", o.GetKind(), o.GetName(), err)
		}
		out.WriteString("---\n")
		out.Write(text)
	}
	return os.WriteFile(path, out.Bytes(), 0o644)
}
