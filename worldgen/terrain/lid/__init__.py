"""Worlds without plates: a stagnant lid of rock or ice."""
