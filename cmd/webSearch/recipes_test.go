package main

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"websearch/internal/format/pdf/pdftest"
)

// TestRecipes runs the converters of docs/converters.md as they are written there.
func TestRecipes(t *testing.T) {
	for _, program := range []string{"tesseract", "pdftoppm", "catdoc", "xls2csv", "unrtf"} {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "" {
			t.Skip(err)
		}
	}
	manual, err := os.ReadFile("../../docs/converters.md")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string][]byte{}
	for _, recipe := range regexp.MustCompile("(?s)```toml\n(.*?)```").FindAllSubmatch(manual, -1) {
		files["recipes.toml"] = append(files["recipes.toml"], recipe[1]...)
	}
	files["docs/lease.pdf"] = scanOf(t, pictureOf(t, "The tenant keeps a parrot."), pictureOf(t, ""), pictureOf(t, "The deposit is held in escrow."))
	files["docs/scans/receipt.PNG"] = pictureOf(t, "One wheelbarrow, paid in full.")
	caches, _ := os.UserCacheDir()
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join(testdata, "converters"),
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("XDG_CACHE_HOME", caches)
			for name, data := range files {
				if err := os.WriteFile(filepath.Join(env.WorkDir, name), data, 0o600); err != nil {
					return err
				}
			}
			return os.CopyFS(filepath.Join(env.WorkDir, "docs", "old"), os.DirFS(filepath.Join(testdata, "converters", "old")))
		},
	})
}

// pictureOf returns a strip of paper with a line on it, as PNG.
func pictureOf(t *testing.T, line string) []byte {
	t.Helper()
	cmd := exec.Command("pdftoppm", "-png", "-r", "150", "-W", "700", "-H", "150", "-")
	cmd.Stdin = bytes.NewReader(pdftest.File{Pages: []string{pdftest.Text(20, 750, 16, line)}}.Bytes())
	picture, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

// scanOf returns a PDF whose pages are pictures and nothing else.
func scanOf(t *testing.T, pictures ...[]byte) []byte {
	t.Helper()
	var file pdftest.File
	for i, picture := range pictures {
		decoded, err := png.Decode(bytes.NewReader(picture))
		colours, ok := decoded.(*image.RGBA)
		if !ok {
			t.Fatalf("got %T, %v", decoded, err)
		}
		var pixels bytes.Buffer
		packer := zlib.NewWriter(&pixels)
		for at := 0; at < len(colours.Pix); at += 4 {
			_, _ = packer.Write(colours.Pix[at : at+1])
		}
		_ = packer.Close()
		file.Extra = append(file.Extra, pdftest.Stream("/Subtype /Image /Width 700 /Height 150 /ColorSpace /DeviceGray /BitsPerComponent 8 /Filter /FlateDecode", pixels.String()))
		file.Resources += fmt.Sprintf("/I%d %d 0 R ", i, pdftest.FirstExtra+i)
		file.Pages = append(file.Pages, fmt.Sprintf("336 0 0 72 20 700 cm /I%d Do", i))
	}
	file.Resources = "/XObject << " + file.Resources + ">>"
	return file.Bytes()
}
