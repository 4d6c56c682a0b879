package cli

import (
	"encoding/json"
	"io"
	"time"

	"websearch/internal/source"
)

type sourceJSON struct {
	Location string    `json:"location"`
	Pages    int       `json:"pages"`
	Bytes    int       `json:"bytes"`
	Updated  time.Time `json:"updated"`
	Damage   string    `json:"damage,omitempty"`

	EarlierCopies int `json:"earlier_copies,omitempty"`
	EarlierBytes  int `json:"earlier_bytes,omitempty"`

	// These are given for a source that was named.
	Options []string      `json:"options,omitzero"`
	Notes   []string      `json:"notes,omitzero"`
	Skipped []skipGroup   `json:"skipped,omitzero"`
	Failed  []failureJSON `json:"failed,omitzero"`
	Earlier []earlierJSON `json:"earlier,omitempty"`
}

type earlierJSON struct {
	URL      string `json:"url"`
	LastSeen string `json:"last_seen"`
}

type failureJSON struct {
	URL        string `json:"url"`
	Cause      string `json:"cause"`
	Reason     string `json:"reason"`
	CopyKept   bool   `json:"copy_kept"`
	LinkedFrom string `json:"linked_from,omitempty"`
}

type pageJSON struct {
	URL        string `json:"url"`
	Indexed    bool   `json:"indexed"`
	ByName     bool   `json:"by_name,omitempty"`
	Source     string `json:"source,omitempty"`
	Detail     string `json:"detail,omitempty"`
	LinkedFrom string `json:"linked_from,omitempty"`
}

func (s *status) printJSON(out io.Writer) error {
	answer := struct {
		Index   string       `json:"index"`
		Sources []sourceJSON `json:"sources"`
		Page    *pageJSON    `json:"page,omitempty"`
	}{Index: s.dir, Sources: []sourceJSON{}}
	for _, source := range s.sources {
		answer.Sources = append(answer.Sources, source.json())
	}
	if e := s.explanation; e != nil {
		answer.Page = &pageJSON{s.page, e.Found, e.ByName, e.Source, e.Detail, e.Referrer}
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(answer)
}

func (s sourceStatus) json() sourceJSON {
	j := sourceJSON{Location: s.Location, Pages: s.Pages(), Bytes: s.DiskSize(), Updated: s.Updated}
	j.EarlierCopies, j.EarlierBytes = s.earlier()
	if s.damage != nil {
		j.Damage = s.damage.Error()
	}
	if s.catalog == nil {
		return j
	}
	tally := s.catalog.Tally(s.Pages())
	j.Options = append([]string{}, optionFlags(s.catalog.Spec.Options)...)
	j.Notes, j.Skipped, j.Failed = append([]string{}, s.catalog.Notes...), skipGroups(tally), []failureJSON{}
	for _, page := range tally.Failed {
		cause, _ := describeCause(page.Cause)
		copyKept := page.HasText() && page.Reader != source.TitleOnly && page.Cause != source.PartlyRead || page.HasEarlier()
		j.Failed = append(j.Failed, failureJSON{page.URL, cause, page.Reason, copyKept, page.Details().Referrer})
	}
	for _, page := range tally.Earlier {
		j.Earlier = append(j.Earlier, earlierJSON{page.URL, page.Details().LastSeen.String()})
	}
	return j
}
