"""Decisions and their history, bulk plans, rules and spot checks. Nothing here is stored."""
