package xvfb

import (
	"encoding/binary"
	"os"
	"path/filepath"
)

// Pixels counts the pixels of one colour, as 0xRRGGBB, in every eighth row. It is quick enough to time a screen by.
func (d *Display) Pixels(colour uint32) (count int) {
	const width, height = 1280, 900
	screen, err := os.Open(filepath.Join(d.home, "Xvfb_screen0"))
	if err != nil {
		d.t.Fatal(err)
	}
	defer screen.Close()
	info, _ := screen.Stat()
	row := make([]byte, 4*width)
	for y := int64(1); y <= height; y += 8 { // from the end, as a header of no fixed length comes first
		if _, err := screen.ReadAt(row, info.Size()-y*4*width); err != nil {
			d.t.Fatal(err)
		}
		for x := 0; x < len(row); x += 4 {
			if binary.LittleEndian.Uint32(row[x:])&0xffffff == colour {
				count++
			}
		}
	}
	return count
}
