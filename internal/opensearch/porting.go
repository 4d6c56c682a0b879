// Package opensearch publishes an index to a cluster, and searches it there.
package opensearch

import (
	"errors"

	"websearch/internal/search"
)

// New fails until the package is ported to search.Backend.
func New(string, func(string) string) (search.Engine, error) {
	return nil, errors.New("OpenSearch is not available in this build")
}
