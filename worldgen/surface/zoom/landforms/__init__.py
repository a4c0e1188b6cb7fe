"""Landforms that are functions of the place and its height, and so need no neighbours."""
