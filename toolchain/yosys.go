package toolchain

import (
	"os"
	"path/filepath"
)

// XilinxCellModels returns the path of the simulation models of AMD's cells
// that come with the installed Yosys.
func XilinxCellModels() (string, error) {
	yosys, err := Find(Yosys)
	if err != nil {
		return "", err
	}
	// Yosys looks for its data in these places: a build tree, and an installation.
	for _, share := range []string{"share", "../share/yosys"} {
		path := filepath.Join(yosys.folder(), share, "xilinx", "cells_sim.v")
		if _, err := os.Stat(path); err == nil {
			return path, nil
		}
	}
	return "", &MissingError{[]string{"a yosys that has xilinx/cells_sim.v"}}
}
