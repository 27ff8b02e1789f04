package home

import (
	"slices"
	"syscall"
)

// localVolumes are the magic numbers of ext, XFS, Btrfs, ZFS, F2FS, tmpfs and overlayfs. On a network's
// file system, a lock on a folder may hold on one machine only.
var localVolumes = []uint32{0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630}

func isOfThisMachine(volume *syscall.Statfs_t) bool {
	return slices.Contains(localVolumes, uint32(volume.Type))
}
