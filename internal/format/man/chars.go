package man

import (
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// characterNames has pairs of a name and what it stands for. Quotes and hyphens that pages use
// for code stay ASCII, so that a command can be copied.
const characterNames = `aq ' dq " lq “ rq ” oq ‘ cq ’ Bq „ bq ‚ Fo « Fc » fo ‹ fc › ga ` + "`" + ` aa ´
	em — en – hy - mi - pl + eq = rs \ sl / ti ~ ha ^ a~ ~ a^ ^ at @ sh # Do $ ul _ ru _ ba | or | br │ bv | bb ¦
	lB [ rB ] lC { rC } la ⟨ ra ⟩ lc ⌈ rc ⌉ lf ⌊ rf ⌋ r! ¡ r? ¿ a- ¯ ad ¨ ac ¸ ab ˘ ah ˇ ao ˚ a. ˙ a" ˝ ho ˛ rn ‾
	bu • ci ○ sq □ lz ◊ dg † dd ‡ ps ¶ sc § de ° fm ′ sd ″ %0 ‰ co © rg ® tm ™ OK ✓ lh ☜ rh ☞ CR ↵ pc · md ⋅
	ct ¢ Po £ Ye ¥ Eu € eu € Cs ¤ Of ª Om º mc µ 12 ½ 14 ¼ 34 ¾ 18 ⅛ S1 ¹ S2 ² S3 ³
	-> → <- ← <> ↔ ua ↑ da ↓ va ↕ rA ⇒ lA ⇐ hA ⇔ uA ⇑ dA ⇓ an ⎯
	+- ± t+- ± -+ ∓ mu × tmu × di ÷ tdi ÷ ** * f/ ⁄ <= ≤ >= ≥ << ≪ >> ≫ != ≠ == ≡ ne ≢ =~ ≅ ~= ≈ ~~ ≈ ap ∼ pt ∝
	no ¬ tno ¬ AN ∧ OR ∨ te ∃ fa ∀ mo ∈ nm ∉ sb ⊂ sp ⊃ ib ⊆ ip ⊇ ca ∩ cu ∪ es ∅ if ∞ pd ∂ gr ∇ is ∫ sr √ sqrt √
	sum ∑ product ∏ integral ∫ tf ∴ c+ ⊕ c* ⊗ pp ⊥ /_ ∠ Ah ℵ
	ss ß ae æ AE Æ oe œ OE Œ /o ø /O Ø /l ł /L Ł -D Ð Sd ð TP Þ Tp þ .i ı ij ij IJ IJ ff ff fi fi fl fl Fi ffi Fl ffl
	*a α *b β *g γ *d δ *e ε *z ζ *y η *h θ *i ι *k κ *l λ *m μ *n ν *c ξ *o ο *p π *r ρ *s σ ts ς *t τ *u υ *f φ *x χ *q ψ *w ω
	*A Α *B Β *G Γ *D Δ *E Ε *Z Ζ *Y Η *H Θ *I Ι *K Κ *L Λ *M Μ *N Ν *C Ξ *O Ο *P Π *R Ρ *S Σ *T Τ *U Υ *F Φ *X Χ *Q Ψ *W Ω`

// stringNames has the strings that the man and mdoc macros define, likewise.
const stringNames = `lq “ rq ” Lq “ Rq ” R ® Tm ™ la ⟨ ra ⟩ q " Am & Ba | Lt < Gt > Le ≤ Ge ≥ <= ≤ >= ≥ Ne ≠ Pm ±
	If ∞ Pi π Na NaN ua ↑ aa ´ ga ` + "`" + ` Px POSIX Ai ANSI .T utf8`

var (
	characters      = sync.OnceValue(func() map[string]string { return pairs(characterNames) })
	standardStrings = sync.OnceValue(func() map[string]string { return pairs(stringNames) })
)

func pairs(list string) map[string]string {
	table := map[string]string{}
	for words := strings.Fields(list); len(words) > 1; words = words[2:] {
		table[words[0]] = words[1]
	}
	return table
}

func standardString(name string) string { return standardStrings()[name] }

// special returns the character with a name, such as em, 'e, u00E9, u0065_0301 or char233.
func special(name string) string {
	if text, ok := characters()[name]; ok {
		return text
	}
	if len(name) == 2 {
		const accents, combining = "'`^:~,ov", "\u0301\u0300\u0302\u0308\u0303\u0327\u030a\u030c"
		if i := strings.IndexByte(accents, name[0]); i >= 0 {
			return norm.NFC.String(name[1:] + string([]rune(combining)[i]))
		}
	}
	base := 10
	codes, ok := strings.CutPrefix(name, "char")
	if !ok {
		if codes, ok = strings.CutPrefix(name, "u"); !ok {
			return ""
		}
		base = 16
	}
	var text []byte
	for digits := range strings.SplitSeq(codes, "_") {
		code, err := strconv.ParseInt(digits, base, 32)
		if err != nil {
			return ""
		}
		text = utf8.AppendRune(text, rune(code))
	}
	return string(norm.NFC.Bytes(text))
}
