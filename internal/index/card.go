package index

import "encoding/binary"

// SketchSize is the number of samples in a Card's sketch.
const SketchSize = 32

// A Card is what tells a page's twins, with no need to read the page.
type Card struct {
	Name      uint32           // a digest of its file's name
	Title     uint32           // of its own title, or 0 if it has none
	Words     uint32           // of its own
	Secondary bool             // it calls another page of the same name canonical
	Sketch    [SketchSize]byte // samples of its wording; pages share them as they share their text
}

// CardSize is the bytes that a Card takes.
const CardSize = 3*4 + 1 + SketchSize

// Append writes the card.
func (c *Card) Append(out []byte) []byte {
	for _, number := range []uint32{c.Name, c.Title, c.Words} {
		out = binary.LittleEndian.AppendUint32(out, number)
	}
	secondary := byte(0)
	if c.Secondary {
		secondary = 1
	}
	return append(append(out, secondary), c.Sketch[:]...)
}

// ReadCard reads what Append wrote.
func ReadCard(data []byte) Card {
	le := binary.LittleEndian
	return Card{le.Uint32(data), le.Uint32(data[4:]), le.Uint32(data[8:]), data[12] != 0, [SketchSize]byte(data[13:])}
}
