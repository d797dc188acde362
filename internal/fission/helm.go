package fission

import (
	"fmt"
	"slices"
	"strings"
)

// maxListInCommand keeps a command within the size of a status message.
const maxListInCommand = 2500

// ListCommand gives the Helm command that adds a namespace to the static list.
func (i *Installation) ListCommand(namespace string) string {
	return i.listCommand(append(i.Listed(), namespace), "add "+namespace+" to")
}

// UnlistCommand gives the Helm command that takes a namespace out of the static list.
func (i *Installation) UnlistCommand(namespace string) string {
	if namespace == i.DefaultNamespace {
		return i.upgrade("--set defaultNamespace=ANOTHER_NAMESPACE")
	}
	others := slices.DeleteFunc(i.Listed(), func(name string) bool { return name == namespace })
	return i.listCommand(others, "take "+namespace+" out of")
}

// StopPrunerCommand gives the Helm command that turns the archive pruner off.
func (i *Installation) StopPrunerCommand() string {
	return i.upgrade("--set storagesvc.archivePruner.enabled=false")
}

// listCommand names the whole list, since Helm replaces a list and cannot add to one.
// It leaves out what is gone, where Helm would fail to make its Roles.
func (i *Installation) listCommand(names []string, edit string) string {
	names = slices.DeleteFunc(names, func(name string) bool { return name == i.DefaultNamespace || slices.Contains(i.Gone, name) })
	slices.Sort(names)
	list := strings.Join(slices.Compact(names), ",")
	switch {
	case list == "":
		// --set with {} would make a list of one empty name.
		return i.upgrade("--set-json 'additionalFissionNamespaces=[]'")
	case len(list) > maxListInCommand:
		return fmt.Sprintf("%s # first %s additionalFissionNamespaces in values.yaml", i.upgrade("--values values.yaml"), edit)
	default:
		return i.upgrade("--set 'additionalFissionNamespaces={" + list + "}'")
	}
}

// upgrade pins the chart's version, so that the command changes one value and upgrades nothing.
func (i *Installation) upgrade(change string) string {
	version := ""
	if i.ChartVersion != "" {
		version = " --version " + i.ChartVersion
	}
	return fmt.Sprintf("helm upgrade %s fission-charts/fission-all --namespace %s%s --reuse-values %s", i.Release, i.Namespace, version, change)
}
