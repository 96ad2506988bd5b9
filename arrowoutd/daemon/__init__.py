"""The service: a supervisor that watches folders and keeps the ledger, and workers that solve."""
