package marks

// LabelRestore is the label that Velero puts on each object that it restores, but for a Namespace. Its value names the restore.
const LabelRestore = "velero.io/restore-name"

// restoreFieldManager is the field manager of Velero's writes.
const restoreFieldManager = "velero-server"
