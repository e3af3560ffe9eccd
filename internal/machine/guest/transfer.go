package guest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/sandboa/sandboa/sandbox"
)

// fixTransferDirs makes them absolute, and refuses one that the guest could replace with a link.
func fixTransferDirs(config *sandbox.Config) error {
	workspace, _ := os.Stat(config.Workspace)
	config.TransferDirs = slices.Clone(config.TransferDirs)
	for i, dir := range config.TransferDirs {
		named, err := filepath.Abs(dir)
		if err != nil {
			return err
		}
		resolved, err := filepath.EvalSymlinks(named)
		if err != nil {
			return fmt.Errorf("a transfer directory: %w", err)
		}
		for _, above := range []string{named, resolved} {
			for workspace != nil && above != filepath.Dir(above) {
				above = filepath.Dir(above)
				if info, err := os.Stat(above); err == nil && os.SameFile(info, workspace) {
					return fmt.Errorf("the transfer directory %s is in the workspace, where the code could replace it; move one of them", dir)
				}
			}
		}
		config.TransferDirs[i] = named
	}
	return nil
}
