package build

import (
	"cmp"

	"websearch/internal/doc"
	"websearch/internal/index"
)

// Pages calls yield with each page of a source as it was indexed. A page's Text is valid until
// the source is closed.
func Pages(source *index.OpenSource, yield func(page index.Page, id doc.ID, boilerplate index.Boilerplate) error) error {
	catalog, err := ReadCatalog(source)
	if err := cmp.Or(source.Damage, err); err != nil {
		return err
	}
	linkTexts := gatherLinkTexts(catalog.Pages, originals(catalog.Pages))
	boilerplate := index.NewBoilerplate(catalog.Boilerplate)
	return index.Guard(func() error {
		for _, segment := range source.Open {
			for number := range segment.Pages {
				if segment.IsDeleted(number) {
					continue
				}
				page := index.Page{URL: string(segment.URL(number)), Text: segment.Text(number)}
				page.LinkTexts = linkTexts[find(catalog.Pages, page.URL)].texts()
				id, _ := segment.Identity(number)
				if err := yield(page, id, boilerplate); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
