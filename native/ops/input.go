package ops

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// decodeInput reads JSON into the struct that in points to, and checks its fields.
func decodeInput(input []byte, in any) error {
	decoder := json.NewDecoder(bytes.NewReader(input))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(in)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return describeMismatch(mismatch)
	}
	if err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	return checkFields(reflect.ValueOf(in).Elem())
}

// describeMismatch names a field and its type as the caller knows them, since the decoder uses Go's names.
func describeMismatch(mismatch *json.UnmarshalTypeError) error {
	if mismatch.Field == "" {
		return errors.New("it must be a JSON object")
	}
	// The path to a field starts with the names of the structs that embed it.
	path := strings.Split(mismatch.Field, ".")
	return fmt.Errorf("%s must be %s", path[len(path)-1], describeType(mismatch.Type))
}

func describeType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "text"
	case reflect.Bool:
		return "true or false"
	case reflect.Int:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	case reflect.Slice:
		return "a list"
	default:
		return "an object"
	}
}

// checkFields refuses a negative number, and a required text that is blank.
// A field is required unless its tag says omitempty, as in the schemas that MCP lists.
func checkFields(in reflect.Value) error {
	for _, field := range reflect.VisibleFields(in.Type()) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		value := in.FieldByIndex(field.Index)
		isBlank := value.Kind() == reflect.String && strings.TrimSpace(value.String()) == ""
		if isBlank && options != "omitempty" {
			return fmt.Errorf("%s is missing", name)
		}
		if isNegative(value) {
			return fmt.Errorf("%s is not a number of zero or more", name)
		}
	}
	return nil
}

func isNegative(value reflect.Value) bool {
	return value.CanInt() && value.Int() < 0 || value.CanFloat() && value.Float() < 0
}
