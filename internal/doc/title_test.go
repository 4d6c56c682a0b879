package doc

import "testing"

func TestPlaceholderTitles(t *testing.T) {
	const opening = "The flight of Apollo11. Chapter 1"
	for _, title := range []string{"", "--", "Folie 1", "幻灯片 1", "Dokument1", "文档2", "Слайд 1", "Sans titre 1", "Untitled-3",
		"Microsoft PowerPoint - x.ppt", "Microsoft Word - draft", "PowerPoint プレゼンテーション", "thesis.dvi"} {
		if !IsPlaceholderTitle(title, opening) {
			t.Errorf("%q was kept", title)
		}
	}
	for _, title := range []string{"Apollo11", "Chapter 1", "Lecture 3", "Budget2024", "Budget 2021", "Q3", "Annual report", "Node.js",
		"Release 2.1", "Results for Q1", "Ten ways to make PowerPoint bearable"} {
		if IsPlaceholderTitle(title, opening) {
			t.Errorf("%q was dropped", title)
		}
	}
}
