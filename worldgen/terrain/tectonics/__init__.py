"""Plates and crust, and their drift."""
