package index

import "encoding/binary"

// The sizes of a Fingerprint's summaries.
const (
	SketchSize = 32
	BagSize    = 16
)

// A Fingerprint tells whether two pages are one document, with no need to read them.
type Fingerprint struct {
	Name      uint32           // the Digest of its file's name
	Wording   uint32           // a digest of its own words, in order
	Words     uint32           // of its own
	Secondary bool             // it calls another page of the same name canonical, or its site has withdrawn it
	Sketch    [SketchSize]byte // a MinHash of its runs of three words
	Bag       [BagSize]byte    // sums of its words' hashes; a word that is added changes one of them
}

// FingerprintSize is the bytes that a Fingerprint takes.
const FingerprintSize = 3*4 + 1 + SketchSize + BagSize

// Append writes the fingerprint.
func (f *Fingerprint) Append(out []byte) []byte {
	for _, number := range []uint32{f.Name, f.Wording, f.Words} {
		out = binary.LittleEndian.AppendUint32(out, number)
	}
	secondary := byte(0)
	if f.Secondary {
		secondary = 1
	}
	out = append(out, secondary)
	out = append(out, f.Sketch[:]...)
	return append(out, f.Bag[:]...)
}

// ReadFingerprint reads what Append wrote. It is zero if there is too little.
func ReadFingerprint(data []byte) Fingerprint {
	if len(data) < FingerprintSize {
		return Fingerprint{}
	}
	le := binary.LittleEndian
	return Fingerprint{le.Uint32(data), le.Uint32(data[4:]), le.Uint32(data[8:]), data[12] != 0,
		[SketchSize]byte(data[13:]), [BagSize]byte(data[13+SketchSize:])}
}
