package mcp

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A parameter is one thing that a tool takes.
type parameter struct {
	name, description string
	isNumber          bool
	required          bool
}

// schemaOf has its properties even if there are none, since some clients refuse a tool without them.
func schemaOf(parameters []parameter) map[string]any {
	properties, required := map[string]any{}, []string{}
	for _, p := range parameters {
		kind := "string"
		if p.isNumber {
			kind = "integer"
		}
		properties[p.name] = map[string]any{"type": kind, "description": p.description}
		if p.required {
			required = append(required, p.name)
		}
	}
	return map[string]any{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
}

// arguments are what a call gave, each as text. One that is absent is empty.
type arguments map[string]string

// number returns the value of a parameter that is a number, or 0.
func (a arguments) number(name string) int {
	n, _ := strconv.ParseFloat(a[name], 64)
	return int(n)
}

// readArguments takes what models send as well as what the schema says: null for an absent value, a
// number in quotes, and a query that is a bare number.
func readArguments(data json.RawMessage, parameters []parameter) (arguments, error) {
	var given map[string]json.RawMessage
	if len(data) > 0 && json.Unmarshal(data, &given) != nil {
		return nil, fmt.Errorf("the arguments must be an object, not %.80s", data)
	}
	args := arguments{}
	for _, p := range parameters {
		raw := given[p.name]
		delete(given, p.name)
		var text string
		if len(raw) > 0 && json.Unmarshal(raw, &text) != nil {
			text = string(raw)
			if _, err := strconv.ParseFloat(text, 64); err != nil {
				return nil, fmt.Errorf("%s must be text or a number, not %.80s", p.name, raw)
			}
		}
		text = strings.TrimSpace(text)
		if text == "" && p.required {
			return nil, fmt.Errorf("%s is empty or missing; give %s", p.name, p.description)
		}
		if text != "" && p.isNumber && !isCount(text) {
			return nil, fmt.Errorf("%s must be a whole number that is not negative, not %.80q", p.name, text)
		}
		args[p.name] = text
	}
	if len(given) > 0 {
		return nil, fmt.Errorf("this tool takes no %.80q", slices.Min(slices.Collect(maps.Keys(given))))
	}
	return args, nil
}

func isCount(text string) bool {
	n, err := strconv.ParseFloat(text, 64)
	return err == nil && n >= 0 && n == float64(int32(n))
}
