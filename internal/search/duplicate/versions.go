package duplicate

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// CompareVersions orders two URLs that differ only in a folder which is named for a version, as 1.9/,
// v2/, python3.11/ and latest/ are. One that lacks the folder is the latest. It returns 0 for other URLs.
func CompareVersions(a, b string) int {
	for {
		folderA, restA, moreA := strings.Cut(a, "/")
		folderB, restB, moreB := strings.Cut(b, "/")
		if folderA == folderB && moreA && moreB {
			a, b = restA, restB
			continue
		}
		productA, versionA := version(folderA)
		productB, versionB := version(folderB)
		switch {
		case moreA && versionA != nil && productA == "" && restA == b:
			return -1
		case moreB && versionB != nil && productB == "" && restB == a:
			return 1
		case !moreA || versionA == nil || versionB == nil || productA != productB || restA != restB:
			return 0
		}
		return slices.Compare(versionA, versionB)
	}
}

// version splits a folder's name into a product's, which may be empty, and the numbers of a version,
// which are nil if it names none. A bare number is as likely a year or a chapter, and 2024.03 is a month.
func version(folder string) (product string, numbers []int) {
	const firstYear = 1900
	if rank := slices.Index([]string{"stable", "current", "latest", "release", "main", "master", "next", "dev", "devel", "nightly"}, folder); rank >= 0 {
		return "", []int{math.MaxInt - rank}
	}
	digit := strings.IndexAny(folder, "0123456789")
	if digit < 0 {
		return "", nil
	}
	product, marked := strings.CutSuffix(folder[:digit], "v")
	if !marked && !strings.Contains(folder[digit:], ".") || marked && product != "" && !strings.HasSuffix(product, "-") {
		return "", nil
	}
	for part := range strings.SplitSeq(strings.TrimSuffix(folder[digit:], ".x"), ".") {
		number, err := strconv.Atoi(part)
		if err != nil || number >= firstYear {
			return "", nil
		}
		numbers = append(numbers, number)
	}
	return product, numbers
}
