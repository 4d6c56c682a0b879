package indexer

import (
	"cmp"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/index/store"
	"websearch/internal/walk"
)

// An Indexed is a page with all that went into indexing it.
type Indexed struct {
	walk.Page
	URL    string
	ID     doc.ID
	Packed store.Packed
	Walker *walk.Walker // for its source and language; it belongs to the goroutine that calls yield
}

// Pages calls yield with each current text of a source, for checks that walk it again. It leaves out
// earlier copies, and files that are known only by name.
func Pages(source *index.OpenSource, yield func(Indexed) error) error {
	catalog, err := ReadCatalog(source)
	if err := cmp.Or(source.Damage, err); err != nil {
		return err
	}
	rows := newRows(catalog, catalog.Pages, 0)
	boilerplate := walk.NewBoilerplate(catalog.Boilerplate)
	return index.Guard(func() error {
		for _, segment := range source.Open {
			if segment.Tier != index.Current {
				continue
			}
			walker := &walk.Walker{Lang: segment.Lang, Boilerplate: boilerplate}
			for number := range segment.Pages {
				if segment.IsDeleted(number) {
					continue
				}
				page := Indexed{URL: segment.URL(number), Packed: segment.Record(number).Packed(), Walker: walker}
				page.ID, _ = segment.Identity(number)
				page.Page = rows.describe(row{page: int32(find(catalog.Pages, page.URL))}, page.Packed.Unpack())
				if err := yield(page); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
