"""Impact craters, from the widest basin down to the finest pixel."""
