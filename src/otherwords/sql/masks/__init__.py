"""Hiding private values, wherever a query takes them."""
