"""Keeping an installation going: runs, alerts, logs, uploads, backups and upgrades."""
