package terms

import (
	"encoding/binary"
	"iter"
)

const signatureSize = 8

// signatureOf has a bit for each two neighbouring bytes. It passes over the first bytes of
// characters outside ASCII, which are much the same throughout a script.
func signatureOf(text string) (signature uint64) {
	const firstLead, mixer = 0xc0, 0x9e3779b1
	var pair uint32
	for i := range len(text) {
		if text[i] >= firstLead {
			continue
		}
		pair = pair&0xff<<8 | uint32(text[i])
		if pair > 0xff {
			signature |= 1 << (pair * mixer >> 26)
		}
	}
	return signature
}

// Signatures returns the signatures of the table's blocks.
func (w *Writer) Signatures() []byte {
	out := make([]byte, 0, signatureSize*len(w.signatures))
	for _, signature := range w.signatures {
		out = binary.LittleEndian.AppendUint64(out, signature)
	}
	return out
}

// Containing yields the keys that have a part, which is not empty, anywhere, in order. Without the table's signatures
// it reads every key. The key's bytes are reused.
func (t Table) Containing(part string, signatures []byte) iter.Seq2[[]byte, Value] {
	return func(yield func([]byte, Value) bool) {
		s, wanted := t.scanner(), signatureOf(part)
		key := make([]byte, 0, 64)
		end := 0 // of the part in the latest key, or 0
		for {
			if len(s.rest) == 0 {
				s.block = nextWith(wanted, signatures, s.block)
			}
			if !s.more() {
				return
			}
			key = s.next(key)
			if end == 0 || end > s.shared {
				end = endOf(part, key, s.shared)
			}
			if end > 0 && !yield(key, s.value) {
				return
			}
		}
	}
}

// endOf returns where a part first ends in a key, after some bytes that do not have it, or 0.
func endOf(part string, key []byte, after int) int {
	last := part[len(part)-1]
	for end := max(after+1, len(part)); end <= len(key); end++ {
		if key[end-1] == last && string(key[end-len(part):end]) == part {
			return end
		}
	}
	return 0
}

// nextWith returns the first block from one on that has some bits, or has no signature.
func nextWith(wanted uint64, signatures []byte, block int) int {
	rest := signatures[min(signatureSize*block, len(signatures)):]
	for len(rest) >= signatureSize && binary.LittleEndian.Uint64(rest)&wanted != wanted {
		rest, block = rest[signatureSize:], block+1
	}
	return block
}
