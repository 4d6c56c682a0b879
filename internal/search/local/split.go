package local

import (
	"math"
	"slices"

	"websearch/internal/index/postings"
	"websearch/internal/query"
	"websearch/internal/rank"
)

// A piece is a word of a segment that is also some of the bytes of a clause's Term.
type piece struct {
	term
	from, to int
}

// pieces are in the order of their starts, and each is in some row of them that makes the whole Term.
type pieces []piece

func (p pieces) size() int { return p[len(p)-1].to }

// matchSplit adds the pieces that a clause's Term could be written in, and reports whether the segment has enough of them.
func (w *workspace) matchSplit(m *match, seg segment, c *query.Clause) bool {
	var found pieces
	size := len(c.Term)
	reached := uint64(1) // a bit for each offset at which a row of pieces ends
	for from := range size {
		for to := from + 1; to <= size && reached>>from&1 != 0; to++ {
			if !c.IsPiece(from, to) {
				continue
			}
			word := query.Clause{Term: c.Term[from:to]}
			if t, ok := w.term(seg, w.stems.Stem(seg.Lang, word.Term), &word, c.Stemmed && to == size); ok {
				found = append(found, piece{t, from, to})
				reached |= 1 << to
			}
		}
	}
	if reached>>size&1 == 0 {
		return false
	}
	leading := uint64(1) << size // the offsets from which a row leads to the end
	for _, p := range slices.Backward(found) {
		if leading>>p.to&1 != 0 {
			leading |= 1 << p.from
		}
	}
	m.splits = append(m.splits, slices.DeleteFunc(found, func(p piece) bool { return leading>>p.to&1 == 0 }))
	return true
}

// A split is the span of a word or a number that is written in pieces: "time-sheet" or "020 7946 0958".
type split struct {
	work   *workspace
	pieces pieces
	inPage []pieceInPage // for each of those
}

type pieceInPage struct {
	cursor    postings.Cursor
	isThere   bool
	isRead    bool
	positions []int32
}

func (w *workspace) split(p pieces) *split {
	s := &split{work: w, pieces: p, inPage: make([]pieceInPage, len(p))}
	for i := range p {
		s.inPage[i].cursor.Reset(&p[i].list)
	}
	return s
}

// leads returns the lists of the pieces that have some one byte: the byte for which they are shortest.
func (s *split) leads() (lists []*postings.List) {
	pages := make([]int, s.pieces.size())
	for _, p := range s.pieces {
		for at := p.from; at < p.to; at++ {
			pages[at] += p.list.Pages
		}
	}
	rarest := slices.Index(pages, slices.Min(pages))
	for i := range s.pieces {
		if p := &s.pieces[i]; p.from <= rarest && rarest < p.to {
			lists = append(lists, &p.list)
		}
	}
	return lists
}

// seek turns to a page, and reports whether it has pieces that make the whole Term.
func (s *split) seek(page int) bool {
	reached := uint64(1)
	for i := range s.pieces {
		p, own := &s.pieces[i], &s.inPage[i]
		own.isRead = false
		own.isThere = reached>>p.from&1 != 0 && own.cursor.Seek(page)
		if own.isThere {
			reached |= 1 << p.to
		}
	}
	return reached>>s.pieces.size()&1 != 0
}

// counts returns the most of each field among the last pieces.
func (s *split) counts() (most postings.Counts) {
	for i := range s.pieces {
		if !s.inPage[i].isThere || s.pieces[i].to < s.pieces.size() {
			continue
		}
		most = most.Combine(s.inPage[i].cursor.Counts(), func(a, b uint) uint { return max(a, b) })
	}
	return most
}

// positions returns where the page has a piece.
func (s *split) positions(i int) []int32 {
	own := &s.inPage[i]
	if !own.isThere {
		return nil
	}
	if !own.isRead {
		positions, _ := s.work.acceptedPositions(&own.cursor, &s.pieces[i].term, postings.AllMentions, math.MaxInt32)
		own.positions, own.isRead = append(own.positions[:0], positions...), true
	}
	return own.positions
}

func (s *split) appendStarts(starts []rank.Mention, page, limit int) []rank.Mention {
	if !s.seek(page) {
		return starts
	}
	before := len(starts)
	for i := 0; s.pieces[i].from == 0; i++ {
		for _, position := range s.positions(i) {
			if s.goesOn(i, position+1) {
				starts = append(starts, rank.NewMention(position, false, false))
			}
		}
	}
	slices.Sort(starts[before:])
	return starts[:before+min(len(starts)-before, limit)]
}

// goesOn reports whether the page has all that follows a piece, from a position on.
func (s *split) goesOn(after int, position int32) bool {
	from := s.pieces[after].to
	if from == s.pieces.size() {
		return true
	}
	for i := after + 1; i < len(s.pieces) && s.pieces[i].from <= from; i++ {
		if s.pieces[i].from < from {
			continue
		}
		if _, ok := slices.BinarySearch(s.positions(i), position); ok && s.goesOn(i, position+1) {
			return true
		}
	}
	return false
}
