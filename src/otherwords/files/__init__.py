"""Readers, atomic writers and model folders."""
