package opensearch

import (
	"context"
	"strings"

	"github.com/segmentio/encoding/json"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/index/codec"
	"websearch/internal/index/store"
	"websearch/internal/search/duplicate"
)

// A page is a published text with its entries.
type page struct {
	duplicate.Profile
	id           string // unique under the alias; it begins with the URL, to break ties
	source, lang string
	title        string // that it is listed under, if not its own
	untitled     bool
	keys         []string // see index.DocumentKeys
	entries      []doc.Entry

	// Of one that a search gave. The last three are there only if they were asked for.
	score           float32
	outline, record []byte
	forms           forms
}

func (p *page) encode() []byte {
	out := p.Append(p.ID[:]) // its fingerprint
	untitled := ""
	if p.untitled {
		untitled = "untitled"
	}
	for _, text := range []string{p.id, p.URL, string(p.Type), p.source, p.lang, p.title, untitled, string(index.AppendEntries(nil, p.entries))} {
		out = codec.AppendString(out, text)
	}
	for _, key := range p.keys {
		out = codec.AppendString(out, key)
	}
	return out
}

func readPage(data codec.Cursor) *page {
	p := &page{}
	p.ID = doc.ID(data.Take(len(p.ID)))
	p.Fingerprint = index.ReadFingerprint(data.Take(index.FingerprintSize))
	p.id, p.URL, p.Type = data.Text(), data.Text(), doc.Type(data.Text())
	p.source, p.lang, p.title = data.Text(), data.Text(), data.Text()
	p.untitled = data.Text() != ""
	p.entries = index.ReadEntries(nil, data.Bytes(), p.URL, p.Type)
	for len(data) > 0 {
		p.keys = append(p.keys, data.Text())
	}
	return p
}

// eachKey yields every key with each entry that it leads to.
func (p *page) eachKey(yield func(string, *doc.Entry) bool) {
	for i := range p.entries {
		for _, key := range append(index.EntryKeys(&p.entries[i]), p.keys...) {
			if !yield(key, &p.entries[i]) {
				return
			}
		}
	}
}

func openRecord(data []byte) store.Record { return store.OpenRecord(codec.Of(data), 0, len(data), 0) }

// parts are what partsScript is asked to add to each page.
type parts struct {
	Words   bool     `json:"words"`   // its outline, and some buckets of its forward index
	Shared  bool     `json:"shared"`  // the same, if it has several entries
	Keys    []uint32 `json:"keys"`    // of those buckets, or nil for them all
	Records []string `json:"records"` // the ids of the pages whose records are wanted
	Whole   bool     `json:"whole"`   // the outline and the record
}

// partsScript returns a page, its outline, its forms and its record. They are doc values, since any
// stored field, even _id, would make the server inflate all of the page.
var partsScript = strings.Join(strings.Fields(`
	int offset(byte[] b, int i) { return b[4*i] & 255 | (b[4*i+1] & 255) << 8 | (b[4*i+2] & 255) << 16 | b[4*i+3] << 24; }
	byte[] bytes(BytesRef value) {
		if (value.offset == 0 && value.length == value.bytes.length) { return value.bytes; }
		byte[] own = new byte[value.length];
		System.arraycopy(value.bytes, value.offset, own, 0, value.length);
		return own;
	}
	byte[] cut(byte[] table, List keys) {
		int count = offset(table, 0);
		BitSet chosen = new BitSet(count);
		if (keys == null) { chosen.set(0, count); } else { for (def key : keys) { chosen.set((int) ((long) key % count)); } }
		int size = 0;
		for (int i = chosen.nextSetBit(0); i >= 0; i = chosen.nextSetBit(i + 1)) { size += offset(table, i + 2) - offset(table, i + 1); }
		byte[] out = new byte[size];
		int at = 0;
		for (int i = chosen.nextSetBit(0); i >= 0; i = chosen.nextSetBit(i + 1)) {
			int start = offset(table, i + 1);
			int length = offset(table, i + 2) - start;
			System.arraycopy(table, start, out, at, length);
			at += length;
		}
		return out;
	}
	boolean words = params.words || params.shared && doc['shared'].value;
	boolean record = params.whole || params.records != null && params.records.contains(doc['id'].value);
	return [bytes(doc['page'].value), words || params.whole ? bytes(doc['outline'].value) : '',
		words ? cut(bytes(doc['forward'].value), params.keys) : '', record ? bytes(doc['record'].value) : ''];
`), " ")

type hit struct {
	Score  float32 `json:"_score"`
	Fields struct{ Parts [4][]byte }
	Sort   json.RawMessage
}

// scan passes yield the pages that a query finds, in some order and then by id, until it returns false.
// Call it under index.Guard.
func (c *Cluster) scan(ctx context.Context, q, order object, wanted parts, batch int, yield func(*page) bool) error {
	request := object{"query": q, "size": batch, "sort": []any{"id"}, "track_total_hits": false, "stored_fields": "_none_",
		"script_fields": object{"parts": object{"script": object{"source": partsScript, "params": wanted}}}}
	if order != nil {
		request["sort"] = []any{order, "id"}
	}
	for {
		a, err := c.ask(ctx, request)
		if err != nil {
			return err
		}
		for _, h := range a.Hits.Hits {
			p := readPage(h.Fields.Parts[0])
			p.score, p.outline, p.record = h.Score, h.Fields.Parts[1], h.Fields.Parts[3]
			p.forms = readForms(h.Fields.Parts[2])
			if !yield(p) {
				return nil
			}
			request["search_after"] = h.Sort
		}
		if len(a.Hits.Hits) < batch {
			return nil
		}
	}
}
