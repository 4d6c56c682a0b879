package folder

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/source"
)

// A file that is there, and cannot be read whole, keeps the text that it had as its earlier copy.

var (
	errInCloud    = errors.New("it is in the cloud, and only a placeholder is on this machine")
	errLFSPointer = errors.New("it is a Git LFS pointer, and its contents have not been fetched")
	errZeroed     = errors.New("it holds NUL bytes in place of its text")
)

// cutPlaceholder returns the name that iCloud's ".name.icloud" stands for, or any other as it is.
func cutPlaceholder(name string) (original string, isPlaceholder bool) {
	const prefix, suffix = ".", ".icloud"
	if len(name) > len(prefix+suffix) && strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix) {
		return name[len(prefix) : len(name)-len(suffix)], true
	}
	return name, false
}

// withoutNeedlessPlaceholders drops those whose files are there too. The entries are in URL order.
func withoutNeedlessPlaceholders(entries []entry) []entry {
	for i := 1; i < len(entries); i++ {
		if entries[i].url == entries[i-1].url && entries[i-1].inCloud {
			entries[i-1] = entries[i]
		}
	}
	return slices.CompactFunc(entries, func(a, b entry) bool { return a.url == b.url })
}

// checkStart returns an error if a file holds a stand-in for its contents. NUL bytes, which a crash or a
// failed copy leaves, count only where there has been text.
func checkStart(body *io.SectionReader, hadText bool) error {
	const smallestPointer, largestPointer = 100, 1024
	if !hadText && (body.Size() < smallestPointer || body.Size() > largestPointer) {
		return nil
	}
	var buffer [64]byte
	size, _ := body.ReadAt(buffer[:], 0) // its reader meets the same error
	switch start := buffer[:size]; {
	case body.Size() <= largestPointer && bytes.HasPrefix(start, []byte("version https://git-lfs.github.com/spec/")):
		return errLFSPointer
	case hadText && size > 0 && bytes.Count(start, []byte{0}) == size:
		return errZeroed
	}
	return nil
}

// hadText reports whether the index holds any text of a file, or of what is inside it.
func (f *folder) hadText(address string) bool {
	previous := f.session.Previous.At(address)
	return previous != nil && hasAnyText(previous) || len(f.heldBefore[address]) > 0
}

// fail records why a file gave no document. One that should have given one keeps its earlier copy.
func (f *folder) fail(page *source.Page, err error) {
	page.State, page.Cause = source.Outcome(err)
	page.Reason = withoutPath(err).Error()
	switch {
	case errors.Is(err, errInCloud):
		page.Cause = source.InCloud
	case errors.Is(err, errLFSPointer):
		page.Cause = source.LFSPointer
	}
	if isStandIn := page.Cause == source.InCloud || page.Cause == source.LFSPointer; isStandIn && !f.hadText(page.URL) {
		page.State = source.Skipped
	}
	if page.State != source.Failed {
		return
	}
	f.keepEarlier(page)
	isLasting := page.Cause == source.Damaged || page.Cause == source.TooLarge
	if !isLasting || errors.Is(err, doc.ErrTryAgain) {
		page.Stamp = 0
	}
}

// keepEarlier gives a page that has failed, wholly or in part, the text that it had when it was last read whole.
func (f *folder) keepEarlier(page *source.Page) {
	previous := f.session.Previous.At(page.URL)
	if previous == nil || previous.Inside != page.Inside {
		return
	}
	earlier, lastSeen := previous.Details().Earlier, previous.Details().LastSeen
	if !previous.HasEarlier() {
		earlier, lastSeen = previous.Text, f.session.PreviousRun
	}
	if earlier != (doc.ID{}) && earlier != page.Text {
		page.SetEarlier(earlier, lastSeen)
	}
	if page.HasEarlier() && !page.HasText() {
		page.Date = previous.Date
	}
}

// withEarlier returns the pages inside a file that has been tried. Those that could not be read whole have
// their earlier copies, and those that could not be reached are nothing else.
func (f *folder) withEarlier(file *file) (members []*source.Page) {
	all := file.inside
	if !file.listed {
		all = f.heldBefore[file.page.URL]
	}
	for _, member := range all {
		switch {
		case !file.listed || file.unreached[member.URL]:
			gone := member.Without(source.Skipped, source.Unlinked, "the file that holds it cannot be read")
			gone.ByName, gone.Edit().Version, gone.Target = false, "", ""
			if f.keepEarlier(gone); !gone.HasEarlier() {
				continue
			}
			member = gone
		case member == f.session.Previous.At(member.URL):
		case member.Cause == source.PartlyRead:
			member.State = source.Failed
			f.keepEarlier(member)
		case member.State == source.Failed:
			member = member.Without(member.State, member.Cause, member.Reason)
			f.keepEarlier(member)
		}
		members = append(members, member)
	}
	return members
}
