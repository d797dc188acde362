package plugin

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

const (
	formatJSON = "json"
	formatYAML = "yaml"
)

// The signs that begin a line.
const (
	signGood    = "✔"
	signBad     = "✘"
	signWaiting = "…"
	signWarning = "!"
	signPaused  = "⏸"
)

// printLine prints one line for people.
func printLine(w io.Writer, format string, args ...any) {
	fmt.Fprintln(w, escape(fmt.Sprintf(format, args...)))
}

// escape spells out whatever a terminal would act on, since tenants write some of the text.
func escape(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			escaped.WriteRune(r)
		} else {
			escaped.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return escaped.String()
}

// printTable prints rows in columns, each after indent. An empty cell shows as a dash, so that awk can count them.
func printTable(w io.Writer, indent string, rows [][]string) {
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	for _, row := range rows {
		var cells []string
		for _, cell := range row {
			cells = append(cells, cmp.Or(escape(cell), "-"))
		}
		fmt.Fprintln(table, indent+strings.Join(cells, "\t"))
	}
	table.Flush()
}

// say prints a line of progress, which makes way for --output.
func (a *app) say(format string, args ...any) {
	if a.format == "" {
		printLine(a.Out, format, args...)
	} else {
		printLine(a.ErrOut, format, args...)
	}
}

func (a *app) warn(format string, args ...any) { printLine(a.ErrOut, "Warning: "+format, args...) }

// encode prints a value as --output asks, or else as YAML.
func (a *app) encode(value any) error {
	if a.format == formatJSON {
		encoder := json.NewEncoder(a.Out)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	}
	text, err := yaml.Marshal(value)
	if err == nil {
		_, err = a.Out.Write(text)
	}
	return err
}

// recordList is a List as kubectl prints and applies it.
type recordList struct {
	metav1.TypeMeta `json:",inline"`
	Items           []*v1alpha1.TenantNamespace `json:"items"`
}

func listOf(tenants []*v1alpha1.TenantNamespace) recordList {
	list := recordList{metav1.TypeMeta{APIVersion: "v1", Kind: "List"}, []*v1alpha1.TenantNamespace{}}
	for _, tenant := range tenants {
		list.Items = append(list.Items, printable(tenant))
	}
	return list
}

// printable gives a TenantNamespace its kind, which typed clients drop, and hides its managed fields as kubectl does.
func printable(tenant *v1alpha1.TenantNamespace) *v1alpha1.TenantNamespace {
	tenant = tenant.DeepCopy()
	tenant.SetGroupVersionKind(v1alpha1.SchemeGroupVersion.WithKind("TenantNamespace"))
	tenant.ManagedFields = nil
	return tenant
}

func conditionSign(status metav1.ConditionStatus) string {
	switch status {
	case metav1.ConditionTrue:
		return signGood
	case metav1.ConditionFalse:
		return signBad
	default:
		return signWaiting
	}
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// wrap lists items after a heading, in lines that fit a wide terminal. It never breaks an item.
func wrap(heading string, items []string) []string {
	const width, indent = 120, "     "
	lines := []string{heading}
	for i, item := range items {
		if i < len(items)-1 {
			item += ","
		}
		if i > 0 && len(lines[len(lines)-1])+len(item) >= width {
			lines = append(lines, indent)
		}
		lines[len(lines)-1] += " " + item
	}
	return lines
}
