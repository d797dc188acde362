package main

import (
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

type schema = apiextensionsv1.JSONSchemaProps

// fieldPrinter remembers the fields that it has printed, by path, so that a
// field that two kinds share is described once.
type fieldPrinter map[string]schema

func (p fieldPrinter) printCRD(path string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var crd apiextensionsv1.CustomResourceDefinition
	if err := yaml.Unmarshal(content, &crd); err != nil {
		return err
	}
	names, root := crd.Spec.Names, crd.Spec.Versions[0].Schema.OpenAPIV3Schema
	fmt.Printf("\n## %s\n\n%s\n\nScope: %s. Names for kubectl: %s.\n", names.Kind, prose(root.Description),
		crd.Spec.Scope, code(strings.Join(append([]string{names.Plural}, names.ShortNames...), "`, `")))
	for _, part := range []string{"spec", "status"} {
		if object, present := root.Properties[part]; present {
			p.printFields(part, object)
		}
	}
	return nil
}

func (p fieldPrinter) printFields(part string, object schema) {
	var shared []string
	for _, name := range slices.Sorted(maps.Keys(object.Properties)) {
		if path := part + "." + name; reflect.DeepEqual(p[path], object.Properties[name]) {
			shared = append(shared, code(name))
			delete(object.Properties, name)
		} else {
			p[path] = object.Properties[name]
		}
	}
	printTable([]string{"Field of " + code(part), "Type", "Description"}, p.rows("", object))
	if len(shared) > 0 {
		fmt.Printf("\nIts %s also has these fields, described above: %s.\n", code(part), strings.Join(shared, ", "))
	}
}

func (p fieldPrinter) rows(prefix string, object schema) (rows [][]string) {
	for _, name := range slices.Sorted(maps.Keys(object.Properties)) {
		field, path := object.Properties[name], prefix+name
		row := []string{code(path), typeOf(field) + defaultOf(object, name), sentence(field.Description, name)}
		inner, innerPrefix := field, path+"."
		if field.Items != nil {
			inner, innerPrefix = *field.Items.Schema, path+"[]."
		}
		rows = append(rows, row)
		switch {
		case isConditions(field) || len(inner.Properties) == 0:
		case reflect.DeepEqual(p[innerPrefix].Properties, inner.Properties):
			row[1] += ", as above"
		default:
			p[innerPrefix] = inner
			rows = append(rows, p.rows(innerPrefix, inner)...)
		}
	}
	return rows
}

func isConditions(field schema) bool { return slices.Equal(field.XListMapKeys, []string{"type"}) }

func typeOf(field schema) string {
	switch {
	case len(field.Enum) > 0:
		var values []string
		for _, value := range field.Enum {
			values = append(values, literal(value))
		}
		return strings.Join(values, ", ")
	case isConditions(field):
		return "list of [conditions](#conditions)"
	case field.Items != nil:
		return "list of " + typeOf(*field.Items.Schema)
	case field.AdditionalProperties != nil:
		return "map of " + typeOf(*field.AdditionalProperties.Schema)
	case field.Type == "":
		return "quantity"
	case field.Format == "date-time":
		return "time"
	}
	return field.Type
}

func defaultOf(object schema, name string) string {
	if value := object.Properties[name].Default; value != nil {
		return "; default " + literal(*value)
	}
	if slices.Contains(object.Required, name) {
		return "; required"
	}
	return ""
}

func literal(value apiextensionsv1.JSON) string { return code(strings.Trim(string(value.Raw), `"`)) }
