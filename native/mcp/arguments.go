package mcp

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"ambit/core/words"
	"ambit/native/ops"
)

// inputSchema is the JSON Schema of a tool's arguments, which is that of its operation's input type.
type inputSchema struct{ *jsonschema.Schema }

func schemaOf(op ops.Any) (inputSchema, error) {
	schema, err := jsonschema.ForType(op.InputType(), nil)
	return inputSchema{schema}, err
}

// typeOf is the JSON type of a property. A Go slice may also be null, which an agent need not be told.
func typeOf(property *jsonschema.Schema) string {
	if slices.Contains(property.Types, "array") {
		return "array"
	}
	return property.Type
}

// listed is the schema as tools/list gives it. It is kept to the few keywords that
// every model provider takes, and a whole number is listed as a "number".
func (s inputSchema) listed() (json.RawMessage, error) {
	properties := map[string]*jsonschema.Schema{}
	for name, property := range s.Properties {
		plain := &jsonschema.Schema{Type: typeOf(property), Description: property.Description, Items: property.Items}
		if plain.Type == "integer" {
			plain.Type = "number"
		}
		properties[name] = plain
	}
	return json.Marshal(jsonschema.Schema{Type: "object", Properties: properties, Required: s.Required})
}

// normalize checks a call's arguments, and returns them as the types of the schema.
// Models often send a number as text, or an empty text for an argument that they mean to leave out.
func (s inputSchema) normalize(arguments map[string]any) (map[string]any, error) {
	normal := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		property := s.Properties[name]
		if property == nil {
			return nil, fmt.Errorf("there is no argument %q", name)
		}
		value := arguments[name]
		if text, isText := value.(string); isText {
			value = strings.TrimSpace(text)
		}
		if value == nil || value == "" {
			continue
		}
		converted, err := convert(value, typeOf(property))
		if err != nil {
			return nil, fmt.Errorf("%s %w", name, err)
		}
		normal[name] = converted
	}
	for _, name := range s.Required {
		if normal[name] == nil {
			return nil, fmt.Errorf("%s is missing", name)
		}
	}
	return normal, nil
}

var errWrongType = errors.New("is of the wrong type")

func convert(value any, jsonType string) (any, error) {
	var text string
	switch value := value.(type) {
	case string:
		text = value
	case float64:
		text = strconv.FormatFloat(value, 'f', -1, 64)
	case bool:
		if jsonType != "boolean" {
			return nil, errWrongType
		}
		return value, nil
	case []any:
		if jsonType != "array" {
			return nil, errWrongType
		}
		return value, nil
	default:
		return nil, errWrongType
	}
	switch jsonType {
	case "array":
		return []string{text}, nil
	case "number", "integer":
		return parseNumber(text, jsonType)
	case "boolean":
		return parseBoolean(text)
	}
	return text, nil
}

func parseBoolean(text string) (bool, error) {
	isTrue, err := strconv.ParseBool(text)
	if err != nil {
		return false, errors.New("is neither true nor false")
	}
	return isTrue, nil
}

func parseNumber(text, jsonType string) (float64, error) {
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) || number < 0 {
		return 0, errors.New("is not a number of zero or more")
	}
	if jsonType == "integer" {
		return math.Trunc(min(number, math.MaxInt32)), nil
	}
	return number, nil
}

// usage lists the arguments in a sentence, for a model that got them wrong.
func (s inputSchema) usage() string {
	var arguments []string
	for _, name := range s.PropertyOrder {
		kind := "text"
		switch typeOf(s.Properties[name]) {
		case "number", "integer":
			kind = "a number"
		case "array":
			kind = "a list"
		case "boolean":
			kind = "true or false"
		}
		if slices.Contains(s.Required, name) {
			kind += ", required"
		}
		arguments = append(arguments, name+" ("+kind+")")
	}
	return cmp.Or(words.List(arguments, "and"), "no arguments")
}
