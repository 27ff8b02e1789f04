package home

import "syscall"

func isOfThisMachine(volume *syscall.Statfs_t) bool {
	const mountedLocally = 0x1000 // MNT_LOCAL
	return volume.Flags&mountedLocally != 0
}
