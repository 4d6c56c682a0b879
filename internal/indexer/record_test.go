package indexer

import (
	"reflect"
	"testing"

	"websearch/internal/index/codec"
	"websearch/internal/source"
)

// fill gives every field below a value something that no other has.
func fill(v reflect.Value, next *int) {
	*next++
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Field(i).CanSet() {
				fill(v.Field(i), next)
			}
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), next)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), next)
	case reflect.Array:
		fill(v.Index(0), next)
	case reflect.String:
		v.SetString(string(rune('A' + *next)))
	case reflect.Bool:
		v.SetBool(true)
	default:
		v.Set(reflect.ValueOf(*next).Convert(v.Type()))
	}
}

func TestEveryFieldOfAPageIsSavedAndAnUnknownOneIsPassedOver(t *testing.T) {
	var page source.Page
	next := 0
	fill(reflect.ValueOf(&page).Elem(), &next)
	fill(reflect.ValueOf(page.Edit()).Elem(), &next)
	later := codec.AppendField(nil, 999, "from a later release")
	record := codec.Cursor(appendPage(later, &page))
	if got := new(pageReader).read(&record); !reflect.DeepEqual(got, &page) || len(record) > 0 {
		t.Errorf("got  %+v\nwant %+v", got, &page)
	}
}
