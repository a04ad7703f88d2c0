"""What the queue wakes: jobs, compaction and reindexing."""
