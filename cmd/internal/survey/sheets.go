package main

import (
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"slices"

	"github.com/vblank/vblank/internal/atomicfile"
	"github.com/vblank/vblank/internal/render"
)

const (
	gamesPerRow   = 3
	gamesPerSheet = 14 * gamesPerRow
)

func writeSheets(folder string, results []result) error {
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return err
	}
	for i, games := range slices.Collect(slices.Chunk(results, gamesPerSheet)) {
		var tiles []render.Tile
		for _, game := range games {
			first := len(tiles)
			for _, picture := range game.stills {
				tiles = append(tiles, render.Tile{Picture: picture})
			}
			tiles[first].Caption = fmt.Sprintf("%.24s", game.name)
		}
		sheet := render.Sheet(tiles, gamesPerRow*stillCount, 1)
		path := filepath.Join(folder, fmt.Sprintf("sheet%d.png", i+1))
		if err := atomicfile.Write(path, func(f *os.File) error { return png.Encode(f, sheet) }); err != nil {
			return err
		}
	}
	return nil
}
