package source

import (
	"errors"
	"io/fs"

	"websearch/internal/doc"
)

// Outcome returns what becomes of a page whose file could not be opened or read. A file that is
// sound but holds nothing to index is Skipped, and any other has Failed.
func Outcome(err error) (State, Cause) {
	switch {
	case errors.Is(err, doc.ErrUnknownType), errors.Is(err, doc.ErrBinary):
		return Skipped, UnknownType
	case errors.Is(err, doc.ErrNoText):
		return Skipped, NoText
	case errors.Is(err, doc.ErrLocked):
		return Skipped, Locked
	case errors.Is(err, doc.ErrDeleted):
		return Skipped, Deleted
	case errors.Is(err, doc.ErrTooLarge):
		return Failed, TooLarge
	case errors.Is(err, fs.ErrPermission):
		return Failed, Forbidden
	}
	if _, isDisk := errors.AsType[*fs.PathError](err); isDisk {
		return Failed, Unreachable
	}
	return Failed, Damaged
}
