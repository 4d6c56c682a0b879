package rank

import "testing"

// Signals names each signal for the tests that search a real index, which must be outside this package.
var Signals = [signalCount]string{
	sectionSignal: "section", textSignal: "text", topicSignal: "topic", earlySignal: "early", nearSignal: "near",
	nextSignal: "next", titleSignal: "title", nameSignal: "name", linkSignal: "link", headingSignal: "heading", definedSignal: "defined",
}

// KeepSignals sets the weights of all other signals to zero until a test ends.
func KeepSignals(t *testing.T, keep func(name string) bool) {
	saved := signalWeights
	t.Cleanup(func() { signalWeights = saved })
	for i, name := range Signals {
		if !keep(name) {
			signalWeights[i].short, signalWeights[i].long = 0, 0
		}
	}
}
