package plugin

import (
	"fmt"
	"io"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/inspect"
)

// node is a line of a tree, with the notes and the branches under it.
type node struct {
	title    string
	notes    []string
	children []node
	// unwell marks a line that tells of something wrong.
	unwell bool
}

// print puts first before the title, and indent before every line after it.
func (n node) print(w io.Writer, first, indent string) {
	printLine(w, "%s%s", first, n.title)
	rail := "  "
	if len(n.children) > 0 {
		rail = "│ "
	}
	for _, note := range n.notes {
		printLine(w, "%s%s%s", indent, rail, note)
	}
	for i, child := range n.children {
		if i < len(n.children)-1 {
			child.print(w, indent+"├─ ", indent+"│  ")
		} else {
			child.print(w, indent+"└─ ", indent+"   ")
		}
	}
}

// told keeps a cause that several components share from being printed more than once.
type told map[string]bool

func (t told) explain(n *node, why inspect.Explanation) {
	for _, note := range []struct{ label, text string }{{"", why.Cause()}, {"Fix: ", why.Fix}} {
		if note.text != "" && !t[note.text] {
			t[note.text] = true
			n.notes = append(n.notes, note.label+note.text)
		}
	}
}

// pruned returns the tree without the branches in which nothing is wrong.
func (n node) pruned() node {
	children := n.children
	n.children = nil
	for _, child := range children {
		if child = child.pruned(); child.unwell || len(child.children) > 0 {
			n.children = append(n.children, child)
		}
	}
	return n
}

func tenantLine(tenant inspect.Tenant) string {
	return fmt.Sprintf("%s %s: %s", tenantSign(tenant), tenant.Name, inspect.Headline(tenant.Phase, tenant.Reason))
}

func tenantTree(tenant inspect.Tenant) node {
	root, said := node{title: tenantLine(tenant)}, told{}
	for _, component := range tenant.Components {
		root.children = append(root.children, componentTree(component, said))
	}
	root.children = slices.Concat(root.children, objectNodes(tenant.Objects), reportNodes(tenant.Reports))
	for _, hazard := range tenant.Hazards {
		root.children = append(root.children, node{title: signWarning + " " + hazard.Reason, notes: []string{hazard.Message}, unwell: true})
	}
	said.explain(&root, tenant.Explanation)
	return root
}

func tenantSign(tenant inspect.Tenant) string {
	switch {
	case tenant.Healthy && tenant.Reason == v1alpha1.ReasonSuspended:
		return signPaused
	case tenant.Healthy:
		return signGood
	case tenant.Stale || tenant.Phase == v1alpha1.PhasePending:
		return signWaiting
	case tenant.Phase == v1alpha1.PhaseActive && len(tenant.Faults()) == 0:
		return signWarning
	default:
		return signBad
	}
}

func componentTree(component inspect.Component, said told) node {
	n := node{title: conditionSign(component.Ready) + " " + component.Name, children: objectNodes(component.Objects)}
	if component.Ready != metav1.ConditionTrue {
		n.title += ": " + component.Reason
		said.explain(&n, component.Explanation)
		// A component that only waits for another, or shares its cause, adds nothing to the diagnosis.
		n.unwell = len(n.notes) > 0
	}
	n.children = append(n.children, reportNodes(component.Reports)...)
	return n
}

func reportNodes(reports []v1alpha1.Report) []node {
	var nodes []node
	for _, report := range reports {
		sign, failed := signGood, report.State == v1alpha1.ReportFailed
		if failed {
			sign = signBad
		}
		title := fmt.Sprintf("%s %s report of %s: %s", sign, report.Component, report.Instance, report.State)
		nodes = append(nodes, node{title: inspect.WithReason(title, report.Message), unwell: failed})
	}
	return nodes
}

func objectNodes(objects []inspect.Object) []node {
	var nodes []node
	for _, object := range objects {
		title := fmt.Sprintf("%s %s", signGood, object)
		switch {
		case object.Faulty():
			title = fmt.Sprintf("%s %s: %s", signBad, object, object.State)
		case object.State == inspect.Unknown:
			title = fmt.Sprintf("? %s", object)
		}
		nodes = append(nodes, node{title: inspect.WithReason(title, object.Detail), unwell: object.Faulty()})
	}
	return nodes
}
