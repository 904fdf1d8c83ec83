"""What each command does, as functions that Python programs can call too."""
