package notebook

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"websearch/internal/doc"
)

// maxObjects limits the cells and outputs of a notebook, each of which takes far more memory than "{}".
const maxObjects = 200_000

// A list is a JSON array that is refused before it takes much memory.
type list[T interface{ objects() int }] []T

func (l *list[T]) UnmarshalJSON(data []byte) error {
	count := 0
	return each(data, func(item T) error {
		if count += item.objects(); count > maxObjects {
			return fmt.Errorf("%w of %d cells and outputs", doc.ErrTooLarge, maxObjects)
		}
		*l = append(*l, item)
		return nil
	})
}

func (c cell) objects() int { return 1 + len(c.Outputs) }

func (output) objects() int { return 1 }

func (w worksheet) objects() int {
	count := 1
	for _, c := range w.Cells {
		count += c.objects()
	}
	return count
}

// lines is a text, which a notebook writes as one string or as an array of its lines.
type lines string

func (l *lines) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(l))
	}
	var text strings.Builder
	err := each(data, func(line string) error {
		text.WriteString(line)
		return nil
	})
	*l = lines(text.String())
	return err
}

// present notes that a field is there, and keeps none of it.
type present bool

func (p *present) UnmarshalJSON([]byte) error {
	*p = true
	return nil
}

// each passes on the items of an array one at a time. Any other value has none.
func each[T any](data []byte, use func(T) error) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if start, err := decoder.Token(); err != nil || start != json.Delim('[') {
		return err
	}
	for decoder.More() {
		var item T
		if err := decoder.Decode(&item); err != nil {
			return err
		}
		if err := use(item); err != nil {
			return err
		}
	}
	return nil
}
