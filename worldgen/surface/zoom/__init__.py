"""The ground at any place and scale."""
