package format

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"websearch/internal/doc"
	"websearch/internal/format/holder"
	"websearch/internal/weburl"
)

// maxDepth is how many holders may be around a document: a zip file in a forwarded message in
// another message in a mailbox makes four.
const maxDepth = 10

// A compressed holder may unpack to leastAllowance and unpackRatio times its own size, counting
// the holders inside it. Text shrinks to a tenth, and a bomb to a thousandth or less.
const (
	leastAllowance = 256 << 20
	unpackRatio    = 100
	costOfMember   = 4 << 10 // so that empty members cannot go on without end
)

var (
	errTooDeep = fmt.Errorf("%w of %d files inside one another", doc.ErrTooLarge, maxDepth)
	// ErrBomb says that a compressed file was given up as a whole, with whatever had been read of it.
	ErrBomb = fmt.Errorf("%w of %d MB and %d times its own size, when unpacked", doc.ErrTooLarge, leastAllowance>>20, unpackRatio)
)

// A position is where a file lies among the holders around it.
type position struct {
	path      string // see Item.Path
	depth     int
	mail      *doc.Mail  // of the innermost message around it
	subject   string     // likewise
	allowance *allowance // of the outermost compressed holder around it
	yield     func(Item) // nil if members are not wanted
}

// An allowance is what may still be unpacked. When it runs out, it stops the holder that owns it.
type allowance struct {
	left atomic.Int64
	stop context.CancelCauseFunc
}

func (a *allowance) spend(size int64) {
	if a != nil && a.left.Add(-size-costOfMember) < 0 {
		a.stop(ErrBomb)
	}
}

// Members are read on other goroutines while there is room, so that one large mailbox uses every
// core. The room is shared by all files, and is in bytes, so that large members are read one at a time.
const (
	roomAside      = 96 << 20
	copiesInMemory = 3 // of a message: as it is stored, part by part, and decoded
)

var takenAside atomic.Int64

var errEnough = errors.New("no more members are wanted")

// readHolder yields the members of a file, and returns its own text, if it has any.
func (r *row) readHolder(ctx context.Context, f File, body io.Reader, packedSize int64, at position) (own *doc.Document, err error) {
	defer r.survive(&err)
	if at.depth >= maxDepth {
		return nil, errTooDeep
	}
	if body, err = r.holderBody(ctx, body); err != nil {
		return nil, err
	}
	if at.allowance == nil && packedSize > 0 && (r.name == doc.Zip || isPacked(f)) {
		at.allowance = new(allowance)
		at.allowance.left.Store(leastAllowance + unpackRatio*packedSize)
		ctx, at.allowance.stop = context.WithCancelCause(ctx)
		defer at.allowance.stop(nil)
	}
	file := holder.File{Name: f.Name, Body: body, Known: f.Known}
	if r.name == doc.Zip && at.allowance != nil && r.declaresMore(ctx, file, at.allowance.left.Load()) {
		at.allowance.stop(ErrBomb)
	}
	var reading sync.WaitGroup
	defer reading.Wait() // also if the holder panics
	inside := at
	inside.depth++
	err = r.each(ctx, file, func(m holder.Member) error {
		if m.Doc != nil {
			own = m.Doc
			inside.mail, inside.subject = own.Mail, own.Title
			return nil
		}
		if at.yield == nil {
			return errEnough
		}
		room := max(min(m.Size, roomAside)*copiesInMemory, roomAside/int64(runtime.GOMAXPROCS(0)))
		if m.Open != nil && m.URL == "" && r.name != doc.Message && takeRoom(room) {
			reading.Go(func() {
				defer takenAside.Add(-room)
				readMember(ctx, m, inside)
			})
		} else {
			readMember(ctx, m, inside)
		}
		return ctx.Err()
	})
	reading.Wait()
	if errors.Is(err, errEnough) {
		err = nil
	}
	return own, cmp.Or(context.Cause(ctx), err)
}

func takeRoom(size int64) bool {
	if takenAside.Add(size) <= roomAside {
		return true
	}
	takenAside.Add(-size)
	return false
}

// holderBody bounds a body, and brings a zip file into memory if it cannot be read in place.
func (r *row) holderBody(ctx context.Context, body io.Reader) (io.Reader, error) {
	if file, ok := body.(holder.Sized); ok {
		if file.Size() > r.limit {
			return nil, TooLarge(r.limit)
		}
		if whole, ok := file.(holder.InMemory); ok {
			return holder.Bytes(whole.Data)()
		}
		return io.NewSectionReader(file, 0, file.Size()), nil
	}
	if r.name != doc.Zip {
		return &limited{ctx: ctx, from: body, limit: r.limit}, nil
	}
	data, err := io.ReadAll(&limited{ctx: ctx, from: body, limit: maxInMemory})
	return bytes.NewReader(data), err
}

// declaresMore reports whether the members of a zip file that would be read add up to more than
// some size, so that a bomb is refused before any of it is unpacked.
func (r *row) declaresMore(ctx context.Context, file holder.File, size int64) bool {
	_ = r.each(ctx, file, func(m holder.Member) error { // the pass that reads them reports any damage
		if f := memberFile(m); m.Open != nil && refusal(f, m.Size) == nil && rowOf(f) != nil {
			size -= m.Size
		}
		return nil
	})
	return size < 0
}

func memberFile(m holder.Member) File {
	return File{Name: cmp.Or(m.URL, m.Path), ContentType: m.ContentType, Served: m.URL != ""}
}

// refusal returns why a member is not even opened, or nil. Unless it is read as a stream, it must
// fit in memory. A web archive is not read, or a stranger's attachment could speak for any site.
func refusal(f File, size int64) error {
	r := rowOf(f)
	if _, readable := ReaderOf(f); !readable || r != nil && r.name == webArchive || f.Served && IsArchive(f) {
		return doc.ErrUnknownType
	}
	if r == nil || r.confirm != nil && r.each == nil {
		return nil
	}
	limit := r.limit
	if r.name != mailbox && r.name != doc.Message {
		limit = min(limit, maxInMemory)
	}
	if size > limit {
		return TooLarge(limit)
	}
	return nil
}

// readMember yields a member, after any members of its own.
func readMember(ctx context.Context, m holder.Member, at position) {
	item := Item{URL: m.URL, Holder: at.path, Mail: at.mail, AttachedTo: at.subject, Date: m.Date, Size: m.Size,
		Stamp: m.Stamp, Unchanged: m.Unchanged, Repeats: m.Repeats, Target: m.Target, Err: m.Err}
	yield := at.yield
	switch {
	case m.URL != "":
		at.yield = nil // a crawler would not look inside it either
	case at.path != "":
		item.Path = at.path + "/" + m.Path
	default:
		item.Path = m.Path
	}
	at.path = item.Path
	if m.Open != nil {
		item.Doc, item.Err = openAndRead(ctx, m, at)
	}
	if item.Doc != nil && item.Doc.Mail != nil {
		item.Mail = item.Doc.Mail
	}
	if ctx.Err() == nil {
		yield(item)
	}
}

func openAndRead(ctx context.Context, m holder.Member, at position) (*doc.Document, error) {
	f := memberFile(m)
	if err := refusal(f, m.Size); err != nil {
		at.allowance.spend(0)
		return nil, err
	}
	body, err := m.Open()
	if err != nil {
		return nil, err
	}
	d, err := read(ctx, f, body, at)
	// What is compressed once more, as an office file is, may give far more than its size.
	switch {
	case errors.Is(err, doc.ErrUnknownType):
		at.allowance.spend(min(m.Size, startLength))
	case errors.Is(err, doc.ErrTooLarge):
		at.allowance.spend(max(m.Size, MaxSize))
	default:
		at.allowance.spend(max(m.Size, textSize(d)))
	}
	return d, err
}

func textSize(d *doc.Document) (size int64) {
	if d == nil {
		return 0
	}
	for i := range d.Blocks {
		size += int64(len(d.Blocks[i].Text))
	}
	return size
}

// Extract copies the original bytes of a member of a file to w. The member is what follows the
// file's URL and a slash in its own. If the file has none such, the error is fs.ErrNotExist.
func Extract(ctx context.Context, f File, body io.Reader, member string, w io.Writer) error {
	return extract(ctx, f, body, weburl.Unescape(member), w, 0)
}

func extract(ctx context.Context, f File, body io.Reader, path string, w io.Writer, depth int) (err error) {
	o, _ := openers.Get().(*opener)
	defer openers.Put(o)
	r, body, err := o.open(f, body)
	if errors.Is(err, doc.ErrUnknownType) || err == nil && (r.each == nil || depth >= maxDepth) {
		return fs.ErrNotExist
	} else if err != nil {
		return err
	}
	defer r.survive(&err)
	if body, err = r.holderBody(ctx, body); err != nil {
		return err
	}
	outcome := fs.ErrNotExist
	err = r.each(ctx, holder.File{Name: f.Name, Body: body}, func(m holder.Member) error {
		rest, isAround := strings.CutPrefix(path, m.Path+"/")
		if m.Path == "" || m.Path != path && !isAround {
			return nil
		}
		if m.Err != nil {
			return m.Err
		}
		content, err := m.Open()
		if err != nil {
			return err
		}
		if isAround {
			outcome = extract(ctx, memberFile(m), content, rest, w, depth+1)
		} else {
			_, outcome = io.Copy(w, &limited{ctx: ctx, from: content, limit: maxArchive})
		}
		if errors.Is(outcome, fs.ErrNotExist) { // a folder of a zip file may be named like a file beside it
			return nil
		}
		return errEnough
	})
	if err != nil && !errors.Is(err, errEnough) {
		return err
	}
	return outcome
}
