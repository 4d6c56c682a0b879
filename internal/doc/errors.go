package doc

import "errors"

// The ways in which a file that is not damaged may still give no document. A reader wraps them to
// add its details.
var (
	ErrUnknownType = errors.New("it is of a type that is not read")
	ErrBinary      = errors.New("holds binary data, not text")
	ErrNoText      = errors.New("has no text")
	ErrLocked      = errors.New("needs a password")
	ErrTooLarge    = errors.New("is larger than the limit")
	ErrDeleted     = errors.New("is deleted mail")
)

// ErrTryAgain marks a failure that may not come again though the file stays the same, such as a
// reader that ran out of time.
var ErrTryAgain = errors.New("may be read another time")

// ErrEmpty marks a file of no bytes, of a type that always has some. It is damaged, not blank.
var ErrEmpty = errors.New("is damaged: it is empty")
