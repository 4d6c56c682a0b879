// Package version names this build.
package version

// Number is the release number. `make dist` overrides it through the linker.
var Number = "0.3.0"
