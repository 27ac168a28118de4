"""Operator features that the commands use: backup, profiles, host configuration, guard and doctor."""
