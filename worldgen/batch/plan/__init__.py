"""Which worlds a batch holds, and what it keeps of each."""
