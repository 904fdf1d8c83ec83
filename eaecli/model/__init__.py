"""The network and its stages."""
