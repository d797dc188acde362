package plugin

import (
	"fmt"
	"io"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/inspect"
)

// node is a line of a tree, with the notes and the branches under it.
type node struct {
	title    string
	notes    []string
	children []node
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

func tenantTree(tenant inspect.Tenant, expand bool) node {
	root := node{title: fmt.Sprintf("%s %s: %s", tenantSign(tenant), tenant.Name, inspect.WithReason(tenant.Phase, tenant.Reason))}
	if !expand {
		return root
	}
	said := told{}
	for _, component := range tenant.Components {
		root.children = append(root.children, componentTree(component, said))
	}
	root.children = append(root.children, objectNodes(tenant.Objects)...)
	for _, hazard := range tenant.Hazards {
		root.children = append(root.children, node{title: signWarning + " " + hazard.Reason, notes: []string{hazard.Message}})
	}
	said.explain(&root, tenant.Explanation)
	return root
}

func tenantSign(tenant inspect.Tenant) string {
	switch {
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
	}
	for _, report := range component.Reports {
		sign := signGood
		if report.State == v1alpha1.ReportFailed {
			sign = signBad
		}
		title := fmt.Sprintf("%s report of %s: %s", sign, report.Instance, report.State)
		n.children = append(n.children, node{title: inspect.WithReason(title, report.Message)})
	}
	return n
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
		nodes = append(nodes, node{title: inspect.WithReason(title, object.Detail)})
	}
	return nodes
}
