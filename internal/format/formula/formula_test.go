package formula

import (
	"math/rand/v2"
	"strings"
	"testing"

	"websearch/internal/doc"
	"websearch/internal/doc/doctest"
)

func written(t *testing.T, write func(*doc.Builder, *node), n *node) []doc.Block {
	t.Helper()
	var b doc.Builder
	write(&b, n)
	d := &doc.Document{Blocks: b.Finish()}
	if err := doctest.Check(d); err != nil {
		t.Fatal(err)
	}
	return d.Blocks
}

func TestScriptsTouchTheirBase(t *testing.T) {
	runs := func(name string, texts ...string) *node {
		n := element(name)
		for _, text := range texts {
			n.Children = append(n.Children, element("r", token("t", text)))
		}
		return n
	}
	for want, n := range map[string]*node{
		"x<sub>i</sub>":       element("sSub", runs("e", "x"), runs("sub", "i")),
		"lim<sub>(x→0)</sub>": element("limLow", runs("e", "l", "i", "m"), runs("lim", "x→0")),
	} {
		if got := doctest.Outline(written(t, WriteOMML, n)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// checkAnyTree builds elements that have any number of any children, whatever their names allow.
func checkAnyTree(t *testing.T, seed uint64) {
	names := strings.Fields("mrow mfrac msqrt mroot msub msubsup mover mmultiscripts mprescripts mfenced mtable f num den rad deg e d nary sPre")
	random := rand.New(rand.NewPCG(seed, 1))
	var tree func(depth int) *node
	tree = func(depth int) *node {
		if depth == 0 {
			return token([]string{"mi", "mn", "r"}[random.IntN(3)], "w")
		}
		n := element(names[random.IntN(len(names))])
		for range random.IntN(4) {
			n.Children = append(n.Children, tree(random.IntN(depth)))
		}
		return n
	}
	for _, write := range []func(*doc.Builder, *node){WriteMathML, WriteOMML} {
		if text := doctest.Text(written(t, write, tree(5))); strings.Count(text, "(") != strings.Count(text, ")") {
			t.Errorf("seed %d gives %s", seed, text)
		}
	}
}

func TestAnyTreeHasBalancedBrackets(t *testing.T) {
	for seed := range uint64(2000) {
		checkAnyTree(t, seed)
	}
}

func FuzzWrite(f *testing.F) {
	f.Add(uint64(1))
	f.Fuzz(checkAnyTree)
}
