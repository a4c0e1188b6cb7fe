"""Users' own stages: finding them, checking them, and fitting them in among ours."""
