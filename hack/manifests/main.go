// Command manifests renders deploy/chart with its default values into
// deploy/install.yaml and deploy/uninstall.yaml. Run it from the root of the source tree.
//
// It parses, orders and prints the objects itself, since Helm's versions differ
// in order, comments and white space.
package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/fission-tenancy/fission-tenancy/test/framework/programs"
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
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	rendered, err := render()
	if err != nil {
		return err
	}
	objects, err := read(bytes.NewReader(rendered))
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
	if err := write("deploy/install.yaml", header, objects); err != nil {
		return err
	}
	return write("deploy/uninstall.yaml", header+uninstallUsage, toDelete(objects))
}

func render() ([]byte, error) {
	helm, err := programs.Find(context.Background(), programs.Helm)
	if err != nil {
		return nil, err
	}
	namespace, err := os.ReadFile("deploy/namespace.yaml")
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(helm, "template", "fission-tenancy", "deploy/chart", "--namespace=fission-tenancy", "--kube-version=1.30.0")
	cmd.Stderr = os.Stderr
	chart, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("helm template: %w", err)
	}
	return append(namespace, chart...), nil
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
