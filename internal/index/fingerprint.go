package index

import "encoding/binary"

// SketchSize is the number of samples in a Fingerprint's sketch.
const SketchSize = 32

// A Fingerprint is what tells a page's twins, with no need to read the page.
type Fingerprint struct {
	Name      uint32           // a digest of its file's name
	Title     uint32           // of its own title, or 0 if it has none
	Words     uint32           // of its own
	Secondary bool             // it calls another page of the same name canonical
	Sketch    [SketchSize]byte // samples of its wording; pages share them as they share their text
}

// FingerprintSize is the bytes that a Fingerprint takes.
const FingerprintSize = 3*4 + 1 + SketchSize

// Append writes the fingerprint.
func (c *Fingerprint) Append(out []byte) []byte {
	for _, number := range []uint32{c.Name, c.Title, c.Words} {
		out = binary.LittleEndian.AppendUint32(out, number)
	}
	secondary := byte(0)
	if c.Secondary {
		secondary = 1
	}
	return append(append(out, secondary), c.Sketch[:]...)
}

// ReadFingerprint reads what Append wrote.
func ReadFingerprint(data []byte) Fingerprint {
	le := binary.LittleEndian
	return Fingerprint{le.Uint32(data), le.Uint32(data[4:]), le.Uint32(data[8:]), data[12] != 0, [SketchSize]byte(data[13:])}
}
